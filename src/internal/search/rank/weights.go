package rank

// purpose is what a score is for.
type purpose int

const (
	forSearch purpose = iota // someone asked, so relevance comes first
	forPrompt                // nobody asked, so what is at hand counts for more
	forPack                  // there is no query at all
	purposes
)

// signal is one thing that speaks for a memory. Its strength is usually from 0 to 1.
type signal int

const (
	namesDate signal = iota
	exactPhrase
	closeInMeaning
	aloneInMeaning
	namesFile
	namesLabel
	sameBranch
	amongLatest
	seenLately
	isClaim
	touchedFiles
	retells
	repeated
	manySessions
	fromUser
	signals
)

// effect is what a signal at full strength does to a score: times is the share by which it grows,
// base is added then and grows by the signals that follow, and plus is added after them all.
type effect struct{ times, base, plus float64 }

// weights is the one table by which everything is ranked. A signal with a why
// is named in the reason that a hit gives.
var weights = [signals]struct {
	why     string
	effects [purposes]effect
}{
	exactPhrase:    {"has the very phrase", [purposes]effect{forSearch: {times: 0.3}}},
	closeInMeaning: {"close in meaning", [purposes]effect{forSearch: {plus: 0.35}}},
	aloneInMeaning: {"", [purposes]effect{forSearch: {plus: 0.6}}},
	namesFile:      {"the prompt names its file", [purposes]effect{forPrompt: {plus: 0.5}}},
	namesDate:      {"from the date asked for", [purposes]effect{forSearch: {times: 1, base: 0.1}}},
	namesLabel:     {"opens with a name in the query", [purposes]effect{forSearch: {times: 0.5}}},
	sameBranch:     {"same branch", [purposes]effect{forSearch: {times: 0.12}, forPrompt: {plus: 0.15}}},
	amongLatest:    {"among the latest", [purposes]effect{forSearch: {times: 0.13}, forPrompt: {plus: 0.25}}},
	seenLately:     {"seen lately", [purposes]effect{forPack: {plus: 2}}},
	isClaim:        {"", [purposes]effect{forSearch: {times: 0.36}, forPrompt: {plus: 0.35}}},
	touchedFiles:   {"", [purposes]effect{forSearch: {times: 0.28}, forPrompt: {plus: 0.15}}},
	retells:        {"", [purposes]effect{forSearch: {times: -0.2}}},
	repeated:       {"said or proved more than once", [purposes]effect{forPack: {plus: 1}}},
	manySessions:   {"came up in several sessions", [purposes]effect{forPack: {plus: 1}}},
	fromUser:       {"you saved it", [purposes]effect{forPack: {plus: 2}}},
}

// The weights of a query's words, which make up its relevance before any signal.
const (
	// prefixCredit is what a word is worth to a memory that holds a longer one starting with it.
	prefixCredit = 0.5
	// dateWord is the weight left to the words of a date, which is matched against when a memory was made.
	dateWord = 0.3
	// everydayInSearch and everydayInPrompt are the weight left to words that fill any conversation.
	everydayInSearch = 0.7
	everydayInPrompt = 0.25
	// sessionCredit is the weight of a turn's whole session beside the turn's own words.
	sessionCredit = 0.5
	// inBestPassage is the least that a word is worth to a turn whose best passage has it.
	inBestPassage = 0.6
	// longTurn is the number of passages at which a turn needs a word twice for half its credit, outside its best passage.
	longTurn = 10
	// lengthPenalty counts against a text for each mean length that it has beyond two.
	lengthPenalty = 0.15
	// meaningAfter and meaningBefore are the shares of a turn's closeness in meaning that go to the turns beside it.
	meaningAfter  = 0.4
	meaningBefore = 0.2
)

// A turn that follows a match often answers it; one that precedes it, less so.
var (
	creditAfter  = [...]float64{0.6, 0.35}
	creditBefore = [...]float64{0.3, 0.15}
)
