package shell

import "testing"

func TestSignature(t *testing.T) {
	for want, outputs := range map[string][]string{
		"":                          {"", "Exit code 1", exit1 + "FAIL\nexit status 1", "all is well", "make: *** [Makefile:2: test] Error 1", "warning: cannot do it"},
		"undefined: x":              {exit1 + goBroken + "FAIL", "\x1b[1m./b/c.go:90:12: undefined: x\x1b[0m\r\n"},
		"pytest: command not found": {"Exit code 127\n/bin/bash: line 1: pytest: command not found", "bash: line 20: pytest: command not found", "(eval):1: command not found: pytest"},
		"ModuleNotFoundError: No module named 'yaml'": {
			"Traceback (most recent call last):\n  File \"/a/b.py\", line 3, in <module>\n    import yaml\nModuleNotFoundError: No module named 'yaml'",
			"ERROR collecting a.py\nE   ModuleNotFoundError: No module named 'yaml'\n=== 1 error in 0.2s ===",
		},
		"ValueError: b":                                         {"KeyError: 'a'\n\nDuring handling of the above exception, another exception occurred:\n\nValueError: b"},
		"dial tcp connect: connection refused":                  {"2026/01/02 10:00:01 dial tcp 127.0.0.1:5432: connect: connection refused", "2026-03-04T05:06:07Z dial tcp 10.0.0.2:81: connect: connection refused"},
		"fatal: bad object":                                     {"fatal: bad object 1a2b3c4d", "fatal: bad object e53647ba1f1e5203bedff558b482f178db045555"},
		"panic: bad pointer after":                              {"panic: bad pointer 0xc000123 after 1.5s", "panic: bad pointer 0xff after 20ms"},
		"error TS2304: Cannot find name 'x'.":                   {"src/a.ts(1,2): error TS2304: Cannot find name 'x'.", `C:\b\c.ts:30:4 - error TS2304: Cannot find name 'x'.`},
		"--- FAIL: TestA":                                       {"--- FAIL: TestA (0.00s)\nFAIL", "--- FAIL: TestA (1.20s)"},
		"Error: Cannot find module 'lodash.get'":                {"    throw err;\nError: Cannot find module 'lodash.get'\n    at a (/b.js:1:2)"},
		"Error: Cannot find module '@scope/pkg'":                {"Error: Cannot find module '@scope/pkg'"},
		"no required module provides package x.test/a/yaml.v3;": {"a.go:3:2: no required module provides package x.test/a/yaml.v3;"},
		"curl: The requested URL returned error: 404":           {"curl: (22) The requested URL returned error: 404"},
	} {
		for _, output := range outputs {
			if got, line := Signature(output); got != want || (line == "") != (want == "") {
				t.Errorf("%q: got %q from %q, want %q", output, got, line, want)
			}
		}
	}
}
