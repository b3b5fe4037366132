package dialects

import "strings"

// CutLogin splits user:password@ off what follows a URL's scheme. Unlike
// net/url, it lets the password hold a bare ?, # or @, as people write them.
func CutLogin(text string) (login, rest string) {
	head, _, _ := strings.Cut(text, "/")
	if equals := strings.LastIndex(head, "="); equals >= 0 {
		if query := strings.LastIndex(head[:equals], "?"); query >= 0 {
			head = head[:query]
		}
	}
	at := strings.LastIndex(head, "@")
	return text[:max(at, 0)], text[at+1:]
}
