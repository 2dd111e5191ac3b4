//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs the sessions at a terminal in testdata/script. Only
// carryover is on their PATH; HOME is $WORK/home.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("PATH", filepath.Dir(binary))
			env.Setenv("TZ", "UTC")
			return os.MkdirAll(home, 0o700)
		},
	})
}
