package agent

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Opening has the first keys of the object that a file opens with, and the values of those that are texts.
type Opening map[string]string

// Has reports whether all the keys are there.
func (o Opening) Has(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool {
		_, found := o[key]
		return !found
	})
}

// OpeningOf reads a file's opening. One that cannot be read has none.
func OpeningOf(path string) Opening {
	file, err := openContent(path, true)
	if err != nil {
		return nil
	}
	defer file.Close()
	return ReadOpening(file)
}

// ReadOpening reads keys until it has a record's type, or meets the messages of a whole session.
func ReadOpening(in io.Reader) Opening {
	buffered := bufio.NewReader(io.LimitReader(in, openingSize))
	mark, _ := buffered.Peek(len(ByteOrderMark)) // a shorter file has none
	if string(mark) == ByteOrderMark {
		_, _ = buffered.Discard(len(mark))
	}
	decoder := json.NewDecoder(buffered)
	token, _ := decoder.Token()
	if token != json.Delim('{') {
		return nil
	}
	opening := Opening{}
	for !opening.Has("type") {
		token, _ := decoder.Token()
		key, isKey := token.(string)
		if !isKey {
			break
		}
		opening[key] = ""
		var value json.RawMessage
		if key == "messages" || decoder.Decode(&value) != nil {
			break
		}
		if value[0] == '"' {
			opening[key] = string(bytes.Trim(value, `"`))
		}
	}
	return opening
}

// FilesIn lists the files at or below a folder that have one of the extensions, a compressed one by its earlier name.
// It goes on past what cannot be read, and returns the first such error.
func FilesIn(dir string, extensions ...string) (paths []string, unread error) {
	// The slash makes the walk follow dir itself if it is a link.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		path = strings.TrimSuffix(path, Compressed)
		if err == nil && !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
			paths = append(paths, path)
		}
		unread = cmp.Or(unread, err)
		return nil
	})
	return slices.Compact(paths), unread // one that is being compressed is there twice
}

// JSONLIn lists the .jsonl files at or below a folder, as far as it can be read.
func JSONLIn(dir string) []string {
	paths, _ := FilesIn(dir, ".jsonl")
	return paths
}

// StartedIn keeps the transcripts whose folder, as dirOf tells it, is one of dirs or below one. With nil it keeps all.
func StartedIn(dirs, paths []string, dirOf func(path string) string) []string {
	if dirs == nil {
		return paths
	}
	const separator = string(filepath.Separator)
	return slices.DeleteFunc(paths, func(path string) bool {
		started := dirOf(path) + separator
		return !slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(started, dir+separator) })
	})
}

// LastLine finds the last line that has all the texts, within the last few megabytes of a file, or returns nil.
func LastLine(path string, first string, others ...string) []byte {
	const nearby, furthest = 64 << 10, 4 << 20
	file, err := openContent(path, false)
	if err != nil {
		return nil
	}
	defer file.Close()
	for _, reach := range []int64{nearby, furthest} {
		tail := make([]byte, min(reach, file.Size()))
		if _, err := file.ReadAt(tail, file.Size()-int64(len(tail))); err != nil {
			return nil
		}
		whole := reach >= file.Size()
		if !whole {
			_, tail, _ = bytes.Cut(tail, []byte("\n"))
		}
		for _, line := range slices.Backward(bytes.Split(tail, []byte("\n"))) {
			lacks := func(text string) bool { return !bytes.Contains(line, []byte(text)) }
			if !lacks(first) && !slices.ContainsFunc(others, lacks) {
				return line
			}
		}
		if whole {
			break
		}
	}
	return nil
}
