package dialects_test

import (
	"testing"

	"schematree/dialects"
)

func TestSecretsAreToldFromNames(t *testing.T) {
	for text, want := range map[string]struct{ holds, may bool }{
		"shop.db":                    {},
		"./day=1/10:30.db":           {},
		"/home/me@corp/root.crt":     {},
		"IAM:alice@corp.com":         {may: true},
		"-c role=reader":             {may: true},
		"-c password_encryption=md5": {may: true},
		"user:x":                     {may: true},
		"/a.db;pasword=x":            {may: true},
		"/mnt/user:x@host":           {may: true},
		"postgres://u@h:5432/d":      {may: true},
		"postgres://u:x/y@h/d":       {true, true},
		"ssh://me@1password:22":      {may: true},
		"app,pwd:x":                  {true, true},
		`{"password": "x"}`:          {true, true},
		"db&password=x":              {true, true},
		"Server=h;PWD = x":           {true, true},
		"db%26password%3Dx":          {true, true},
		"/a.db?_pragma_key=x":        {true, true},
		"-c app.jwt_secret=x":        {true, true},
	} {
		if holds, may := dialects.HoldsSecret(text), dialects.MayHoldSecret(text); holds != want.holds || may != want.may {
			t.Errorf("%q holds a secret: %t, and may: %t", text, holds, may)
		}
	}
}

func TestANameIsConcealedEvenIfTheServerCutItShort(t *testing.T) {
	for _, c := range []struct{ message, name, want string }{
		{`no role "me:hunter2"`, "me:hunter2", `no role "me:…"`},
		{`no role "me:hun"`, "me:hunter2", `no role "me:…"`},
		{`no role "me;hunter2"`, "me;hunter2", `no role "me;…"`},
		{`no role "me@corp"`, "me@corp", `no role "me@corp"`},
	} {
		if got := dialects.Conceal(c.message, c.name); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
