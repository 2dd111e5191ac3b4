package web

import (
	"os/exec"
	"runtime"
)

// OpenBrowser shows the viewer in the program that BROWSER names, or else in
// the desktop's browser. It may not return until that browser is closed.
func (v *Viewer) OpenBrowser() error {
	address := v.origin() + "/?ticket=" + v.ticket
	var cmd *exec.Cmd
	browser := v.env.Getenv("BROWSER")
	switch {
	case browser != "":
		cmd = exec.Command(browser, address)
	case runtime.GOOS == "darwin":
		cmd = exec.Command("open", address)
	case runtime.GOOS == "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	default:
		cmd = exec.Command("xdg-open", address)
	}
	// Or the Ctrl-C that ends the viewer would close the browser too.
	cmd.SysProcAttr = ownGroup()
	return cmd.Run()
}
