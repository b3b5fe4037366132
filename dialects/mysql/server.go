package mysql

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// peer is the far end of the reader's connection.
type peer struct {
	// server begins with the token of the server itself.
	server     catalog.ServerID
	connection uint64
}

// defaultServerID is MariaDB's server_id where nobody has chosen one.
const defaultServerID = "1"

// serverID makes tokens of a server's variables.
//
// MariaDB has no id that is born with its data: server_uid is a hash of the port
// and a network card's address. So a server is known by where its data is, and
// by the server ids in its replication stream, which administrators choose.
func serverID(variables map[string]string) catalog.ServerID {
	if uuid := variables["server_uuid"]; uuid != "" {
		id := catalog.ServerID{uuid}
		for set := range strings.SplitSeq(variables["gtid_executed"], ",") {
			if source, _, ok := strings.Cut(strings.TrimSpace(set), ":"); ok && source != uuid {
				id = append(id, source)
			}
		}
		return id
	}
	if variables["datadir"] == "" {
		return nil
	}
	var sources []string
	if variables["log_bin"] == "ON" {
		sources = append(sources, variables["gtid_domain_id"]+"-"+variables["server_id"])
	}
	// A position is domain-server-sequence.
	for position := range strings.SplitSeq(variables["gtid_binlog_state"]+","+variables["gtid_slave_pos"], ",") {
		if end := strings.LastIndex(position, "-"); end > 0 {
			sources = append(sources, position[:end])
		}
	}
	if variables["server_id"] == defaultServerID {
		// Another server with this id is neither our source nor our replica: MariaDB refuses to replicate between equal ids.
		for i, source := range sources {
			if strings.HasSuffix(source, "-"+defaultServerID) {
				sources[i] = catalog.DefaultToken(source)
			}
		}
	}
	if variables["wsrep_on"] == "ON" {
		sources = append(sources, variables["wsrep_cluster_name"]+" "+variables["wsrep_cluster_address"])
	}
	slices.Sort(sources)
	return append(catalog.ServerID{variables["hostname"] + ":" + variables["datadir"]}, slices.Compact(sources)...)
}

func (r *reader) Server() catalog.ServerID {
	return slices.Clone(r.peer.Load().server)
}

func (r *reader) IsWorking(ctx context.Context) bool {
	own := r.peer.Load()
	var isWorking bool
	var server string
	err := r.sideSession("").Each(context.WithValue(ctx, sideConnectionKey{}, true), fmt.Sprintf(query("working"), own.connection), nil, []any{&isWorking, &server}, func() {})
	if err != nil {
		// A server without room for the question is alive.
		return dialects.ClassOf(err) == dialects.Busy
	}
	// A load balancer may have passed the question to a server that cannot know.
	return isWorking || len(own.server) > 0 && server != own.server[0]
}
