package workspace

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"schematree/dialects"
	"schematree/explorer/display"
)

var (
	// loginRefused matches what ssh says of a login that trying again would not fix.
	loginRefused = regexp.MustCompile(`(?m)^.*(Permission denied \(|Host key verification failed|Too many authentication failures).*$`)
	// setupWrong matches what it says of its own settings.
	setupWrong     = regexp.MustCompile(`(?m)^.*(Bad configuration option|Bad owner or permissions|contains invalid characters|too long for Unix domain socket).*$`)
	channelRefused = regexp.MustCompile(`open failed: (.*)\n`)
)

// sshLog is the end of what ssh has written to its standard error.
type sshLog struct {
	mu   sync.Mutex
	text string
	// next is filled in, and its channel closed, when ssh next fails to reach the far end of a forward.
	next *refusal
}

type refusal struct {
	happened chan struct{}
	why      string
}

func newSSHLog() *sshLog {
	return &sshLog{next: &refusal{happened: make(chan struct{})}}
}

func (l *sshLog) Write(data []byte) (int, error) {
	const kept = 4 << 10
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text += strings.ReplaceAll(string(data), "\r", "")
	l.text = l.text[max(len(l.text)-kept, 0):]
	if match := channelRefused.FindStringSubmatch(l.text); match != nil {
		l.next.why = match[1]
		close(l.next.happened)
		l.text, l.next = "", &refusal{happened: make(chan struct{})}
	}
	return len(data), nil
}

func (l *sshLog) nextRefusal() *refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.next
}

// failure says in ssh's own words why a session has ended.
func (s *sshSession) failure() error {
	s.log.mu.Lock()
	text := strings.TrimSpace(s.log.text)
	s.log.mu.Unlock()

	class, why, next := dialects.Unreachable, text[strings.LastIndex(text, "\n")+1:], "check the network, and that `ssh %s` works"
	if line := loginRefused.FindString(text); line != "" {
		class, why, next = dialects.Refused, line, "check that `ssh %s` works without a question, as after ssh-add"
	} else if line := setupWrong.FindString(text); line != "" {
		class, why, next = dialects.Invalid, line, "check that `ssh %s` works"
	}
	cause := "ssh could not log in to " + s.host
	if why != "" {
		cause += ": " + strings.TrimSuffix(strings.TrimPrefix(why, "ssh: "), ".")
	}
	return &dialects.Error{Class: class, Cause: display.Line(cause), Next: display.Line(fmt.Sprintf(next, s.host))}
}

// attempt is a connection through ssh, which accepts it before it has tried the
// far end. If that fails, ssh hangs up and gives the reason in its log alone.
type attempt struct {
	host, address string
	refusal       *refusal
}

// explain replaces a driver's report of a hang-up with ssh's reason, if it gives one.
func (a *attempt) explain(err error) error {
	// logDelay is how long the reason may lag behind the hang-up.
	const logDelay = 500 * time.Millisecond
	select {
	case <-a.refusal.happened:
	case <-time.After(logDelay):
		return err
	}
	failure := &dialects.Error{
		Class: dialects.Unreachable,
		Cause: display.Line(fmt.Sprintf("%s cannot reach %s: %s", a.host, a.address, a.refusal.why)),
		Next:  "give the address as that host sees it, and check that the server is running",
	}
	if strings.Contains(a.refusal.why, "prohibited") {
		failure.Next = "ask for forwarding to be allowed on that host"
	}
	return failure
}
