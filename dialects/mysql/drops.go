package mysql

import "schematree/dialects"

// The values of catalog.Schemas.Release.
const (
	releaseMySQL   = "MySQL"
	releaseMariaDB = "MariaDB"
)

func (r *reader) release() string {
	if r.mariaDB {
		return releaseMariaDB
	}
	return releaseMySQL
}

// dropEffect rests on the servers checking foreign keys and the table's own clauses, and nothing else.
func dropEffect(d dialects.Dependency) dialects.Effect {
	switch {
	case d.IsBeside():
		return dialects.Unaffected
	case d.Role == dialects.AsKeyTarget:
		return dialects.Blocks
	case !d.IsOwn, d.Role == dialects.InTrigger:
		return dialects.Breaks
	case d.Role == dialects.InIndex, d.Role == dialects.InKey && (len(d.Columns) == 1 || d.Release == releaseMySQL),
		d.Role == dialects.InCheck && len(d.Columns) == 1:
		// An index of several columns loses this one.
		return dialects.Dropped
	case d.Role == dialects.InKey && d.Release != releaseMariaDB, d.Role == dialects.InGrant:
		// A grant stays, and holds for the next column of that name.
		return dialects.Mentions
	default:
		return dialects.Blocks
	}
}
