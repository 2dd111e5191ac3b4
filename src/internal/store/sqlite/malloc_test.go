package sqlite

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/sync/errgroup"
)

func TestConnectionsAtOnceKeepTextsOfEverySize(t *testing.T) {
	schema := fstest.MapFS{"001_texts.sql": {Data: []byte("CREATE TABLE texts (text TEXT)")}}
	var connections errgroup.Group
	for _, letter := range []string{"a", "b", "c", "d"} {
		connections.Go(func() error {
			db, err := OpenTemporary(Options{Migrations: schema})
			if err != nil {
				return err
			}
			defer db.Close()
			var want strings.Builder
			for size := 1; size < 200_000; size += 1 + size/4 {
				text := strings.Repeat(letter, size) + "."
				want.WriteString(text)
				if err := db.Run("INSERT INTO texts VALUES (?)", text); err != nil {
					return err
				}
				var got string
				if _, err := db.Get("SELECT group_concat(text, '') FROM texts", nil, &got); err != nil {
					return err
				}
				if got != want.String() {
					return fmt.Errorf("the texts of %q differ once one of %d bytes is added", letter, size)
				}
			}
			return nil
		})
	}
	if err := connections.Wait(); err != nil {
		t.Fatal(err)
	}
}
