package web

import (
	"cmp"
	"embed"
	"net/http"
	"path"
)

//go:embed assets
var assets embed.FS

func routePages(mux *http.ServeMux) {
	for _, view := range []string{"{$}", "playbook", "memories", "timeline", "next", "cost", "graph", "activity", "review"} {
		mux.HandleFunc("GET /"+view, func(w http.ResponseWriter, _ *http.Request) { serveAsset(w, http.StatusOK, "index.html") })
	}
	mux.HandleFunc("GET /assets/{file...}", func(w http.ResponseWriter, r *http.Request) {
		serveAsset(w, http.StatusOK, r.PathValue("file"))
	})
}

// serveLocked tells a browser without the token how to get in.
func serveLocked(w http.ResponseWriter) { serveAsset(w, http.StatusUnauthorized, "locked.html") }

// onLockedPage reports whether the locked page needs this file.
func onLockedPage(file string) bool {
	return file == "/assets/css/base.css" || file == "/assets/icon.svg"
}

func serveAsset(w http.ResponseWriter, status int, name string) {
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		fail(w, problem{http.StatusNotFound, "not_found", "the viewer has no such file"})
		return
	}
	w.Header().Set("Content-Type", contentType(name))
	if name == "icon.svg" { // or it is fetched again at each change of address
		w.Header().Set("Cache-Control", "max-age=3600")
	}
	w.WriteHeader(status)
	_, _ = w.Write(content) // the browser has left
}

// contentType does not ask package mime, which believes the system's tables:
// some call JavaScript plain text, and a browser then refuses to run it.
func contentType(name string) string {
	types := map[string]string{".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
	return cmp.Or(types[path.Ext(name)], "text/plain") + "; charset=utf-8"
}
