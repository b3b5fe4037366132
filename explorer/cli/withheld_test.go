package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer/snapshottest"
)

// shell runs commands on a fake server, with a cache of their own.
type shell struct {
	*fake.Server
	t *testing.T
}

func newShell(t *testing.T, objects ...catalog.Description) shell {
	t.Setenv("SCHEMATREE_CACHE_DIR", t.TempDir())
	t.Setenv("SCHEMATREE_CONFIG", filepath.Join(t.TempDir(), "config.toml"))
	s := shell{fake.New("shop"), t}
	s.Put(objects...)
	return s
}

func object(kind catalog.Kind, name string, columns ...string) catalog.Description {
	return fake.Object(catalog.Ref{Database: "shop", Schema: "public", Kind: kind, Name: name}, columns...)
}

// run takes DB for the server's URL.
func (s shell) run(line string) (status int, stdout, stderr string) {
	out, errs := snapshottest.Must(os.Create(filepath.Join(s.t.TempDir(), "out"))), snapshottest.Must(os.Create(filepath.Join(s.t.TempDir(), "err")))
	defer out.Close()
	defer errs.Close()
	defer func(out, errs *os.File) { os.Stdout, os.Stderr = out, errs }(os.Stdout, os.Stderr)
	os.Stdout, os.Stderr = out, errs

	a := &app{Program: Program{Dialects: []dialects.Dialect{s.Server}}}
	defer a.close()
	root := a.rootCommand()
	root.SetArgs(strings.Fields(strings.ReplaceAll(line, "DB", s.Redacted())))
	status = exitStatus(s.t.Context(), root.ExecuteContext(s.t.Context()))
	return status, string(snapshottest.Must(os.ReadFile(out.Name()))), string(snapshottest.Must(os.ReadFile(errs.Name())))
}

// want expects a status, and some text on standard error, or with "" none at all.
func (s shell) want(line string, status int, said string) (stdout string) {
	s.t.Helper()
	got, stdout, stderr := s.run(line)
	if got != status || !strings.Contains(stderr, said) || said == "" && stderr != "" {
		s.t.Errorf("%s: got status %d and %q, want %d and %q", line, got, stderr, status, said)
	}
	return stdout
}

func (s shell) withhold(aspects ...catalog.Aspect) {
	var withheld catalog.Withholdings
	for _, aspect := range aspects {
		withheld = append(withheld, catalog.Withholding{Aspect: aspect, Cause: "no grant"})
	}
	s.Withhold("shop", withheld...)
}

func TestCommandsSayWhatIsWithheldAndOnlyCompleteOnesArePartial(t *testing.T) {
	s := newShell(t, object(catalog.Table, "t", "id"), object(catalog.Table, "u", "id"), object(catalog.Function, "f"))
	s.withhold(catalog.AspectRoutines, catalog.AspectTriggers)
	const routines, triggers = "database shop: routines may be missing: no grant", "database shop: triggers may be missing: no grant"
	s.want("refresh DB", exitOK, routines)
	s.want("history DB", exitOK, routines)
	s.want("show DB t", exitOK, triggers)
	s.want("show DB t --ddl", exitPartial, triggers)
	s.want("show DB f() --ddl", exitOK, "")
	s.want("show DB g", exitError, routines)
	s.want("search DB nothing", exitNegative, routines)
	s.want("erd DB", exitOK, "")
	s.want("diff DB DB", exitPartial, "triggers may be missing")
	s.want("diff DB", exitPartial, triggers)
	if dump := s.want("dump DB", exitPartial, triggers); !strings.Contains(dump, `{"what": "routines", "why": "no grant"}`) {
		t.Errorf("the dump does not record it:\n%s", dump)
	}

	s.withhold(catalog.AspectConstraints)
	s.want("erd DB", exitOK, "constraints may be missing")
	s.want("path DB t u", exitError, "constraints may be missing")
	s.want("show DB g", exitError, "there is no object")

	s.withhold(catalog.AspectDatabases, catalog.AspectMarkers)
	s.want("refresh DB", exitOK, "every check is a full read: no grant")
	s.want("dump DB", exitOK, "")
	s.want("dump DB --all-databases", exitPartial, "other databases may be missing")
	s.want("show DB crm..t", exitError, "other databases may be missing")
}

func TestTheDDLOfAPartlyWithheldObjectIsPartial(t *testing.T) {
	staff := object(catalog.Table, "staff", "id")
	staff.Details.Options = []catalog.Option{{Name: catalog.Withheld}}
	s := newShell(t, staff)
	const said = "public.staff: this user may not see all of it"
	s.want("show DB staff", exitOK, said)
	s.want("show DB staff --ddl", exitPartial, said)
	s.want("dump DB", exitPartial, said)
}

func TestARevokeIsNoChangeOfSchemaInHistory(t *testing.T) {
	f := object(catalog.Function, "f")
	s := newShell(t, object(catalog.Table, "t", "id"), f)
	s.want("refresh DB", exitOK, "")
	s.Drop(catalog.ObjectScope(f.Object.Ref))
	s.withhold(catalog.AspectRoutines)
	out := s.want("refresh DB", exitOK, "routines") + s.want("history DB", exitOK, "routines")
	if !strings.Contains(out, "privileges changed") || strings.Contains(out, "dropped") {
		t.Error(out)
	}
}
