package transport

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"time"

	"schematree/dialects"
)

// revocations use x509's deprecated functions, because the new ones reject the
// version 1 lists that `openssl ca` writes unless it is given a number file.
type revocations []*pkix.CertificateList

func readRevocations(paths []string) (lists revocations, err error) {
	for _, path := range paths {
		text, err := readFile("the revocation list", path)
		if err != nil {
			return nil, err
		}
		before := len(lists)
		for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
			if list, err := x509.ParseDERCRL(block.Bytes); err == nil { //nolint:staticcheck // See revocations.
				lists = append(lists, list)
			}
		}
		if len(lists) == before {
			return nil, dialects.NewError(dialects.Invalid, fmt.Sprintf("%q holds no revocation list", path), "give a PEM file; `openssl crl -inform DER` converts one")
		}
	}
	return lists, nil
}

// check wants a current list from every issuer in the chain, as OpenSSL does.
func (r revocations) check(chain []*x509.Certificate) error {
	now := time.Now()
	for i, certificate := range chain[:max(len(chain)-1, 1)] {
		issuer, covered := chain[min(i+1, len(chain)-1)], false
		for _, list := range r {
			if issuer.CheckCRLSignature(list) != nil { //nolint:staticcheck // See revocations.
				continue
			}
			body := list.TBSCertList
			for _, entry := range body.RevokedCertificates {
				if entry.SerialNumber.Cmp(certificate.SerialNumber) == 0 {
					return fmt.Errorf("%q has been revoked", certificate.Subject)
				}
			}
			covered = covered || !now.Before(body.ThisUpdate) && (body.NextUpdate.IsZero() || now.Before(body.NextUpdate))
		}
		if !covered {
			return fmt.Errorf("there is no current revocation list from %q", issuer.Subject)
		}
	}
	return nil
}
