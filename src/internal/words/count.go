package words

import (
	"strconv"
	"strings"
)

// Count words a number of things: "1 memory", "2 memories".
func Count(n int, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "ry"); ok && n != 1 {
		noun = stem + "ries"
	} else if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
