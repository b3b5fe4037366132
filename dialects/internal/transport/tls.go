// Package transport secures a connection to a server as its own client would,
// and explains what goes wrong in the network or in TLS.
package transport

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"

	"schematree/dialects"
)

// Check is how much of a server's certificate is verified.
type Check uint8

// The checks, weakest first.
const (
	CheckNothing Check = iota
	CheckIssuer
	CheckIdentity
)

// TLS says how to secure a connection. Its paths are those of PEM files.
type TLS struct {
	Check Check
	// Roots, if empty, are the system's. RootsSetting is what the user calls it.
	Roots, RootsSetting string
	// WholeChain trusts only the self-signed certificates of Roots, as OpenSSL does. The others may link to them.
	WholeChain bool
	// Revocations, if any, must cover every certificate of the server's chain.
	Revocations []string
	// Certificate and Key, if set, are the client's.
	Certificate, Key, KeyPassword string
}

// ErrUntrusted is among the errors of a handshake in which the server's certificate failed its check.
var ErrUntrusted = errors.New("the certificate is not trusted")

// Config reads the files, and says how to secure a connection to host.
func (t TLS) Config(host string) (*tls.Config, error) {
	// Go's own check knows neither revocation nor common names, so VerifyConnection stands in for it.
	config := &tls.Config{ServerName: host, InsecureSkipVerify: true}
	if t.Certificate != "" {
		pair, err := t.keyPair()
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{pair}
	}
	if t.Check == CheckNothing {
		return config, nil
	}
	trusted, err := t.readRoots()
	if err != nil {
		return nil, err
	}
	lists, err := readRevocations(t.Revocations)
	if err != nil {
		return nil, err
	}
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if err := t.verify(host, state.PeerCertificates, trusted, lists); err != nil {
			return fmt.Errorf("%w: %w", ErrUntrusted, err)
		}
		return nil
	}
	return config, nil
}

func (t TLS) readRoots() (x509.VerifyOptions, error) {
	trusted := x509.VerifyOptions{Intermediates: x509.NewCertPool()}
	if t.Roots == "" {
		return trusted, nil // To x509, no pool of roots is the system's.
	}
	text, err := readFile(t.RootsSetting, t.Roots)
	if err != nil {
		return trusted, err
	}
	trusted.Roots = x509.NewCertPool()
	found := false
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			continue
		}
		found = true
		if t.WholeChain && !isSelfSigned(certificate) {
			trusted.Intermediates.AddCert(certificate)
		} else {
			trusted.Roots.AddCert(certificate)
		}
	}
	if !found {
		return trusted, dialects.NewError(dialects.Invalid, fmt.Sprintf("%q holds no certificate", t.Roots), "give "+t.RootsSetting+" a PEM file")
	}
	return trusted, nil
}

// isSelfSigned goes by names and key identifiers, as the signatures of old roots are of kinds that Go will not check.
func isSelfSigned(c *x509.Certificate) bool {
	otherKey := len(c.AuthorityKeyId) > 0 && len(c.SubjectKeyId) > 0 && !bytes.Equal(c.AuthorityKeyId, c.SubjectKeyId)
	return c.Issuer.String() == c.Subject.String() && !otherKey
}

func readFile(what, path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, dialects.NewError(dialects.Invalid, fmt.Sprintf("cannot read %s %q: %v", what, dialects.ConcealName(path), dialects.RootCause(err)), "check its path and permissions")
	}
	return text, nil
}

// verify checks the certificates that a server sent.
func (t TLS) verify(host string, sent []*x509.Certificate, options x509.VerifyOptions, lists revocations) error {
	distrust := func(reason error, next string) error {
		return dialects.NewError(dialects.Refused, "cannot trust the certificate of "+host+": "+reason.Error(), next)
	}
	options.Intermediates = options.Intermediates.Clone()
	for _, certificate := range sent[1:] {
		options.Intermediates.AddCert(certificate)
	}
	chains, err := sent[0].Verify(options)
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return distrust(err, "renew the certificate, or check this machine's clock")
	}
	if err != nil {
		return distrust(err, "give "+t.RootsSetting+" the root certificate of the authority that signed it")
	}
	// A shorter chain stops at an intermediate that is also listed as a root, and would hide its revocation.
	chain := slices.MaxFunc(chains, func(a, b []*x509.Certificate) int { return len(a) - len(b) })
	if len(t.Revocations) > 0 {
		if err := lists.check(chain); err != nil {
			return distrust(err, "ask the server's administrator for a new certificate or revocation list")
		}
	}
	if t.Check == CheckIdentity {
		if err := t.checkName(chain, host); err != nil {
			return distrust(err, "connect by a name that it holds, or have it issued for this one")
		}
	}
	return nil
}

// checkName takes the common name of a certificate that lists no name of the
// host's type, as psql and mysql do, provided that the user chose its authority
// and that no name constraint would be sidestepped.
func (t TLS) checkName(chain []*x509.Certificate, host string) error {
	leaf := chain[0]
	err := leaf.VerifyHostname(host)
	isAddress := net.ParseIP(host) != nil
	if err == nil || isAddress && slices.Contains(leaf.DNSNames, host) {
		return nil
	}
	listed := isAddress && len(leaf.IPAddresses) > 0 || !isAddress && len(leaf.DNSNames) > 0
	constrained := slices.ContainsFunc(chain, func(c *x509.Certificate) bool {
		return len(c.PermittedDNSDomains)+len(c.ExcludedDNSDomains)+len(c.PermittedIPRanges)+len(c.ExcludedIPRanges) > 0
	})
	if listed || constrained || t.Roots == "" {
		return err
	}
	name := leaf.Subject.CommonName
	if name == host || (&x509.Certificate{DNSNames: []string{name}}).VerifyHostname(host) == nil {
		return nil
	}
	return fmt.Errorf("it is for %q", name)
}
