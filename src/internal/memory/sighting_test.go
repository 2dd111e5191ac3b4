package memory

import (
	"fmt"
	"testing"
	"time"
)

func TestTheCountSurvivesFoldingAndUniting(t *testing.T) {
	var all []Sighting
	for i := range 10 {
		all = append(all, Sighting{Source: fmt.Sprint(i), SessionID: fmt.Sprint(i / 2), At: time.Unix(int64(i), 0)})
	}
	if count, sessions := CountSightings(UniteSightings(all, all[3:])); count != 10 || sessions != 5 {
		t.Errorf("united: %d times in %d sessions", count, sessions)
	}
	folded := FoldSightings(all, 3)
	for _, sightings := range [][]Sighting{folded, UniteSightings(folded, all[:5]), UniteSightings(all, folded)} {
		if count, _ := CountSightings(sightings); count != 10 || len(folded) != 3 {
			t.Errorf("%+v counts %d", sightings, count)
		}
	}
}
