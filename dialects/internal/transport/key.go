package transport

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"

	"github.com/youmark/pkcs8"

	"schematree/dialects"
)

func (t TLS) keyPair() (pair tls.Certificate, err error) {
	certificate, err := readFile("the client certificate", t.Certificate)
	if err != nil {
		return pair, err
	}
	key, err := readFile("the client key", t.Key)
	if err != nil {
		return pair, err
	}
	if block := encryptedBlock(key); block != nil {
		if key, err = decrypt(block, []byte(t.KeyPassword)); err != nil {
			return pair, dialects.NewError(dialects.Invalid, fmt.Sprintf("the client key %q is encrypted, and its passphrase is missing or wrong", t.Key),
				"give it in sslpassword, or decrypt the key with `openssl pkey`")
		}
	}
	if pair, err = tls.X509KeyPair(certificate, key); err != nil {
		return pair, dialects.NewError(dialects.Invalid, "cannot use the client certificate: "+err.Error(), "give the certificate and its own key as PEM files")
	}
	return pair, nil
}

const encryptedPKCS8 = "ENCRYPTED PRIVATE KEY"

func encryptedBlock(text []byte) *pem.Block {
	block, rest := pem.Decode(text)
	for block != nil && block.Type != encryptedPKCS8 && block.Headers["DEK-Info"] == "" {
		block, rest = pem.Decode(rest)
	}
	return block
}

// decrypt returns a key as plain PEM, from PKCS#8 or from OpenSSL's older form.
func decrypt(block *pem.Block, password []byte) ([]byte, error) {
	var plain []byte
	var err error
	if block.Type == encryptedPKCS8 {
		key, _, parseErr := pkcs8.ParsePrivateKey(block.Bytes, password)
		if parseErr != nil {
			return nil, parseErr
		}
		plain, err = x509.MarshalPKCS8PrivateKey(key)
	} else {
		plain, err = x509.DecryptPEMBlock(block, password) //nolint:staticcheck // psql reads such keys.
	}
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: plain}), err
}
