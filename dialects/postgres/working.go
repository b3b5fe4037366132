package postgres

import (
	"context"
	"net"

	"github.com/jackc/pgx/v5/pgconn"

	"schematree/dialects"
)

// watch makes each connection tell the caller when bytes arrive.
func watch(config *pgconn.Config, access dialects.Access) {
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return access.Watch(conn), nil
	}
}
