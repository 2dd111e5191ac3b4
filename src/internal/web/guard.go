package web

import (
	"crypto/subtle"
	"net/http"
	"strings"
)

// policy allows nothing but the viewer's own files. The hashes are those of the
// style elements that the graph library adds: empty, and then with each text.
const policy = "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self'; " +
	"style-src 'self' 'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=' " +
	"'sha256-jtRRMYY2VbEXuBKbHvqM1/fPT8vazFrEooXdvwUK4y8=' 'sha256-9xjtvxMT1ApHlgn9ohbh2FNfvK5Tqtzy94BjfXBeMSY='; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types default"

// guard lets through only what the person who started the viewer asked for.
func (v *Viewer) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cache-Control", "no-store")

		api := strings.HasPrefix(r.URL.Path, "/api/")
		switch {
		case !v.ownHost(r.Host):
			fail(w, problem{http.StatusForbidden, "host", "the viewer answers only at " + v.origin()})
		case foreign(r, api):
			fail(w, problem{http.StatusForbidden, "origin", "the viewer answers only its own pages"})
		case v.hasToken(r):
			if !api {
				http.SetCookie(w, &http.Cookie{Name: v.cookie(), Value: v.pass, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
			}
			next.ServeHTTP(w, r)
		case api:
			const message = "this needs the token of the running viewer; open the address that `carryover web` printed"
			fail(w, problem{http.StatusUnauthorized, "token", message})
		case same(r.URL.Query().Get("ticket"), v.ticket) && !v.ticketSpent.Swap(true):
			http.Redirect(w, r, v.URL(), http.StatusSeeOther)
		case v.hasPass(r) || onLockedPage(r.URL.Path):
			next.ServeHTTP(w, r)
		default:
			serveLocked(w)
		}
	})
}

// ownHost turns away a site whose name was made to resolve to loopback.
func (v *Viewer) ownHost(host string) bool {
	name, port, given := strings.Cut(host, ":")
	return (name == loopback || name == "localhost") && (port == v.port || !given && v.port == "80")
}

// foreign reports whether a browser sent the request for another origin's page.
// A link from elsewhere may lead to a page, but never to the API.
func foreign(r *http.Request, api bool) bool {
	origin := r.Header.Get("Origin")
	if origin != "" && origin != "http://"+r.Host {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return api && (site == "cross-site" || site == "same-site")
}

func (v *Viewer) hasToken(r *http.Request) bool {
	return same(r.Header.Get("Authorization"), "Bearer "+v.token) || same(r.URL.Query().Get("token"), v.token)
}

// cookie has the port in its name, so that two viewers can run side by side.
func (v *Viewer) cookie() string { return "carryover-" + v.port }

func (v *Viewer) hasPass(r *http.Request) bool {
	cookie, err := r.Cookie(v.cookie())
	return err == nil && same(cookie.Value, v.pass)
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}
