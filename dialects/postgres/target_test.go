package postgres_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/dialecttest"
	"schematree/dialects/postgres"
)

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	dialecttest.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// wantRedacted also checks that the text parses to itself.
func wantRedacted(t *testing.T, target dialects.Target, want string) {
	t.Helper()
	got := strings.NewReplacer("environment=secrets&", "", "&environment=secrets", "", "?environment=secrets\n", "", "\n", "").Replace(target.Redacted() + "\n")
	dialecttest.Equal(t, "redacted", got, want)
	again := parse(t, target.Redacted())
	dialecttest.Equal(t, "redacted again", again.Redacted(), target.Redacted())
	dialecttest.Equal(t, "address", again.Address(), target.Address())
	if shown := fmt.Sprintf("%v %+v", target, target.Address()); strings.Contains(shown, secret) {
		t.Errorf("%s shows the password", shown)
	}
}

func TestTargetsAreReadAsPeopleAndFrameworksWriteThem(t *testing.T) {
	t.Chdir("/")
	t.Setenv("HOME", t.TempDir())
	const plain = "postgres://u@h:5432/d"
	for text, want := range map[string]string{
		"postgres://u:s3cr3t@h/d":                                              plain,
		"  POSTGRESQL://u:s3cr3t@h:5432/d\r\n":                                 plain,
		"postgres://u:p@s3cr3t#?:@h/d":                                         plain,
		"postgresql+psycopg://u:s3cr3t@h/d":                                    plain,
		"postgis://u@h/d?pool=5&pool_timeout=1":                                plain,
		"postgres://h?user=u&dbname=d&password=a@s3cr3t":                       plain,
		`host = h dbname='d' user=u password='s3cr3t \' x' sslpassword=s3cr3t`: plain,
		"jdbc:postgresql://h/d?user=u&password=s3cr3t&tcpKeepAlive=true":       plain,
		"jdbc:postgresql:d?user=u":                                             "postgres://u@localhost:5432/d",
		"jdbc:postgresql://h/d?user=u&ssl=true&currentSchema=a,b":              plain + "?search_path=a%2Cb&sslmode=verify-full",
		"postgres://u@h/d?ssl=true":                                            plain + "?sslmode=require",
		"postgresql+asyncpg://u@h/d?ssl=verify-ca":                             plain + "?sslmode=verify-ca",
		"postgres://u@h/d?schema=My+App&connection_limit=1&pgbouncer=true&sslcert=ca.pem&sslaccept=strict": plain +
			"?search_path=%22My%2BApp%22&sslmode=verify-full&sslrootcert=/ca.pem",
		"postgres://u@h/d?sslaccept=strict":                                            plain + "?sslmode=verify-full&sslrootcert=system",
		`postgres://u@h/d?ssl={"rejectUnauthorized":true}`:                             plain + "?sslmode=verify-full&sslrootcert=system",
		`postgres://u@h/d?ssl={"rejectUnauthorized":false}`:                            plain + "?sslmode=require",
		"postgres://u@h/d?ssl=no-verify":                                               plain + "?sslmode=require",
		"postgres://u@h/d?SSL-Mode=require&tls=false":                                  plain + "?sslmode=require",
		"jdbc:postgresql://h/d?user=u&ssl=true&sslmode=require&channelBinding=require": plain + "?channel_binding=require&sslmode=require",
		"host=h user=u dbname=d password = s3cr3t== TimeZone=Asia/Tokyo":               plain,
		"postgres://u@h/d?sslcert=gone.crt&sslkey=gone.key&sslrootcert=system":         plain + "?sslcert=/gone.crt&sslkey=/gone.key&sslrootcert=system",
		"postgres://u@h/d?options=-c%20role%3Dr":                                       plain + "?options=-c%20role%3Dr",
		"postgres://u@h":                                                               "postgres://u@h:5432/",
		"postgres://u@[::1]:1,b,[fe80::1%25lo]/d":                                      "postgres://u@[::1]:1,b:5432,[fe80::1%25lo]:5432/d",
		"postgres://u@%2Frun%2Fpg/d":                                                   "postgres://u@%2Frun%2Fpg:5432/d",
		"postgres://u@/d?host=/cloudsql/a:b:c":                                         "postgres://u@[%2Fcloudsql%2Fa:b:c]:5432/d",
		`host=h user=a@b dbname='x/y z?'`:                                              "postgres://a%40b@h:5432/x%2Fy%20z%3F",
	} {
		t.Run(text, func(t *testing.T) { wantRedacted(t, parse(t, text), want) })
	}
}

func TestOtherEnginesTargetsAreLeftAlone(t *testing.T) {
	for _, text := range []string{"", "prod", "shop.db", "year=2020/shop.db", "mysql://h/d?host=x", "sqlite:///host=x", "postgres"} {
		if _, err := (postgres.Dialect{}).Parse(text); !errors.Is(err, dialects.ErrOtherDialect) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestBadTargetsAreExplainedWithoutTheirPassword(t *testing.T) {
	for text, word := range map[string]string{
		"postgres://u:s3cr3t%zz@h/d":                       "percent-encode",
		"postgres://u:12/s3cr3t@h/d":                       "percent-encode",
		"postgres://u:a@b/s3cr3t@h/d":                      "percent-encode",
		"postgres://u:s3cr3t/d":                            "port",
		"postgres://u:s3cr3t:1/d":                          "port",
		"postgres://u:s3cr3t@h:99999/d":                    "port",
		"postgres://u:s3cr3t@h/d%00":                       "NUL",
		"postgres://u:s3cr3t@h/d?sslmod=verify-full":       "sslmod",
		"postgres://u:s3cr3t@h/d?sslmode=yes":              "verify-full",
		"postgres://u:s3cr3t@h/d?requirepeer=pg":           "requirepeer",
		"postgres://u@h/d?token=s3cr3t":                    "token",
		"postgres://u@h/d?sslmode=require&sslMode=disable": "again",
		`postgres://u@h/d?ssl={"ca":"s3cr3t"}`:             "not understood",
		"postgres://u@h/d?sslfactory=com.example.Pinning":  "sslfactory",
		"postgres://u@h/d&password=s3cr3t":                 "dbname",
		"postgres://u@h/d&sslmode=require":                 "dbname",
		"postgres://u@h/d?pool=5;sslmode=require":          "another setting",
		"postgres://u@h/d?schema=a?pasword=s3cr3t":         "schema",
		"postgres://u@h/d?password=a&s3cr3t":               "number 2",
		"postgres://u:1?s3cr3t=a@h/d":                      "number 1",
		"jdbc:postgresql://h;password=s3cr3t/d":            "host",
		"host=u:s3cr3t@h":                                  "host",
		"dbname= password=s3cr3t":                          "no value",
		"application_name= password=s3cr3t":                "no value",
		"password= sslmode=require":                        "no value",
		"options='-c role=r password=s3cr3t'":              "options",
		"dbname=postgres://u:s3cr3t@h/d":                   "dbname",
		"service='a password=s3cr3t'":                      "service",
		"host=h password='s3cr3t":                          "quotes",
		"host=h password=a s3cr3t":                         "quotes",
		"host=h password=a s3cr3t=b":                       "number 3",
		"hots=h password=s3cr3t":                           "hots",
		"host=a,b port=1,2,3 password=s3cr3t":              "length",
		"service=absent password=s3cr3t":                   "absent",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := postgres.Dialect{}.Parse(text)
			wantError(t, err, dialects.Invalid, word)
		})
	}
}

func TestTargetGoesBeforeServiceAndServiceBeforeEnvironment(t *testing.T) {
	services := writeFile(t, "services", "# ours\r\n[prod]\r\nhost=served\r\nport=1\r\npassword=s3cr3t\r\n")
	for name, value := range map[string]string{"PGSERVICEFILE": services, "PGSERVICE": "prod", "PGHOST": "env", "PGUSER": "u", "PGDATABASE": "d", "PGOPTIONS": "-crole=r"} {
		t.Setenv(name, value)
	}
	target := parse(t, "port=2")
	dialecttest.Equal(t, "address", target.Address(), dialects.Address{Host: "served", Port: 2, Database: "d", User: "u", Session: "-crole=r"})

	dialecttest.Must(t, os.Remove(services))
	wantRedacted(t, target, "postgres://u@served:2/d?options=-crole%3Dr&service=prod&servicefile="+services)
}

func TestRedactedTargetIgnoresALaterEnvironment(t *testing.T) {
	target := parse(t, "postgres://u@h")
	for name, value := range map[string]string{"PGDATABASE": "other", "PGOPTIONS": "-crole=r", "PGSSLMODE": "disable", "PGSERVICE": "absent", "PGHOSTADDR": "127.0.0.9"} {
		t.Setenv(name, value)
	}
	wantRedacted(t, target, "postgres://u@h:5432/")
}
