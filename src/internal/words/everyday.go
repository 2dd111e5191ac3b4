package words

import "strings"

// everyday holds the terms of words that fill any conversation about any code.
// They are searched for like others, but sharing one with a prompt does not
// show that a memory is about the same thing.
const everyday = " abl actual add ahead allow alreadi alway anoth anyth anyway appli approach around ask avail back bad base best better big bit break bug " +
	"call care case caus chang check claud clean clear code come complet continu correct creat current detail differ doe done down els end enough error even ever everi everyth " +
	"exact exampl exist expect explain fail far feel few file find fine first fix follow full function get give go good great guess handl happen hard help hey hmm idea " +
	"implement improv includ instead issu keep kind know last later leav less like line littl long look lot main make mani may mayb mean more most move much must " +
	"name need never new next nice noth ok okay old onc one onli open other out over own part place point possibl probabl problem project proper put quick quit " +
	"rather read readi real realli reason remov repo result right run same say see seem set show similar simpl sinc small someth start still stop stuff suggest support sure " +
	"take tell test thank thing think though through time tri two under understand until up updat use via wait want way well whether without wonder work write wrong yeah yes yet "

// Everyday reports whether a term is too common to tell one subject from another.
func Everyday(term string) bool {
	return len(term) < 2 || len(term) == 2 && strings.Trim(term, "0123456789") == "" || strings.Contains(everyday, " "+term+" ")
}
