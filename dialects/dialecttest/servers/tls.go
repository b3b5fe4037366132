package servers

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"net"
	"time"
)

// KeyPair is a certificate and its key, as PEM.
type KeyPair struct {
	Certificate, Key []byte
}

// Authority is a throwaway certificate authority.
type Authority struct {
	KeyPair
	template *x509.Certificate
	signer   *ecdsa.PrivateKey
}

// NewAuthority makes an authority that nobody trusts yet.
func NewAuthority() (*Authority, error) {
	return newAuthority("schematree test authority", nil)
}

// Delegate makes an intermediate authority.
func (a *Authority) Delegate() (*Authority, error) {
	return newAuthority("schematree test intermediate", a)
}

// newAuthority makes one that signs its own certificate, unless it has a parent.
func newAuthority(name string, parent *Authority) (*Authority, error) {
	template := newTemplate(name)
	template.IsCA, template.BasicConstraintsValid, template.KeyUsage = true, true, x509.KeyUsageCertSign|x509.KeyUsageCRLSign
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	a := &Authority{template: template, signer: key}
	a.KeyPair, err = cmp.Or(parent, a).sign(template, key)
	return a, err
}

// Issue makes a certificate for a server's IP address, or for a client's user name.
func (a *Authority) Issue(name string) (KeyPair, error) {
	template := newTemplate(name)
	if ip := net.ParseIP(name); ip != nil {
		template.IPAddresses = []net.IP{ip}
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return KeyPair{}, err
	}
	return a.sign(template, key)
}

// Revoke makes a revocation list of PEM certificates, which is current until the given time.
func (a *Authority) Revoke(until time.Time, certificates ...[]byte) ([]byte, error) {
	list := &x509.RevocationList{Number: big.NewInt(1), ThisUpdate: time.Now().Add(-time.Hour), NextUpdate: until}
	for _, text := range certificates {
		certificate, err := parseCertificate(text)
		if err != nil {
			return nil, err
		}
		list.RevokedCertificateEntries = append(list.RevokedCertificateEntries,
			x509.RevocationListEntry{SerialNumber: certificate.SerialNumber, RevocationTime: list.ThisUpdate})
	}
	issuer, err := parseCertificate(a.Certificate)
	if err != nil {
		return nil, err
	}
	signed, err := x509.CreateRevocationList(rand.Reader, list, issuer, a.signer)
	return pem.EncodeToMemory(&pem.Block{Type: "X509 CRL", Bytes: signed}), err
}

func parseCertificate(text []byte) (*x509.Certificate, error) {
	block, _ := pem.Decode(text)
	return x509.ParseCertificate(block.Bytes)
}

func newTemplate(name string) *x509.Certificate {
	now := time.Now()
	return &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: now.Add(-time.Hour), NotAfter: now.Add(24 * time.Hour)}
}

func (a *Authority) sign(template *x509.Certificate, key *ecdsa.PrivateKey) (KeyPair, error) {
	certificate, err := x509.CreateCertificate(rand.Reader, template, a.template, key.Public(), a.signer)
	if err != nil {
		return KeyPair{}, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	return KeyPair{
		Certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		Key:         pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}),
	}, err
}
