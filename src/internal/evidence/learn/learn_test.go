package learn_test

import (
	"os"
	"path/filepath"
	"testing"

	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/project/workspace/workspacetest"
)

const oneTurn = `{"type":"user","uuid":"u1","sessionId":"s1","message":{"content":"Fix the total. Remember: prices are in cents"}}
{"type":"assistant","uuid":"u2","sessionId":"s1","message":{"content":[{"type":"text","text":"The total rounds now."}]}}
`

func TestATurnIsLearnedOnceFromAnyNumberOfFiles(t *testing.T) {
	env := workspacetest.Env(t)
	w := workspacetest.Open(t, env, "shop")
	for _, c := range []struct {
		file  string
		added int // the statement, the episode and the session's summary
	}{{"first.jsonl", 3}, {"first.jsonl", 0}, {"copy.jsonl", 0}} {
		path := filepath.Join(env.Home, c.file)
		if err := os.WriteFile(path, []byte(oneTurn), 0o600); err != nil {
			t.Fatal(err)
		}
		plan, err := learn.Plan(w, []string{path}, true)
		if err != nil {
			t.Fatal(err)
		}
		results, err := learn.Import(w, plan, nil)
		if err != nil || results[0].Added != c.added || results[0].Updated != 0 {
			t.Errorf("%s came to %+v (%v)", c.file, results, err)
		}
	}
}
