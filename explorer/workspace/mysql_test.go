package workspace_test

import (
	"testing"

	"schematree/dialects"
	"schematree/dialects/dialecttest/servers"
)

func TestMySQLTakesAPasswordCommandThroughATunnel(t *testing.T) {
	server := servers.ForTest(t, servers.MySQLOptions{}.Start)
	must(0, server.CreateDatabase("shop", "CREATE TABLE orders (id int)",
		"CREATE USER reader@localhost IDENTIFIED BY '"+secret+"'; GRANT SELECT ON shop.* TO reader@localhost"))
	s := startSSH(t)
	h := newHome(t, `profiles.p = { url = %q, ssh = %q, password_command = "cat $PASSWORD_FILE" }`,
		"mysql://reader@localhost/shop?socket="+server.Socket, servers.SSHHost)
	t.Setenv("PASSWORD_FILE", h.path("password"))
	c := open(t, h.workspace(), "p")

	h.write("password", "expired")
	wantError(t, refresh(t, c), dialects.BadPassword, "was refused")
	h.write("password", secret)
	wantRead(t, c)
	if s.Logins() != 1 {
		t.Errorf("ssh logged in %d times", s.Logins())
	}
}
