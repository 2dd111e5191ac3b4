package brief

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"carryover/src/internal/agent"
	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

const (
	// entriesPerMoment is the most that one prompt, file, command or error calls up.
	entriesPerMoment = 4
	// cuedWeighed bounds the candidates of one moment.
	cuedWeighed = 2000
	// phrasesWeighed bounds those of a prompt, nearly all of which fit.
	phrasesWeighed = 128
)

// fit says how well an entry fits a moment, which is 0 if it does not, and by which of its cues.
type fit struct {
	score float64
	cue   string
}

// fitOfFirst is a full fit by the first of the cues that fires, if any does.
func fitOfFirst(cues []string, fires func(cue string) bool) fit {
	at := slices.IndexFunc(cues, fires)
	if at < 0 {
		return fit{}
	}
	return fit{1, cues[at]}
}

// calledUp finds the entries that are filed under any of the keys or terms, and that fit the moment, the best fit first.
func (r *request) calledUp(why string, keys []store.Cue, terms []string, fitOf func(Hit) fit) ([]Hit, error) {
	hits, err := r.gather(func(st workspace.Store, found *rank.Numbers) {
		if len(keys) > 0 {
			found.Add(st.CuedByAny(keys, cuedWeighed))
		}
		if len(terms) > 0 {
			found.Add(st.CuedByTerms(terms, phrasesWeighed))
		}
	})
	var fitting []Hit
	for _, h := range hits {
		if !h.Entry() {
			continue
		}
		found := fitOf(h)
		h.Score, h.Cue = found.score, found.cue
		if h.Score == 0 {
			continue
		}
		if onTrial(h) {
			r.provenUseful = append(r.provenUseful, h.ID)
		}
		if !r.heardFirstHand(h) {
			fitting = append(fitting, h)
		}
	}
	slices.SortStableFunc(fitting, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Sessions, a.Sessions)) })
	return because(why, fitting), err
}

// byPrompt finds the entries whose words, files or errors a prompt has.
func (r *request) byPrompt(prompt rank.Prompt) ([]Hit, error) {
	wording := words.ReadWording(prompt.Text)
	r.wornPhrases = map[string]bool{}
	var keys []store.Cue
	distinct := slices.Compact(slices.Sorted(slices.Values(wording)))
	files := prompt.Files[:min(len(prompt.Files), filesOfPrompt)]
	for _, file := range files {
		keys = append(keys, store.FileCue(file), store.FileCue(path.Base(file)))
	}
	prose := words.ReadWording(withoutPaths(prompt.Text))
	needed := evidenceNeeded(prompt.Text)
	lower := flattened(prompt.Text)
	return r.calledUp("the prompt has its cue", keys, distinct, func(h Hit) fit {
		// A wish may hang on an everyday word, such as "commit", in a prompt that says little else.
		briefRequest := h.Kind == memory.Preference && chars(prompt.Text) <= briefPrompt
		evidence := wordFit(prose, wording, h.Cues.Words, func(terms []string) bool { return !briefRequest && r.worn(terms) })
		evidence.score += 2 * errorFit(h, lower).score
		for _, file := range files {
			evidence.score += math.Floor(fileFit(h, file).score) // a folder or a pattern waits until the file is opened
		}
		if evidence.score < needed {
			return fit{}
		}
		return evidence
	})
}

// briefPrompt is the length, in characters, of a prompt that makes one request.
const briefPrompt = 150

// worn reports whether some terms come up together so often in this project that they say little by themselves.
func (r *request) worn(terms []string) bool {
	const leastUses, share = 12, 25
	st := r.w.Own.Store
	if st == nil {
		return false
	}
	phrase := strings.Join(terms, " ")
	worn, counted := r.wornPhrases[phrase]
	if counted {
		return worn
	}
	memories, _ := st.Span() // what cannot be counted is taken to be rare
	often := int(min(max(leastUses, memories/share), 128))
	holders, _ := st.Holding(often, terms...)
	r.wornPhrases[phrase] = len(holders) == often
	return r.wornPhrases[phrase]
}

// filesOfPrompt is how many of the files that a prompt names count as cues.
const filesOfPrompt = 3

// evidenceNeeded grows with a prompt's length: a long one has some cue of nearly every entry.
func evidenceNeeded(prompt string) float64 {
	const short, long = 400, 1500
	switch length := chars(prompt); {
	case length > long:
		return 3
	case length > short:
		return 2
	}
	return 1
}

// withoutPaths is a prompt's prose. The parts of a path are no words of the request.
func withoutPaths(prompt string) string {
	var pairs []string
	for _, named := range words.Paths(prompt) {
		if strings.Count(named, "/") > 1 || strings.HasPrefix(named, ".") || words.SourceFile(named) {
			pairs = append(pairs, named, " ")
		}
	}
	return strings.NewReplacer(pairs...).Replace(prompt)
}

// wordFit counts the distinct terms of the phrases that a prompt has: no more than two of any one, and half for one that is worn.
// Only a phrase that is written like a name is looked for in the prompt's paths too.
func wordFit(prose, whole words.Wording, phrases []string, worn func(terms []string) bool) (evidence fit) {
	var counted []string
	for _, phrase := range phrases {
		prompt := prose
		if strings.ContainsAny(phrase, "./_-") {
			prompt = whole
		}
		if !prompt.Has(words.ReadWording(phrase)) {
			continue
		}
		terms := words.Query(strings.ToLower(phrase))
		fresh := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(counted, term) })
		counted = append(counted, fresh...)
		score := float64(min(len(fresh), 2))
		if score > 0 && worn(terms) {
			score /= 2
		}
		evidence.score += score
		evidence.cue = cmp.Or(evidence.cue, phrase)
	}
	return evidence
}

// fileKeys name a file, its bare name, each folder above it, and the patterns.
func fileKeys(file string) []store.Cue {
	keys := []store.Cue{store.FileCue(file), store.FileCue(path.Base(file)), store.PatternCue()}
	for dir := path.Dir(file); dir != "." && dir != path.Dir(dir); dir = path.Dir(dir) {
		keys = append(keys, store.FileCue(dir))
	}
	return keys
}

// fileFit is 1 if an entry names the very file, and less if it names a folder or a pattern that has it.
func fileFit(h Hit, file string) (best fit) {
	for _, cue := range h.Files {
		named := strings.TrimSuffix(cue, "/")
		bare := path.Base(named) == named
		switch {
		case named == file, bare && named == path.Base(file):
			return fit{1, cue}
		case strings.HasPrefix(file, named+"/"), doublestar.MatchUnvalidated(named, file):
			best = fit{0.5, cue}
		case bare && doublestar.MatchUnvalidated(named, path.Base(file)):
			best = fit{0.5, cue}
		}
	}
	return best
}

// commandFit is 1 if a call runs one of an entry's commands. They are matched as a guard's are.
func commandFit(h Hit, call *agent.Call) fit {
	return fitOfFirst(h.Cues.Commands, func(cue string) bool { return guard.Guard{Command: cue}.MayMatch(call) })
}

// errorFit is 1 if an output, flattened, has one of an entry's errors.
func errorFit(h Hit, output string) fit {
	return fitOfFirst(h.Cues.Errors, func(cue string) bool { return strings.Contains(output, flattened(cue)) })
}

func flattened(text string) string { return strings.ToLower(memory.OneLine(text)) }
