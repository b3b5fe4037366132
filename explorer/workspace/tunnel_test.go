package workspace_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"schematree/dialects"
	"schematree/dialects/dialecttest/servers"
	"schematree/explorer"
	"schematree/metacache"
	"schematree/tui/terminaltest"
)

type sshd struct {
	*servers.SSH
	// temp is where tunnels keep their directories.
	temp string
}

func startSSH(t *testing.T) sshd {
	// The shared server must not come to live in this test's TMPDIR.
	postgresServer.Get(t)
	s := sshd{servers.ForTest(t, servers.StartSSH), servers.TempDir(t)}
	t.Setenv("PATH", s.Bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("TMPDIR", s.temp)
	return s
}

// configure puts lines first in the client's config, where they win.
func (s sshd) configure(format string, args ...any) {
	must(0, os.WriteFile(s.ClientConfig, append(fmt.Appendf(nil, format+"\n", args...), must(os.ReadFile(s.ClientConfig))...), 0o600))
}

func (s sshd) tunnels() []string {
	return must(filepath.Glob(filepath.Join(s.temp, "schematree-*")))
}

func homeBehind(t *testing.T, host, url string) home {
	return newHome(t, "profiles.p = { url = %q, ssh = %q }", url, host)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Errorf("gave up waiting until %s", what)
			return
		}
	}
}

func TestATunnelStartsLateLogsInOnceAndEndsWithTheConnection(t *testing.T) {
	s := startSSH(t)
	unwanted := must(servers.FreePort())
	s.configure("LocalForward %d %s\nControlMaster auto\nControlPersist yes\nRemoteCommand tmux\nLogLevel QUIET", unwanted, servers.Address(s.Port))
	h := homeBehind(t, servers.SSHHost, postgresServer.Get(t).URL("shop"))
	c := open(t, h.workspace(), "p")
	_ = refresh(t, open(t, h.offline(), "p"))
	if len(s.tunnels()) != 0 {
		t.Error("ssh ran before a login")
	}

	wantRead(t, c)
	wantRead(t, c)
	if mode := must(os.Stat(s.tunnels()[0])).Mode().Perm(); mode != 0o700 || s.Logins() != 1 || servers.Listening(unwanted)() == nil {
		t.Errorf("mode %v, %d logins, the config's forward: %v", mode, s.Logins(), servers.Listening(unwanted)())
	}
	c.Close()
	if left := s.tunnels(); len(left) != 0 {
		t.Errorf("left %v", left)
	}
	if report := must(open(t, h.workspace(), "p").Refresh(t.Context(), explorer.Request{})); report.Reason != metacache.Unchanged {
		t.Errorf("a new tunnel did not find the cache: %v", report.Reason)
	}
}

func TestATunnelThatDiedIsStartedAgain(t *testing.T) {
	s := startSSH(t)
	c := open(t, homeBehind(t, servers.SSHHost, postgresServer.Get(t).URL("shop")).workspace(), "p")
	wantRead(t, c)
	must(exec.Command("ssh", "-S", filepath.Join(s.tunnels()[0], "ssh"), "-O", "exit", servers.SSHHost).Output())
	eventually(t, "ssh has ended", func() bool { return len(s.tunnels()) == 0 })
	wantRead(t, c)
}

func TestATunnelWhoseDirectoryWasRemovedIsEndedWhenItIsReplaced(t *testing.T) {
	s := startSSH(t)
	c := open(t, homeBehind(t, servers.SSHHost, postgresServer.Get(t).URL("shop")).workspace(), "p")
	wantRead(t, c)
	control := filepath.Join(s.temp, "old")
	must(0, os.Link(filepath.Join(s.tunnels()[0], "ssh"), control))
	must(0, os.RemoveAll(s.tunnels()[0]))
	wantRead(t, c)
	eventually(t, "the first ssh has ended", func() bool {
		return exec.Command("ssh", "-S", control, "-O", "check", servers.SSHHost).Run() != nil
	})
}

func TestATunnelReachesPortsAndSocketsOfEachEngine(t *testing.T) {
	maria := servers.ForTest(t, servers.MySQLOptions{}.Start)
	must(0, maria.CreateDatabase("shop", "CREATE TABLE orders (id int)"))
	s, pg := startSSH(t), postgresServer.Get(t)
	for i, url := range []string{
		fmt.Sprintf("host=%s port=%d user=postgres dbname=shop", pg.Dir, pg.Port),
		fmt.Sprintf("postgres://postgres@%s,%s/shop", servers.Address(must(servers.FreePort())), servers.Address(pg.Port)),
		maria.URL("shop"),
		"mysql://root@localhost/shop?socket=" + maria.Socket,
	} {
		wantRead(t, open(t, homeBehind(t, servers.SSHHost, url).workspace(), "p"))
		if s.Logins() != i+1 {
			t.Errorf("%s: %d logins", url, s.Logins())
		}
	}
}

func TestSSHsFailuresAreClassedAndInItsOwnWords(t *testing.T) {
	s := startSSH(t)
	closed, shop := must(servers.FreePort()), postgresServer.Get(t).URL("shop")
	s.configure("Host down\nPort %d", closed)
	for _, test := range []struct {
		host, url string
		class     dialects.Class
		want      string
	}{
		{"down", shop, dialects.Unreachable, "Connection refused"},
		{"keyless", shop, dialects.Refused, "Permission denied (publickey)"},
		{servers.SSHHostUntrusted, shop, dialects.Refused, "Host key verification failed"},
		{servers.SSHHost, servers.PostgresURL(closed, "u", "d"), dialects.Unreachable, "bastion cannot reach " + servers.Address(closed)},
		{servers.SSHHost, servers.MySQLURL(closed, "u", "d"), dialects.Unreachable, "cannot reach " + servers.Address(closed)},
	} {
		wantError(t, refresh(t, open(t, homeBehind(t, test.host, test.url).workspace(), "p")), test.class, test.want)
	}
	t.Setenv("PATH", t.TempDir())
	wantError(t, refresh(t, open(t, homeBehind(t, servers.SSHHost, shop).workspace(), "p")), dialects.Invalid, "cannot run ssh")
}

func TestAHostThatRefusesIsTriedOnce(t *testing.T) {
	s := startSSH(t)
	c := open(t, homeBehind(t, "keyless", postgresServer.Get(t).URL("")).workspace(), "p")
	for range 2 {
		_, err := c.Refresh(t.Context(), explorer.Request{})
		wantError(t, err, dialects.Refused, "Permission denied")
	}
	eventually(t, "the host has logged it", func() bool { return s.Refusals() > 0 })
	if s.Refusals() != 1 {
		t.Errorf("%d attempts", s.Refusals())
	}
}

func TestALookUpDoesNotWaitForASilentSSHHost(t *testing.T) {
	s := startSSH(t)
	proxy := servers.NewProxy(t, s.Port)
	s.configure("Port %d", proxy.Port)
	h := homeBehind(t, servers.SSHHost, postgresServer.Get(t).URL("shop"))
	wantRead(t, open(t, h.workspace(), "p"))

	proxy.SetSilent(true)
	request := explorer.Request{FirstReplyTimeout: 100 * time.Millisecond}
	report := must(open(t, h.workspace(), "p").WithSnapshot(t.Context(), request, func(*metacache.Snapshot) error { return nil }))
	wantError(t, report.Unreached, dialects.TimedOut, "within 100ms")
}

func TestSSHAsksOnceAndOnlyOnALentTerminal(t *testing.T) {
	startSSH(t)
	h := homeBehind(t, servers.SSHHostWithPassphrase, postgresServer.Get(t).URL("shop"))
	terminal := h.inTerminal(t, "keep")
	must(terminal.WaitFor("second: ssh could not log in to locked"))
	if strings.Contains(terminal.Text(), "passphrase for") {
		t.Errorf("ssh drew on the screen:\n%s", terminal.Text())
	}

	terminal = h.inTerminal(t, "lend")
	must(terminal.WaitFor("passphrase for"))
	must(terminal.Send(servers.SSHPassphrase, terminaltest.Enter))
	must(terminal.WaitFor("first: <nil>", "second: <nil>"))
	must(0, terminal.Restored())
}

func TestATunnelDoesNotOutliveAKilledProcess(t *testing.T) {
	s := startSSH(t)
	terminal := homeBehind(t, servers.SSHHost, postgresServer.Get(t).URL("shop")).inTerminal(t, "keep")
	must(terminal.WaitFor("second: <nil>"))
	// A second name for the control socket shows whether ssh lives on once its directory has gone.
	control := filepath.Join(s.temp, "control")
	must(0, os.Link(filepath.Join(s.tunnels()[0], "ssh"), control))
	isAlive := func() bool { return exec.Command("ssh", "-S", control, "-O", "check", servers.SSHHost).Run() == nil }
	if !isAlive() {
		t.Fatal("ssh does not answer")
	}
	must(0, terminal.Process().Kill())
	eventually(t, "ssh and its directory have gone", func() bool { return !isAlive() && len(s.tunnels()) == 0 })
}
