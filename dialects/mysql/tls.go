package mysql

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"schematree/dialects/catalog"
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
}

func flag(on, off tlsMode) map[string]tlsMode {
	return map[string]tlsMode{"true": on, "1": on, "false": off, "0": off}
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
}

// tlsSettings hold the absolute paths of PEM files.
type tlsSettings struct {
	mode          tlsMode
	ca, cert, key string
}

// parseTLS takes the strongest mode that any parameter asks for.
func parseTLS(given parameters) (s tlsSettings, err error) {
	s.ca, s.cert, s.key = given.take("sslca", "sslrootcert", "serversslcert"), given.take("sslcert"), given.take("sslkey")
	if given["sslaccept"] != "" && s.key == "" && s.ca == "" {
		s.ca, s.cert = s.cert, "" // That is what Prisma means by sslcert.
	}
	for name, value := range given {
		modes, known := modeParameters[name]
		mode, understood := modes[catalog.Lower(value)]
		switch {
		case known && !understood:
			return s, invalid("the URL's "+name+" has an unknown value", "write ssl-mode=disabled, preferred, required, verify_ca or verify_identity")
		case !known && isTLSParameter(name):
			// Ignoring it would connect with less protection than was asked for.
			return s, invalid("the URL has the unknown TLS parameter "+name, "use ssl-mode, and PEM files in ssl-ca, ssl-cert and ssl-key")
		}
		s.mode = max(s.mode, mode)
	}
	switch {
	case s.ca != "" && s.mode != disabled:
		s.mode = max(s.mode, verifyCA)
	case s.mode == verifyCA:
		// Anybody can get a certificate from the system's authorities, so the name must count.
		s.mode = verifyIdentity
	case s.cert != "":
		s.mode = cmp.Or(s.mode, required)
	}
	s.mode = cmp.Or(s.mode, preferred)
	for _, path := range []*string{&s.ca, &s.cert, &s.key} {
		if *path != "" && err == nil {
			*path, err = filepath.Abs(*path)
		}
	}
	return s, err
}

func isTLSParameter(name string) bool {
	return strings.HasPrefix(name, "ssl") || strings.HasPrefix(name, "tls") || strings.Contains(name, "keystore") || strings.Contains(name, "truststore")
}

// config reads the files, and says how to secure a connection to host.
func (s tlsSettings) config(host string) (*tls.Config, error) {
	config := &tls.Config{ServerName: host, InsecureSkipVerify: s.mode < verifyIdentity}
	if s.ca != "" {
		authorities, err := os.ReadFile(s.ca)
		if err != nil {
			return nil, invalid("cannot read ssl-ca: "+err.Error(), "check its path")
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, invalid(fmt.Sprintf("%q holds no certificate", s.ca), "give ssl-ca a PEM file")
		}
	}
	if s.cert+s.key != "" {
		pair, err := tls.LoadX509KeyPair(s.cert, cmp.Or(s.key, s.cert))
		if err != nil {
			return nil, invalid("cannot use the client certificate: "+err.Error(), "give ssl-cert and ssl-key unencrypted PEM files")
		}
		config.Certificates = []tls.Certificate{pair}
	}
	if s.mode == verifyCA {
		config.VerifyConnection = func(state tls.ConnectionState) error { return verifyChain(state.PeerCertificates, config.RootCAs) }
	}
	return config, nil
}

// verifyChain checks who signed a certificate, but not whom it names.
func verifyChain(chain []*x509.Certificate, roots *x509.CertPool) error {
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
	}
	return nil
}
