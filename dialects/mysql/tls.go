package mysql

import (
	"cmp"
	"crypto/tls"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/internal/dsn"
	"schematree/dialects/internal/transport"
)

// tlsMode is the mysql client's --ssl-mode.
type tlsMode uint8

// The modes, weakest first.
const (
	unstated tlsMode = iota
	disabled
	preferred
	required
	verifyCA
	verifyIdentity
)

func (m tlsMode) String() string {
	return [...]string{"", "disabled", "preferred", "required", "verify_ca", "verify_identity"}[m]
}

var modeNames = map[string]tlsMode{
	"disabled": disabled, "disable": disabled, "preferred": preferred, "prefer": preferred,
	"required": required, "require": required, "trust": required,
	"verify_ca": verifyCA, "verify-ca": verifyCA, "verify_identity": verifyIdentity, "verify-identity": verifyIdentity, "verify-full": verifyIdentity,
	"verifyca": verifyCA, "verifyfull": verifyIdentity, "none": disabled, "no-verify": required,
}

func flag(on, off tlsMode) map[string]tlsMode {
	return map[string]tlsMode{"true": on, "1": on, "yes": on, "false": off, "0": off, "no": off}
}

// modeParameters are the ways in which drivers and frameworks ask for a mode.
var modeParameters = map[string]map[string]tlsMode{
	"sslmode":                 modeNames,
	"tls":                     {"true": verifyIdentity, "skip-verify": required, "preferred": preferred, "false": disabled},
	"sslaccept":               {"strict": verifyIdentity, "accept_invalid_certs": required},
	"ssl":                     flag(required, disabled),
	"usessl":                  flag(required, disabled),
	"ssldisabled":             flag(disabled, unstated),
	"requiressl":              flag(required, unstated),
	"sslverifycert":           flag(verifyCA, unstated),
	"verifyservercertificate": flag(verifyCA, unstated),
	"sslverifyidentity":       flag(verifyIdentity, unstated),
	"sslverifyservercert":     flag(verifyIdentity, unstated),
	"sslcheckhostname":        flag(verifyIdentity, unstated),
	// Only without TLS does the driver take the server's key on trust.
	"allowpublickeyretrieval": flag(unstated, required),
	// These cannot be turned off.
	"allowcleartextpasswords": {"true": unstated, "1": unstated},
	"allownativepasswords":    {"true": unstated, "1": unstated},
}

// tlsSettings hold the absolute paths of PEM files.
type tlsSettings struct {
	mode               tlsMode
	ca, crl, cert, key string
	keyPassword        string
	// only13 rules out TLS 1.2. Nothing older is ever used.
	only13 bool
}

// parseTLS takes the strongest mode that any parameter asks for.
func parseTLS(given *dsn.Settings, forMariaDB bool) (s tlsSettings, err error) {
	s.ca, s.crl = given.First("sslca", "sslrootcert", "serversslcert"), given.First("sslcrl")
	s.cert, s.key, s.keyPassword = given.First("sslcert"), given.First("sslkey"), given.First("sslpassword")
	on := switchedOn(given, forMariaDB)
	for _, name := range slices.Sorted(maps.Keys(modeParameters)) {
		value, ok := given.Take(name)
		if !ok {
			continue
		}
		mode, understood := modeParameters[name][catalog.Lower(value)]
		if (name == "ssl" || name == "usessl") && mode == required {
			mode = on
		}
		if verify, isNode := dsn.NodeTLS(value); isNode && name == "ssl" {
			mode, understood = required, true
			if verify {
				mode = verifyIdentity
			}
		}
		if !understood {
			return s, invalid("the URL's "+name+" has a value that cannot be honoured", "leave it out, and write ssl-mode=disabled, preferred, required, verify_ca or verify_identity")
		}
		if name == "sslaccept" && s.key == "" && s.ca == "" {
			s.ca, s.cert = s.cert, "" // That is what Prisma means by sslcert.
		}
		s.mode = max(s.mode, mode)
	}
	if s.only13, err = onlyTLS13(given.First("tlsversion", "tlsversions", "enabledtlsprotocols", "enabledsslprotocolsuites")); err != nil {
		return s, err
	}
	switch {
	case s.ca != "" && s.mode != disabled:
		s.mode = max(s.mode, verifyCA)
	case s.mode == verifyCA, s.crl != "" && s.mode != disabled:
		// Anybody can get a certificate from the system's authorities, so the name must count.
		s.mode = verifyIdentity
	case s.cert != "":
		s.mode = cmp.Or(s.mode, required)
	}
	s.mode = cmp.Or(s.mode, preferred)
	for _, path := range []*string{&s.ca, &s.crl, &s.cert, &s.key} {
		if *path != "" && err == nil {
			*path, err = filepath.Abs(*path)
		}
	}
	return s, err
}

// switchedOn is what ssl=true and useSsl=true mean. MariaDB's connectors verify
// in full unless they are told not to, and MySQL's only if they are told to.
func switchedOn(given *dsn.Settings, forMariaDB bool) tlsMode {
	isTrue := func(value string) bool { return flag(required, unstated)[catalog.Lower(value)] == required }
	trust, anyName := given.First("trustservercertificate"), given.First("disablesslhostnameverification")
	switch {
	case isTrue(trust), !forMariaDB && trust+anyName == "":
		return required
	case isTrue(anyName):
		return verifyCA
	default:
		return verifyIdentity
	}
}

func onlyTLS13(list string) (bool, error) {
	versions := strings.Split(strings.ReplaceAll(catalog.Lower(list), " ", ""), ",")
	switch {
	case list == "", slices.Contains(versions, "tlsv1.2"):
		return false, nil
	case slices.Contains(versions, "tlsv1.3"):
		return true, nil
	}
	return false, invalid("the URL allows neither TLSv1.2 nor TLSv1.3", "add one of them; older versions are not supported")
}

// config reads the files, and says how to secure a connection to host.
func (s tlsSettings) config(host string) (*tls.Config, error) {
	if s.cert == "" && s.key != "" {
		return nil, invalid("the URL has a client key but no certificate", "add ssl-cert")
	}
	options := transport.TLS{
		Check: map[tlsMode]transport.Check{verifyCA: transport.CheckIssuer, verifyIdentity: transport.CheckIdentity}[s.mode],
		Roots: s.ca, RootsSetting: "ssl-ca", Certificate: s.cert, Key: cmp.Or(s.key, s.cert), KeyPassword: s.keyPassword,
	}
	if s.crl != "" {
		options.Revocations = []string{s.crl}
	}
	config, err := options.Config(host)
	if err == nil && s.only13 {
		config.MinVersion = tls.VersionTLS13
	}
	return config, err
}
