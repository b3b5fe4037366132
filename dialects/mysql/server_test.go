package mysql

import (
	"context"
	"sync/atomic"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

func serverReader(t *testing.T, url string, access dialects.Access) dialects.ServerReader {
	t.Helper()
	opened, err := parse(t, url).Open(t.Context(), access)
	must(t, err)
	t.Cleanup(func() { _ = opened.Close() })
	reader, ok := opened.(dialects.ServerReader)
	if !ok {
		t.Fatal("the reader knows nothing of its server")
	}
	return reader
}

func TestAServerIsToldFromAnotherButNotFromItsReplica(t *testing.T) {
	t.Parallel()
	logging := either(shared.Get(t), []string{"log-bin=log"}, []string{"log-bin=log", "gtid-mode=ON", "enforce-gtid-consistency=ON"})
	primary := servers.ForTest(t, servers.MySQLOptions{Settings: append(logging, "server-id=1")}.Start)
	must(t, primary.Exec("", "CREATE USER nobody@'%', nobody@localhost"))
	idOf := func(server *servers.MySQL) catalog.ServerID {
		return serverReader(t, servers.MySQLURL(server.Port, "nobody", ""), dialects.Access{}).Server()
	}
	first := idOf(primary)
	must(t, primary.Restart())
	dialecttest.Equal(t, "another after a restart", idOf(primary).Differs(first), false)

	other := servers.ForTest(t, servers.MySQLOptions{Settings: append(logging, "server-id=2")}.Start)
	must(t, other.Exec("", "SET sql_log_bin = 0; CREATE USER nobody@'%', nobody@localhost"))
	dialecttest.Equal(t, "another when unrelated", idOf(other).Differs(first), true)
	must(t, other.Exec("", "DROP USER nobody@'%', nobody@localhost"))
	must(t, other.Replicate(primary))
	dialecttest.Equal(t, "another as a replica", idOf(other).Differs(first), false)
	dialecttest.Equal(t, "another as the replica's source", first.Differs(idOf(other)), false)
}

func TestTwoServersThatLogUnderTheDefaultIDDiffer(t *testing.T) {
	t.Parallel()
	onlyOnMariaDB(t)
	var ids []catalog.ServerID
	for range 2 {
		server := servers.ForTest(t, servers.MySQLOptions{Settings: []string{"log-bin=log"}}.Start)
		must(t, server.CreateDatabase("shop"))
		ids = append(ids, serverReader(t, server.URL(""), dialects.Access{}).Server())
	}
	dialecttest.Equal(t, "differs", ids[0].Differs(ids[1]), true)
}

func TestTwoPlainServersOnOnePortDiffer(t *testing.T) {
	t.Parallel()
	var ids []catalog.ServerID
	var options servers.MySQLOptions
	for range 2 {
		server := servers.ForTest(t, options.Start)
		ids, options.Port = append(ids, serverReader(t, server.URL(""), dialects.Access{}).Server()), server.Port
		server.Kill()
	}
	dialecttest.Equal(t, "differs", ids[0].Differs(ids[1]), true)
}

func TestASlowStatementIsToldFromASilentLink(t *testing.T) {
	t.Parallel()
	server := shared.Get(t)
	proxy := servers.NewProxy(t, server.Port)
	addUser(t, server, "prober", "")
	addUser(t, server, "loner", "WITH MAX_USER_CONNECTIONS 1")
	var reads atomic.Int64
	r := serverReader(t, servers.MySQLURL(proxy.Port, "prober", ""), dialects.Access{Received: func() { reads.Add(1) }})
	if reads.Swap(0) == 0 {
		t.Error("the login's bytes were not reported")
	}
	dialecttest.Equal(t, "at work when idle", r.IsWorking(t.Context()), false)
	dialecttest.Equal(t, "reads reported for the question itself", reads.Load(), 0)

	slow, stop := context.WithCancel(t.Context())
	defer stop()
	go func() { _ = r.(*reader).session("").Exec(slow, "SELECT SLEEP(60) AS probed") }()
	awaitSession(t, "user = 'prober' AND state = 'User sleep'")
	dialecttest.Equal(t, "at work on a slow statement", r.IsWorking(t.Context()), true)

	proxy.SetSilent(true)
	brief, cancel := context.WithTimeout(t.Context(), previewTimeout/4)
	defer cancel()
	dialecttest.Equal(t, "at work behind a silent link", r.IsWorking(brief), false)

	full := serverReader(t, servers.MySQLURL(server.Port, "loner", ""), dialects.Access{})
	dialecttest.Equal(t, "at work without room for the question", full.IsWorking(t.Context()), true)
}
