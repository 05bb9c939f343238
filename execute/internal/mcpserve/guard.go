package mcpserve

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// guard decides which HTTP requests reach the protocol.
type guard struct {
	path  string
	token string // "" asks for none
	// anyHost is for an address that other machines know by names of their own. There the token stops a rebound name.
	anyHost bool
}

func (g guard) before(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		switch {
		case !g.anyHost && !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "Forbidden: the Host header must be localhost or a loopback address", http.StatusForbidden)
		case !sameOrigin(r):
			http.Error(w, "Forbidden: requests from another Origin are refused", http.StatusForbidden)
		case g.token != "" && (!strings.EqualFold(scheme, "Bearer") || !sameSecret(strings.TrimSpace(token), g.token)):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "Unauthorized: send the header Authorization: Bearer TOKEN", http.StatusUnauthorized)
		case !sameSecret(strings.TrimSuffix(r.URL.Path, "/"), g.path):
			http.NotFound(w, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// sameOrigin is true of programs, which send no Origin, and false of every web page, since this server serves none.
func sameOrigin(r *http.Request) bool {
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host) {
			return false
		}
	}
	return true
}

// sameSecret compares hashes, so that the time taken does not tell even the length.
func sameSecret(given, wanted string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(wanted))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}
