package llm

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"unicode"
)

const (
	defaultHostname = "127.0.0.1"
	defaultPort     = "11434"
	completionsPath = "/chat/completions"
	keyVariable     = "RULEDIFF_API_KEY"
)

// A Host is a server's address with its credentials, which it never prints.
type Host struct {
	base          url.URL // without user and query
	query         string  // gateways take keys here
	prefix        string  // what precedes /chat/completions: "/v1", as a rule
	endpoint      string  // "/chat/completions" where only the whole address tells the prefix
	authorization string
	secrets       []string
}

// ParseHost reads an address as Ollama does ("box" has port 11434, but
// "http://box" port 80), except that a bad one is an error. An empty host is
// OLLAMA_HOST, and then Ollama's default. Credentials come from the URL, else
// from RULEDIFF_API_KEY, else from OLLAMA_API_KEY or OPENAI_API_KEY by api.
func ParseHost(api, host string) (Host, error) {
	if err := checkAPI(api); err != nil {
		return Host{}, err
	}
	source := "the host"
	if host = strings.TrimSpace(host); host == "" {
		source, host = "OLLAMA_HOST", strings.Trim(os.Getenv("OLLAMA_HOST"), "\"' \t\r\n")
	}
	u, err := parseAddress(cmp.Or(host, defaultHostname))
	if err != nil {
		return Host{}, fmt.Errorf("%s %q %w; write it like http://127.0.0.1:11434", source, withoutCredentials(host), err)
	}
	h := Host{base: url.URL{Scheme: u.Scheme, Host: u.Host}, query: u.RawQuery}
	h.base.Path, h.prefix = splitPath(u.Path)
	if api == OpenAI && strings.TrimRight(u.Path, "/") == h.base.Path+completionsPath && h.prefix != "" {
		h.prefix, h.endpoint = "", completionsPath
	}
	for _, values := range u.Query() {
		h.secrets = append(h.secrets, values...)
	}
	return h, h.setCredentials(api, u.User)
}

// parseAddress returns errors of its own, since url.Parse's quote the password.
func parseAddress(address string) (*url.URL, error) {
	if _, err := strconv.Atoi(address); err == nil {
		return nil, errors.New("is only a port")
	}
	bare := !strings.Contains(address, "://")
	if bare {
		if strings.Contains(address, ":") && net.ParseIP(address) != nil {
			address = "[" + address + "]"
		}
		address = "http://" + address
	}
	u, err := url.Parse(address)
	switch {
	case err != nil && strings.Contains(err.Error(), "invalid port") && !strings.Contains(address, "@"):
		return nil, errors.New("has a port that is not a number")
	case err != nil || u.Host == "" || strings.HasSuffix(u.Host, ":"):
		return nil, errors.New("is not an address")
	case strings.Contains(u.Path+u.RawQuery+u.Fragment, "@"):
		return nil, errors.New("has a password whose /, ? or # needs percent-encoding")
	case u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("is neither http nor https")
	}
	name, port := strings.ToLower(u.Hostname()), u.Port()
	if n, err := strconv.Atoi(port); port != "" && (err != nil || n < 1 || n > 65535) {
		return nil, errors.New("has a port outside 1 to 65535")
	}
	// OLLAMA_HOST often holds the address that the server listens on.
	if name == "" || net.ParseIP(name).IsUnspecified() {
		name = defaultHostname
	}
	if bare {
		port = cmp.Or(port, defaultPort)
	}
	u.Host = strings.TrimSuffix(net.JoinHostPort(name, port), ":")
	return u, nil
}

// splitPath separates a proxy's path from the endpoint that was pasted after it.
func splitPath(path string) (base, prefix string) {
	path = strings.TrimRight(path, "/")
	for _, endpoint := range []string{completionsPath, "/systemone", "/api/chat", "/api/generate"} {
		path = strings.TrimSuffix(path, endpoint)
	}
	if base, ok := strings.CutSuffix(path, "/v1"); ok {
		return base, "/v1"
	}
	if strings.Contains(path, "/v1") { // a gateway's whole base, such as /v1beta/openai
		return path, ""
	}
	return path, "/v1"
}

func withoutCredentials(address string) string {
	if at := strings.LastIndex(address, "@"); at >= 0 {
		scheme, _, ok := strings.Cut(address[:at], "://")
		if address = address[at+1:]; ok {
			address = scheme + "://" + address
		}
	}
	address, _, _ = strings.Cut(address, "?")
	return address
}

func (h *Host) setCredentials(api string, user *url.Userinfo) error {
	if user != nil {
		password, _ := user.Password()
		token := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		h.authorization = "Basic " + token
		h.secrets = append(h.secrets, token, cmp.Or(password, user.Username()))
		return nil
	}
	for _, variable := range keyVariables(api) {
		key := strings.TrimSpace(os.Getenv(variable))
		if strings.ContainsFunc(key, unicode.IsControl) {
			return fmt.Errorf("%s holds a line break or another control character; set it to the key alone", variable)
		}
		if key != "" {
			h.authorization = "Bearer " + key
			h.secrets = append(h.secrets, key)
			break
		}
	}
	return nil
}

func keyVariables(api string) []string {
	switch api {
	case OpenAI:
		return []string{keyVariable, "OPENAI_API_KEY"}
	case SystemOne:
		return []string{keyVariable}
	}
	return []string{keyVariable, "OLLAMA_API_KEY"}
}

// String is the address without credentials, query or a final /v1.
func (h Host) String() string { return h.base.String() + h.endpoint }

// GoString keeps the credentials out of %#v too.
func (h Host) GoString() string { return h.String() }

// URL is a copy of the address that paths are appended to.
func (h Host) URL() *url.URL { return &h.base }

// Authorize adds the host's credentials, if it has any, to a request for it.
func (h Host) Authorize(r *http.Request) {
	if h.authorization != "" {
		r.Header.Set("Authorization", h.authorization)
	}
	if h.query != "" {
		r.URL.RawQuery = strings.TrimPrefix(r.URL.RawQuery+"&"+h.query, "&")
	}
}

// redact hides the credentials that a server or a library repeats in an error.
func (h Host) redact(text string) string {
	if h.query != "" {
		text = strings.ReplaceAll(text, h.query, "***")
	}
	for _, secret := range h.secrets {
		if len(secret) > 3 { // a placeholder key such as "x" would shred the message
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}
