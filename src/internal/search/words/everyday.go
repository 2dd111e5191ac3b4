package words

import "strings"

// everyday holds the terms of words that fill any conversation about any code.
// They are searched for like others, but sharing one with a prompt does not
// show that a memory is about the same thing.
const everyday = " " +
	"abl actual add ahead allow alreadi alway anoth anyth anyway appli approach around ask avail back bad base best better big bit " +
	"break bug call care case caus chang check claud clean clear code come complet continu correct creat current detail differ doe " +
	"done down els end enough error even ever everi everyth exact exampl exist expect explain fail far feel few file find fine " +
	"first fix follow full function get give go good great guess handl happen hard help hey hmm hold hour idea implement improv " +
	"includ instead issu keep kind know last later leav less like line littl long look lot main make mani may mayb mean minut " +
	"moment more most move much must name need never new next nice noth ok okay old onc one onli open other out over own part " +
	"place point possibl probabl problem project proper put quick quit rather read readi real realli reason remov repo result " +
	"right run same say second see seem set show similar simpl sinc small someth sorri start still stop stuff suggest support sure " +
	"take tell test thank thing think though through time today tomorrow tri two under understand until up updat use via wait want " +
	"way well whether without wonder work write wrong yeah yes yesterday yet "

// ordinary holds the terms of words with many senses. Two of them say something
// about a subject, but one alone says little.
const ordinary = " " +
	"abov accept access account action activ address against agent answer app applic area argument array avoid basic begin behind " +
	"below between block bodi bottom box bring build button choos class click close column command comment common compar compon " +
	"condit config configur consid contain content context control convert copi core count cover custom cut data date day decid " +
	"default defin delet depend describ design develop direct directori disabl display document drop duplic earli easi edit empti " +
	"enabl enter entri event execut export extern extra fals fast featur field fill filter final finish flag flow folder forc form " +
	"format free front general generat global group guid half hand head header hide high hit home hook import index info inform " +
	"initi input insert insid instal interfac intern item job join key label larg latest layer level limit link list live load " +
	"local lock logic loop low manag manual map mark match max merg messag method min miss mode model modifi modul month multipl " +
	"near normal note number object option order origin output page paramet parent pass past path pattern peopl per person pick " +
	"plan play prefer prepar present prevent previous print process product prompt properti provid public pull push question rais " +
	"rang reach receiv record reduc refer regular relat renam repeat replac repli report request requir reset resolv resourc " +
	"respons rest return reus review root row rule safe save screen script search section select send separ server servic session " +
	"setup share short side sign singl site size skip slow sort sourc space special specif split stack stage standard state status " +
	"step store string structur style switch system tabl tag talk target task team templat term text three titl tool top total " +
	"track treat true turn type unit upper user usual valid valu variabl version view week whole window word wrap year "

// Everyday reports whether a term is too common to tell one subject from another.
func Everyday(term string) bool {
	smallNumber := len(term) == 2 && strings.Trim(term, "0123456789") == ""
	return len(term) < 2 || smallNumber || strings.Contains(everyday, " "+term+" ")
}

// Distinctive reports whether a term can name a subject by itself.
func Distinctive(term string) bool {
	return !Everyday(term) && !strings.Contains(ordinary, " "+term+" ")
}
