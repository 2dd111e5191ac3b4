package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/project/config"
	"carryover/src/internal/search/bert"
)

// A Builtin is an embedding model that runs inside carryover, from files in the data folder.
type Builtin struct {
	// Model is its name in the settings, and Repository its name at Hugging Face.
	Model, Repository string
	// Dir is where its files are kept.
	Dir string

	revision string
	weights  modelFile
}

type modelFile struct {
	name   string
	size   int64
	sha256 string
}

// builtins are the models that can be chosen. The first is the default.
var builtins = [...]Builtin{
	{
		Model: "e5-small-v2", Repository: "intfloat/e5-small-v2", revision: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
		weights: modelFile{bert.WeightsFile, 133_466_304, "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1"},
	},
	{
		Model: "all-MiniLM-L6-v2", Repository: "sentence-transformers/all-MiniLM-L6-v2",
		revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		weights:  modelFile{bert.WeightsFile, 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
	},
}

// vocabulary is that of all of them.
var vocabulary = modelFile{bert.VocabularyFile, 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"}

// ChooseBuiltin returns the model of that name, or the default for none. It reads no file.
func ChooseBuiltin(env config.Env, name string) (*Builtin, error) {
	var names []string
	for _, b := range builtins {
		if name == "" || strings.EqualFold(name, b.Model) {
			b.Dir = filepath.Join(env.DataDir(), "carryover-models", b.Model)
			return &b, nil
		}
		names = append(names, b.Model)
	}
	return nil, &Error{Cause: fmt.Sprintf("no built-in model is called %q", name), Next: "choose " + strings.Join(names, " or ")}
}

// Name is the provider and its model.
func (b *Builtin) Name() string { return "builtin/" + b.Model }

// Size is that of its files, in bytes.
func (b *Builtin) Size() int64 { return b.weights.size + vocabulary.size }

// IsLocal is always true.
func (b *Builtin) IsLocal() bool { return true }

func (b *Builtin) files() []modelFile { return []modelFile{vocabulary, b.weights} }

func (b *Builtin) path(f modelFile) string { return filepath.Join(b.Dir, f.name) }

// Check says which of the model's files is missing, cut or wrong.
func (b *Builtin) Check() error {
	for _, f := range b.files() {
		if err := f.check(b.path(f)); err != nil {
			return &Error{Cause: fmt.Sprintf("the model file %s %v", b.path(f), err), Next: "run `carryover embeddings on` to fetch it"}
		}
	}
	return nil
}

// verifiedAt is the modification time, in Unix seconds, that a file is given once its checksum is found right.
// Any write changes it, and until then no search has to read the whole file.
const verifiedAt = 1_600_000_000

func (f modelFile) check(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("is missing")
	case err != nil:
		return fmt.Errorf("cannot be read: %w", err)
	case info.Size() != f.size:
		return fmt.Errorf("has %d bytes, not %d", info.Size(), f.size)
	case info.ModTime().Equal(time.Unix(verifiedAt, 0)):
		return nil
	}
	hash := sha256.New()
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(hash, file)
	}
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	if hex.EncodeToString(hash.Sum(nil)) != f.sha256 {
		return errors.New("does not have the SHA-256 " + f.sha256)
	}
	_ = os.Chtimes(path, time.Time{}, time.Unix(verifiedAt, 0)) // without the mark it is only verified again
	return nil
}

func (b *Builtin) vectors(ctx context.Context, texts []string) ([][]float32, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	encoder, err := bert.Open(b.path(b.weights), b.path(vocabulary))
	if err != nil {
		return nil, &Error{Cause: "the built-in model cannot be loaded: " + err.Error()}
	}
	defer encoder.Close()
	// Up to two texts are a search's query and its empty one, which somebody waits for.
	// More are the worker's batch, which leaves most cores to the user.
	const together = 2
	encoder.Threads = min(runtime.NumCPU(), 4)
	if len(texts) > together {
		encoder.Threads = cmp.Or(min(runtime.NumCPU()/4, 4), 1)
	}
	var vectors [][]float32
	for few := range slices.Chunk(texts, together) {
		if ctx.Err() != nil {
			return nil, &Error{Cause: "the built-in model was stopped", Retry: true}
		}
		vectors = append(vectors, encoder.Embed(few...)...)
	}
	return vectors, nil
}
