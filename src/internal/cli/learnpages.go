package cli

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/playbook"
	"carryover/src/internal/project/workspace"
)

// pageBytes is less than any client lets through of one tool's output. The least is Claude Code's 30,000 characters.
const pageBytes = 24_000

var errNoPage = errors.New("the request has changed, or has no such page: start again with page 1")

// printPage prints one page of the request that waits. The names of all pages but the first hold a
// checksum, so that no answer is made from the pages of two requests.
func (a *app) printPage(w *workspace.Workspace, keeper *playbook.Keeper, name string) error {
	request, err := keeper.Next()
	if err != nil {
		return err
	}
	if request == "" {
		a.printf("Nothing waits.\n")
		a.offerOlder(w)
		return nil
	}
	pages := paginate(request)
	names := []string{"1"}
	for len(names) < len(pages) {
		names = append(names, fmt.Sprintf("%d-%08x", len(names)+1, crc32.ChecksumIEEE([]byte(request))))
	}
	at := slices.Index(names, name)
	if at < 0 {
		return errNoPage
	}
	next := "That is the whole request: answer it."
	if at+1 < len(pages) {
		next = "Do not answer yet: the next page is " + names[at+1]
	}
	a.printf("%s\n[End of page %d of %d. %s]\n", pages[at], at+1, len(pages), next)
	return nil
}

// paginate cuts between lines, or between the characters of a line that is longer than a page.
func paginate(text string) (pages []string) {
	for len(text) > pageBytes {
		end := strings.LastIndexByte(text[:pageBytes], '\n') + 1
		if end == 0 {
			end = pageBytes
			for end > pageBytes-utf8.UTFMax && !utf8.RuneStart(text[end]) {
				end--
			}
		}
		pages = append(pages, text[:end])
		text = text[end:]
	}
	return append(pages, text)
}
