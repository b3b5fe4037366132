package postgres

import (
	"slices"
	"strings"

	"schematree/dialects/internal/dsn"
)

// client is the kind of program that a target was written for.
type client uint8

const (
	libpq client = iota
	jdbc
)

// harmless are PostgreSQL's own additions to the settings that may be ignored.
var harmless = dsn.Names(`hostrecheckseconds targetservertype stringtype preferquerymode autosave binarytransfer
	assumeminserverversion preparedstatementcachequeries preparedstatementcachesizemib logunclosedconnections
	logservererrordetail cancelsignaltimeout escapesyntaxcallmode readonlymode binary_parameters extra_float_digits
	schema_search_path advisory_locks uselibpqcompat sslkeylogfile`)

// add takes libpq's settings however they are spelt, and translates those of
// JDBC, Prisma and Node. Any other is refused, unless it is known to be harmless.
func (s settings) add(pairs []dsn.Pair, from client) error {
	given, err := dsn.Collect(pairs)
	if err != nil {
		return err
	}
	for alias, name := range map[string]key{"database": keyDatabase, "username": keyUser} {
		if value := given.First(alias); value != "" {
			s[name] = value
		}
	}
	for name := range rules {
		if value, ok := given.Take(string(name)); ok {
			s[name] = value
		}
	}
	schema, hasSchema := given.Take("schema")
	if err := dsn.CheckValue("schema", schema); err != nil {
		return err
	}
	if schema != "" {
		s[keySearchPath] = policy.Quote(schema)
	}
	if path := given.First("currentSchema"); path != "" {
		s[keySearchPath] = path
	}
	isPrisma := hasSchema || slices.ContainsFunc(pairs, func(p dsn.Pair) bool { return p.Name == "sslaccept" })
	if isPrisma && s[keySSLCert] != "" && s[keySSLKey] == "" && s[keySSLRootCert] == "" {
		s[keySSLRootCert] = s[keySSLCert] // That is what Prisma means by sslcert.
		delete(s, keySSLCert)
	}
	if _, ok := given.Take("sslidentity"); ok {
		return invalid("a PKCS#12 sslidentity cannot be used", "give the client certificate as PEM files in sslcert and sslkey")
	}
	if err := s.takeSSLMode(given, from); err != nil {
		return err
	}
	return given.RefuseRest(harmless)
}

// takeSSLMode sets sslmode to the strongest that any setting asks for.
func (s settings) takeSSLMode(given *dsn.Settings, from client) error {
	if s[keySSLMode] == "no-verify" {
		s[keySSLMode] = sslRequire
	}
	on := sslRequire
	switch factory := given.First("sslfactory"); strings.TrimPrefix(factory, "org.postgresql.ssl.") {
	case "NonValidatingFactory":
	case "DefaultJavaSSLFactory":
		s[keyDefaultRoots] = systemRoots
		fallthrough
	case "", "LibPQFactory", "jdbc4.LibPQFactory":
		// To JDBC, ssl=true is short for verify-full unless sslmode says how far to verify.
		if from == jdbc && (s[keySSLMode] == "" || !s.sslModeAtLeast(sslRequire)) {
			on = sslVerifyFull
		}
	default:
		return invalid("the target's sslfactory cannot be used", "leave it out, and give sslmode and sslrootcert")
	}

	for _, name := range []string{"ssl", "tls", "useSSL", "requiressl", "sslaccept"} {
		value, ok := given.Take(name)
		if !ok {
			continue
		}
		mode, understood := sslModeOf(name, strings.ToLower(value), on)
		if verify, isNode := dsn.NodeTLS(value); isNode {
			mode, understood = sslRequire, true
			if verify {
				mode, s[keyDefaultRoots] = sslVerifyFull, systemRoots
			}
		}
		if !understood {
			return invalid("the target's "+name+" has a value that is not understood", "write sslmode="+strings.Join(sslModes, ", "))
		}
		if name == "sslaccept" && mode != "" {
			if s[keySSLMode] == sslDisable {
				continue // Prisma verifies only if it uses TLS at all.
			}
			s[keyDefaultRoots] = systemRoots
		}
		// An sslmode that is no mode stays, to be refused.
		if stated, ok := s[keySSLMode]; mode != "" && (!ok || slices.Contains(sslModes, stated) && !s.sslModeAtLeast(mode)) {
			s[keySSLMode] = mode
		}
	}
	return nil
}

// sslModeOf returns the mode that a framework's setting asks for, if any.
func sslModeOf(name, value, on string) (mode string, understood bool) {
	switch {
	case name == "sslaccept":
		mode, understood = map[string]string{"strict": sslVerifyFull, "accept_invalid_certs": ""}[value]
		return mode, understood
	case slices.Contains([]string{"", "true", "1", "on", "yes"}, value):
		return on, true
	case isOff(value) && name == "requiressl":
		return "", true
	case isOff(value):
		return sslDisable, true
	case value == "no-verify", value == "skip-verify":
		return sslRequire, true
	}
	return value, slices.Contains(sslModes, value)
}

func isOff(value string) bool {
	return slices.Contains([]string{"false", "0", "off", "no"}, strings.ToLower(value))
}

func (s settings) sslModeAtLeast(mode string) bool {
	return slices.Index(sslModes, s.sslMode()) >= slices.Index(sslModes, mode)
}
