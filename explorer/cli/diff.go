package cli

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"schematree/explorer"
	"schematree/explorer/diff"
	"schematree/explorer/display"
	"schematree/metacache"
	"schematree/metacache/disk"
)

func (a *app) diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff A [B]",
		Short: "Compare two targets, or versions of one",
		Long: `Say what differs from A to B. Each is a TARGET, or TARGET@N for version N of its
history. TARGET alone gives its latest schema change, and TARGET@N alone gives
everything since that version. The exit status is 1 if there are differences.`,
		Example: `  schematree diff demo
  schematree diff demo@1 demo --json`,
		RunE: a.prepared(func(cmd *cobra.Command, args []string) error {
			sides := make([]side, len(args))
			for i, arg := range args {
				target, version := a.cutVersion(arg)
				conn, err := a.openForCommand(target)
				if err != nil {
					return err
				}
				sides[i] = side{conn, version}
			}
			if len(sides) == 2 {
				return a.diffBetween(cmd.Context(), sides[0], sides[1])
			}
			if !a.config.Persist {
				return errNoCache
			}
			return a.diffWithin(cmd.Context(), sides[0])
		}),
	}
}

// side is a connection's present state, or one of its versions.
type side struct {
	conn *explorer.Connection
	// version is nil for the present.
	version *int
}

var (
	versionSuffix = regexp.MustCompile(`^(.+)@(\d{1,9})$`)
	// endsInPassword matches a URL or a libpq string whose last setting is a password, which may well end in @1.
	endsInPassword = regexp.MustCompile(`(?i)password\s*=\s*[^\s&']*$`)
)

// cutVersion splits TARGET@N, unless the @ belongs to the target.
func (a *app) cutVersion(text string) (target string, version *int) {
	parts := versionSuffix.FindStringSubmatch(text)
	if parts == nil || endsInPassword.MatchString(text) || a.namesProfileOrFile(text) {
		return text, nil
	}
	number, _ := strconv.Atoi(parts[2]) // Nine digits always fit.
	return parts[1], &number
}

func (a *app) diffBetween(ctx context.Context, before, after side) error {
	from, err := before.snapshot(ctx)
	if err != nil {
		return err
	}
	to, err := after.snapshot(ctx)
	if err != nil {
		return err
	}
	compare := diff.Targets
	if before.conn.Source().Identity().ID() == after.conn.Source().Identity().ID() {
		compare = diff.Versions
	}
	result, err := compare(ctx, after.conn.Dialect().Traits().Policy, from, to)
	if err != nil {
		return err
	}
	p := newPage()
	return p.printAfter(a.printDiff(p, result, before.String()+" → "+after.String()))
}

// diffWithin compares a version with the present, or else shows the latest change.
func (a *app) diffWithin(ctx context.Context, s side) error {
	return respond(ctx, s.conn, lookUp(), func(p *page, to *metacache.Snapshot) (err error) {
		before, after, when := s, side{conn: s.conn}, ""
		if s.version == nil {
			history := s.conn.History()
			i := latestChange(history)
			if i == 0 {
				p.notices = append(p.notices, "the history of "+s.conn.Source().Name+" holds no schema change")
				p.unread = hiddenIn(to)
				return a.printDiff(p, &diff.Result{}, "")
			}
			before.version, after.version, when = &history[i-1].Number, &history[i].Number, ", seen "+display.Ago(history[i].SeenAt, time.Now())
			if to, err = after.snapshot(ctx); err != nil {
				return err
			}
		}
		from, err := before.snapshot(ctx)
		if err != nil {
			return err
		}
		result, err := diff.Versions(ctx, s.conn.Dialect().Traits().Policy, from, to)
		if err != nil {
			return err
		}
		return a.printDiff(p, result, before.String()+" → "+after.String()+when)
	})
}

// latestChange is the place of the last version that a schema change began, or 0 if none has one before it.
func latestChange(history []disk.Version) int {
	for i, version := range slices.Backward(history) {
		if version.Reason == metacache.SchemaChanged {
			return i
		}
	}
	return 0
}

// snapshot checks the present state against the database. A version needs the cache alone.
func (s side) snapshot(ctx context.Context) (found *metacache.Snapshot, err error) {
	if s.version == nil {
		_, err = answer(ctx, s.conn, explorer.Request{}, func(snapshot *metacache.Snapshot) error {
			found = snapshot
			return verify(snapshot)
		})
		return found, err
	}
	history := s.conn.History()
	i := slices.IndexFunc(history, func(v disk.Version) bool { return v.Number == *s.version })
	if i < 0 {
		return nil, fmt.Errorf("%s is not stored; `schematree history` lists the versions that are", s)
	}
	if found, err = s.conn.Version(history[i]); err != nil || verify(found) != nil {
		return nil, fmt.Errorf("the stored copy of %s is damaged; compare with another version", s)
	}
	return found, nil
}

func (s side) String() string {
	name := display.Line(s.conn.Source().Name)
	if s.version != nil {
		name += "@" + strconv.Itoa(*s.version)
	}
	return name
}

// printDiff returns ErrNegative if there are differences.
func (a *app) printDiff(p *page, result *diff.Result, title string) error {
	if a.json {
		result.Differences, result.Unknown = orEmpty(result.Differences), orEmpty(result.Unknown)
		if err := p.json(result); err != nil {
			return err
		}
	} else if result.Differs() {
		p.line(p.styled(bold, title) + ": " + result.Summary() + "\n")
	}
	styles := map[diff.Sign]ansi.Style{diff.Plus: green, diff.Minus: red, diff.Tilde: yellow, diff.Question: faint, diff.Context: faint}
	lines := result.Lines()
	for i, line := range lines {
		switch {
		case i >= len(lines)-len(result.Unknown):
			p.unread = append(p.unread, line.Text)
		case !a.json:
			p.line(p.styled(styles[line.Sign], line.String()))
		}
	}
	if result.Differs() {
		return ErrNegative
	}
	if title != "" && len(p.unread) == 0 && p.terminal {
		p.notices = append(p.notices, "no differences")
	}
	return nil
}
