package postgres

import (
	"context"

	"schematree/dialects/catalog"
)

// Server implements dialects.ServerReader.
func (r *reader) Server() catalog.ServerID {
	if r.systemID == "" {
		return nil
	}
	return catalog.ServerID{r.systemID}
}

func (r *reader) scanServer(row *row) {
	r.systemID = row.text()
}

// runIdentifying runs a pipeline. A connection's first also asks which server answers.
func (r *reader) runIdentifying(ctx context.Context, p *pipeline) error {
	if r.identified == r.conn {
		return p.run(ctx, r.conn)
	}
	own := len(p.sql)
	endsOutsideTransaction := own == 0 || p.sql[own-1] == "ROLLBACK"
	r.systemID = ""
	p.add(query("server"), r.scanServer)
	err := p.run(ctx, r.conn)
	if p.completed == own && endsOutsideTransaction && (isLacking(err) || hasCode(err, insufficientPrivilege, internalError)) {
		err = nil
	}
	if err == nil {
		r.identified = r.conn
	}
	return err
}
