package known_test

import (
	"testing"

	"carryover/src/internal/agent/known"
)

func TestEachAdapterIsFoundByItsName(t *testing.T) {
	for _, adapter := range known.All() {
		found, _ := known.Parse(adapter.Name())
		if found != adapter {
			t.Errorf("%s finds %v", adapter.Name(), found)
		}
	}
	_, err := known.Parse("clippy")
	if err == nil {
		t.Error("an unknown name finds an adapter")
	}
}
