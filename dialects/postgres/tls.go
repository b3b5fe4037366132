package postgres

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"schematree/dialects"
	"schematree/dialects/internal/transport"
)

// sslMode is the mode in force.
func (s settings) sslMode() string {
	if s[keySSLRootCert] == systemRoots {
		return cmp.Or(s[keySSLMode], sslVerifyFull)
	}
	return cmp.Or(s[keySSLMode], sslPrefer)
}

// checkTLS refuses the settings that contradict each other, as libpq does.
func (s settings) checkTLS() error {
	switch mode := s.sslMode(); {
	case s[keySSLRootCert] == systemRoots && mode != sslVerifyFull:
		// Anybody can get a certificate from the system's authorities, so the name must count.
		return invalid("sslmode="+mode+" is too weak for sslrootcert=system", "use sslmode=verify-full")
	case s[keyNegotiation] == "direct" && !s.sslModeAtLeast(sslRequire):
		return invalid("sslmode="+mode+" is too weak for sslnegotiation=direct", "use sslmode=require or stronger")
	case s.tlsVersion(keyTLSMinimum) > s.tlsVersion(keyTLSMaximum):
		return invalid("the target allows no version of TLS", "check ssl_min_protocol_version, which is TLSv1.2 unless set, and ssl_max_protocol_version")
	}
	return nil
}

func (s settings) tlsVersion(name key) uint16 {
	return tls.VersionTLS10 + uint16(slices.Index(tlsVersions, s.value(name)))
}

// attempts lists the ways to try a server in, in order. Nil is plain text.
func (s settings) attempts(host string) ([]*tls.Config, error) {
	mode := s.sslMode()
	if mode == sslDisable || strings.HasPrefix(host, "/") {
		return []*tls.Config{nil}, nil
	}
	optional := mode == sslAllow || mode == sslPrefer
	config, err := s.tlsConfig(host, optional)
	if !optional {
		return []*tls.Config{config}, err
	}
	if err != nil {
		// Files that cannot be used matter only to a server that offers TLS.
		config = &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(tls.ConnectionState) error { return err }}
	}
	if mode == sslAllow {
		return []*tls.Config{nil, config}, nil
	}
	return []*tls.Config{config, nil}, nil
}

func (s settings) tlsConfig(host string, optional bool) (*tls.Config, error) {
	options := transport.TLS{RootsSetting: string(keySSLRootCert), WholeChain: true, KeyPassword: s[keySSLPassword]}
	if err := s.chooseCheck(&options, optional); err != nil {
		return nil, err
	}
	if certificate := s.value(keySSLCert); exists(certificate) && s[keySSLCertMode] != "disable" {
		options.Certificate, options.Key = certificate, s.value(keySSLKey)
		if err := checkKeyFile(options.Key); err != nil {
			return nil, err
		}
	}
	config, err := options.Config(host)
	if err != nil {
		return nil, err
	}
	config.MinVersion, config.MaxVersion = s.tlsVersion(keyTLSMinimum), s.tlsVersion(keyTLSMaximum)
	if s[keySSLSNI] == "0" {
		config.ServerName = ""
	}
	if s[keyNegotiation] == "direct" {
		config.NextProtos = []string{"postgresql"}
	}
	return config, nil
}

// chooseCheck verifies the issuer in every mode if there is a root file, as libpq does.
func (s settings) chooseCheck(options *transport.TLS, optional bool) error {
	mode, roots := s.sslMode(), s.value(keySSLRootCert)
	namesLists := s[keySSLCRL]+s[keySSLCRLDir] != ""
	switch {
	case optional && !exists(roots), mode == sslRequire && roots == "" && !namesLists:
		return nil
	case roots == "" && mode == sslRequire:
		return invalid("a revocation list needs the authority's certificate", "give it in sslrootcert")
	case roots == "":
		return invalid("sslmode="+mode+" needs the authority's certificate, and there is no ~/.postgresql/root.crt",
			"give it in sslrootcert, or write sslmode=verify-full&sslrootcert=system for a public authority")
	case mode == sslVerifyFull:
		options.Check = transport.CheckIdentity
	default:
		options.Check = transport.CheckIssuer
	}
	if roots != systemRoots {
		options.Roots = roots
	}
	if list := s.value(keySSLCRL); s[keySSLCRL] != "" || list != "" && !namesLists && roots != systemRoots {
		options.Revocations = []string{list}
	}
	if dir := s[keySSLCRLDir]; dir != "" {
		// `openssl rehash` names the lists HASH.r0, HASH.r1 and so on.
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if matched, _ := filepath.Match("*.r[0-9]*", entry.Name()); matched {
				options.Revocations = append(options.Revocations, filepath.Join(dir, entry.Name()))
			}
		}
		if len(options.Revocations) == 0 {
			return invalid(fmt.Sprintf("sslcrldir %q holds no revocation list", dialects.ConcealName(dir)), "check its path, and run `openssl rehash` on it")
		}
	}
	return nil
}

// checkKeyFile refuses a key that others may read. Root may share its own with a group.
func checkKeyFile(path string) error {
	if path == "" {
		return invalid("the client certificate has no key", "give it in sslkey or ~/.postgresql/postgresql.key")
	}
	if info, err := os.Stat(path); err == nil && isOpenToOthers(path) {
		if owner, ok := info.Sys().(*syscall.Stat_t); !ok || owner.Uid != 0 || info.Mode().Perm()&0o037 != 0 {
			return invalid(fmt.Sprintf("others have access to the client key %q", path), "run chmod 600 on it")
		}
	}
	return nil
}
