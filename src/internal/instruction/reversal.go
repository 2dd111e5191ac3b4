package instruction

import (
	"slices"
	"strings"

	"carryover/src/internal/words"
)

// rivals lists things of which a project usually has one for a purpose.
var rivals = [...]string{
	" postgres postgresql sqlite mysql mariadb mongodb mongo dynamodb cockroachdb duckdb oracle ",
	" redis memcached valkey ", " kafka rabbitmq sqs nats ", " rest graphql grpc trpc ",
	" npm pnpm yarn bun ", " pip poetry uv pipenv conda pdm ", " maven gradle ",
	" jest vitest mocha jasmine ", " pytest unittest ", " playwright cypress selenium ", " rspec minitest ",
	" react vue svelte angular solid ", " django flask fastapi ", " express fastify hono koa ", " webpack vite esbuild rollup parcel ",
	" prisma drizzle typeorm sequelize ", " prettier biome ", " tailwind bootstrap ", " docker podman ", " terraform pulumi ",
	" aws gcp azure ", " jira linear asana ", " json yaml toml xml ", " tabs spaces ", " british american ",
	" camelcase snake_case kebab-case ",
}

// claim is a statement taken apart.
type claim struct {
	// terms are its content words in order, without those that it turns down.
	terms []string
	// chosen are the terms after "use", "with" or "is": what it settles on.
	chosen []string
	// rejected are the terms after "instead of" or "not".
	rejected []string
	// against marks a prohibition, and changes a statement that says "instead".
	against, changes bool
	// families are the rows of rivals that its chosen terms are in.
	families []int
}

func readClaim(text string) claim {
	const (
		choosers = " use uses using used with is are be on in to via as prefer "
		padding  = " always ever never actually decided instead rather longer anymore go going switch stick we'll let's don't must " +
			"only stop avoid "
	)
	var c claim
	all := split(text)
	choosing, rejecting := false, false
	for i, w := range all {
		contrast := opensWith(all[i:], "instead of", "rather than", "switch from", "switched from", "move from", "moved from") > 0
		negation := in(" not never don't doesn't isn't no stop avoid shouldn't mustn't can't cannot ", w.plain) && !w.endsPhrase()
		c.changes = c.changes || contrast || in(" instead switch switched anymore ", w.plain)
		switch {
		case contrast || negation && len(c.chosen) > 0:
			rejecting = true
		case negation:
			c.against = true
		case in(choosers, w.plain):
			choosing = true
			rejecting = rejecting && w.plain != "to"
		case in(" for because when since ", w.plain):
			choosing, rejecting = false, false
		case w.plain == "" || words.Stop(w.plain) || in(padding, w.plain) || in(smallTalk, w.plain):
		case rejecting:
			c.rejected = append(c.rejected, term(w.plain))
		default:
			c.add(w.plain, choosing)
		}
	}
	return c
}

func (c *claim) add(plain string, chosen bool) {
	c.terms = append(c.terms, term(plain))
	if !chosen {
		return
	}
	c.chosen = append(c.chosen, term(plain))
	family := slices.IndexFunc(rivals[:], func(row string) bool { return in(row, plain) })
	if family >= 0 {
		c.families = append(c.families, family)
	}
}

// Reverses reports whether a newer statement cannot hold together with an older one.
func Reverses(newer, older string) bool {
	if len(newer) > longLine || len(older) > longLine {
		return false
	}
	now, was := readClaim(newer), readClaim(older)
	added, dropped := without(now.terms, was.terms), without(was.terms, now.terms)
	shared := len(now.terms) - len(added)
	switch {
	case now.against != was.against:
		// "never squash commits" after "always squash commits". A narrower one is an exception.
		return shared > 0 && len(added) == 0 && (len(dropped) == 0 || now.against && now.changes)
	case now.against:
		return false // prohibitions add up
	case len(now.rejected) > 0 && len(without(now.rejected, was.terms)) == 0:
		return samePurpose(now, was)
	case len(added) == 0 || len(dropped) == 0:
		return false
	case shareFamily(now, was) && len(without(now.chosen, was.chosen)) > 0 && len(without(was.chosen, now.chosen)) > 0:
		return samePurpose(now, was)
	}
	// The same words but for the one value that is chosen: "the port is 8080", "the port is 9090".
	oneValue := len(added) == 1 && len(dropped) == 1 && slices.Contains(now.chosen, added[0]) && slices.Contains(was.chosen, dropped[0])
	return oneValue && (shared > 0 && (now.changes || isValue(added[0], newer) && isValue(dropped[0], older)))
}

// isValue reports whether a term is a number, an address or a name, of which a thing has one.
func isValue(value, text string) bool {
	return slices.ContainsFunc(split(text), func(w word) bool {
		return term(w.plain) == value && (w.isCode() || w.typed != strings.ToLower(w.typed) || words.Distinctive(value))
	})
}

// Replaces reports whether a statement chooses something "instead", without saying of what.
// It then answers the latest choice before it, if that is of the same sort.
func Replaces(newer, latest string) bool {
	now, was := readClaim(newer), readClaim(latest)
	bare := now.changes && !now.against && len(now.rejected) == 0 && len(now.chosen) > 0
	unknown := len(now.families) == 0 && len(was.families) == 0
	return bare && unknown && !was.against && len(was.chosen) > 0 && len(without(now.chosen, was.chosen)) > 0 && samePurpose(now, was)
}

func shareFamily(a, b claim) bool {
	return slices.ContainsFunc(a.families, func(family int) bool { return slices.Contains(b.families, family) })
}

// samePurpose reports whether two choices may be for the same thing: "for the
// queue" and "for the tests" are not.
func samePurpose(now, was claim) bool {
	nowFor := purpose(now)
	wasFor := without(purpose(was), now.rejected)
	if len(nowFor) == 0 || len(wasFor) == 0 {
		return len(nowFor) == 0 && (now.changes || len(now.rejected) > 0 || len(wasFor) == 0) || now.changes
	}
	return len(without(nowFor, wasFor)) == 0 || len(without(wasFor, nowFor)) == 0
}

// purpose is all of a claim but the first thing that it chooses.
func purpose(c claim) []string {
	for _, term := range c.chosen {
		if slices.ContainsFunc(rivals[:], func(row string) bool { return strings.Contains(row, " "+term) }) {
			return without(c.terms, []string{term})
		}
	}
	return without(c.terms, c.chosen[:min(len(c.chosen), 1)])
}

func without(terms, others []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(others, term) })
}

// Rivals lists the well-known alternatives to the tools that a text chooses.
func Rivals(text string) []string {
	var names []string
	for _, family := range readClaim(text).families {
		names = append(names, strings.Fields(rivals[family])...)
	}
	return names
}

// NamesRival reports whether a text names a well-known tool that has alternatives.
func NamesRival(text string) bool {
	return slices.ContainsFunc(split(text), func(w word) bool {
		return slices.ContainsFunc(rivals[:], func(row string) bool { return in(row, w.plain) })
	})
}
