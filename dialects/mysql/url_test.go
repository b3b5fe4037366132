package mysql

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"schematree/dialects"
)

func TestURLsReadAsFrameworksWriteThem(t *testing.T) {
	const plain = "mysql://app@db:3306/shop"
	t.Chdir("/")
	for _, c := range []struct{ url, redacted, password string }{
		{" mysql://app:s3cret@DB/shop/\n", plain, "s3cret"},
		{"mariadb://app:p@s#s?w%2Fd@db:3306/shop", plain, "p@s#s?w/d"},
		{"mysql+pymysql://app@db/shop?charset=latin1", plain, ""},
		{"mysql2://app@db/shop?pool=5&reconnect=true", plain, ""},
		{"jdbc:mysql://db/shop?user=app&password=a@b&allowMultiQueries=true", plain, "a@b"},
		{"mysql://app:s3cret@tcp(db:3306)/shop?allowAllFiles=true&sql_mode=ANSI", plain, "s3cret"},
		{"mysql://app@[::1]:3307", "mysql://app@[::1]:3307/", ""},
		{"mysql://me%40corp@/a%2Fb%40c%20d", "mysql://me%40corp@localhost:3306/a%2Fb%40c%20d", ""},
		{"mysql://app@unix(/run/my.sock)/shop", "mysql://app@localhost/shop?socket=/run/my.sock", ""},
		{"mysql://app@%2Frun%2Fmy.sock/shop", "mysql://app@localhost/shop?socket=/run/my.sock", ""},
		{"mysql://app@localhost?unix_socket=run/my.sock", "mysql://app@localhost/?socket=/run/my.sock", ""},
		{plain + "?sslMode=VERIFY_IDENTITY&useSSL=false", plain + "?ssl-mode=verify_identity", ""},
		{plain + "?tls=true", plain + "?ssl-mode=verify_identity", ""},
		{plain + "?useSSL=true", plain + "?ssl-mode=required", ""},
		{"jdbc:mariadb://app@db/shop?useSsl=true", plain + "?ssl-mode=verify_identity", ""},
		{"jdbc:mariadb://app@db/shop?useSsl=true&trustServerCertificate=true", plain + "?ssl-mode=required", ""},
		{"jdbc:mariadb://app@db/shop?useSsl=true&disableSslHostnameVerification=true&serverSslCert=ca", plain + "?ssl-ca=/ca&ssl-mode=verify_ca", ""},
		{plain + `?ssl={"rejectUnauthorized":true}`, plain + "?ssl-mode=verify_identity", ""},
		{plain + `?ssl={"minVersion":"TLSv1.2","rejectUnauthorized":false}`, plain + "?ssl-mode=required", ""},
		{plain + "?useSSL=false&allowPublicKeyRetrieval=true&serverTimezone=UTC", plain + "?ssl-mode=disabled", ""},
		{plain + "?enabledTLSProtocols=TLSv1.3", plain + "?tls-version=TLSv1.3", ""},
		{plain + "?ssl-crl=list", plain + "?ssl-crl=/list&ssl-mode=verify_identity", ""},
		{plain + "?ssl-mode=DISABLED", plain + "?ssl-mode=disabled", ""},
		{plain + "?ssl-mode=verify_ca", plain + "?ssl-mode=verify_identity", ""},
		{plain + "?ssl_ca=ca.pem", plain + "?ssl-ca=/ca.pem&ssl-mode=verify_ca", ""},
		{plain + "?sslcert=ca.pem&sslaccept=strict", plain + "?ssl-ca=/ca.pem&ssl-mode=verify_identity", ""},
		{plain + "?ssl-cert=c.pem&ssl-key=k.pem", plain + "?ssl-cert=/c.pem&ssl-key=/k.pem&ssl-mode=required", ""},
	} {
		got := parse(t, c.url).(*target)
		if fmt.Sprint(got) != c.redacted || got.password != c.password {
			t.Errorf("%s gave %s and the password %q", c.url, got, got.password)
		}
		got.password = ""
		if again := parse(t, got.Redacted()).(*target); *again != *got {
			t.Errorf("%s came back as %#v", got, again)
		}
	}
}

func TestBadURLsAreRefusedWithoutTheirPassword(t *testing.T) {
	for _, url := range []string{
		"mysql://app:s3cret", "mysql://app:12/s3cret@db/shop", "mysql://app:12/x?s3cret@db/shop", "mysql://app:s3cret%@db",
		"mysql://app:s3cret@db:99999", "mysql://app:s3cret@a,b/shop",
		"mysql://app:s3cret@db?ssl-mode=verify", "mysql://app:s3cret@db?ssl-mod=required", "mysql://db?trustCertificateKeyStorePassword=s3cret",
		"mysql://db/shop&password=s3cret", "jdbc:mysql://db/shop;user=u;password=s3cret", "jdbc:mysql://db;password=s3cret", "mysql://db/?user=u;pasword=s3cret",
		"mysql://db/?password=a&s3cret", "mysql://db/?socket=/run/a;password=s3cret", "mysql://db/?ssl-ca=a?password=s3cret",
		"mysql://db/shop&tls=true", "mysql://db/?charset=utf8?tls=true", "mysql://db/?encrypt=true", "mysql://db/?serverPubKey=pinned",
		"mysql://db/?ssl-mode=required&sslMode=disabled", `mysql://db/?ssl={"ca":"s3cret"}`, "mysql://db/?allowCleartextPasswords=false",
	} {
		_, err := Dialect{}.Parse(url)
		if wantClass(t, err, dialects.Invalid); strings.Contains(fmt.Sprint(err), "s3cret") {
			t.Errorf("%s gave %v", url, err)
		}
	}
	if _, err := (Dialect{}).Parse("postgres://db/mysql"); !errors.Is(err, dialects.ErrOtherDialect) {
		t.Errorf("another engine's URL gave %v", err)
	}
}
