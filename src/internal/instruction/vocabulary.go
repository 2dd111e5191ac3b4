package instruction

import "strings"

// The lists are strings, which cost nothing at start-up. Each word has a space on both sides.
const (
	// verbs can open a request.
	verbs = " add address adjust amend answer apply ask assign attach avoid base be branch break bring build bump call change " +
		"check choose clean close comment commit compare confirm consider continue convert copy cover create cut debug default " +
		"define delete deploy describe discuss do document draft drop edit ensure explain extract favor favour fetch file find " +
		"finish fix fmt follow force force-push format generate get give go group handle hardcode implement import include indent " +
		"install investigate invoke keep label launch leave limit link lint list log look make mark mention merge mock modify move " +
		"name open pass pin plan post prefer prefix print publish pull push put raise read rebase rebuild refactor reference " +
		"regenerate release rely remove rename replace reply report request rerun resolve respond restart return reuse review " +
		"rewrite run save say send set ship show sign skip sort spell split squash squash-merge stage start stay stick store submit " +
		"summarise summarize switch tag take talk target tell test touch track treat try update use validate verify wait want work " +
		"wrap write "

	// taskVerbs ask for this session's work, however often they are typed.
	taskVerbs = " address build change check continue create debug delete do explain find finish fix get give go implement " +
		"investigate list look make move open read refactor remove rename resolve review show start take tell try want work "

	// mannerVerbs are followed by how something is to be done.
	mannerVerbs = " avoid be default favor favour follow include indent keep prefer prefix reference reuse sign spell stay stick use "

	// makingVerbs bring a branch, a PR or an issue into being.
	makingVerbs = " add create cut do draft file get launch log make name open put raise send start submit write "

	// choreVerbs finish a piece of work in a way that not everybody would.
	choreVerbs = " assign label link request sign squash squash-merge tag "

	// smallTalk can stand before a request.
	smallTalk = " actually again ah alright also and anyway awesome btw but cool fine finally first good great hey hm hmm instead " +
		"just maybe next nice no nope note now oh ok okay perfect please pls plus q right so sorry sure thanks then ugh wait well " +
		"yea yeah yep yes yup "

	// filler says nothing about how, wherever it stands.
	filler = " actually basically currently definitely explicitly finally hopefully ideally likely obviously possibly probably " +
		"properly quickly really simply usually correctly already apply reply only early maybe pls thanks thx cheers ever always " +
		"never bother forget worry anymore case everything anything something lol etc great nice please one ones few couple various "

	// workflowWords come with a step of work, and name no subject.
	workflowWords = " address branch changes ci comment comments description failing fails failure failures green latest local " +
		"main master message messages origin pass passes passing pull remote rest stage staged together upstream unit "

	// pointers mean nothing without the screen, or hold only for the moment.
	pointers = " this that these those it them here there now yet today thing one ones above below former latter previous prior " +
		"both same again "

	// definite opens the name of one particular thing.
	definite = " the this that these those my our your his her their its "
)

// requestLeads open a request; a longer one stands before any that it starts with.
var requestLeads = [...]string{
	"i'd like you to", "i'd like us to", "i'd like to see", "i'd like to", "i would like you to", "i would like to", "i want you to",
	"i need you to", "i want to", "i'd rather you", "i'd rather", "i told you to", "i told you", "i said", "can you", "could you",
	"would you", "will you", "can we", "could we", "let's", "lets", "let us", "we should be", "we should", "you should", "we must",
	"you must", "we need to", "you need to", "we have to", "you have to", "go ahead and", "try to",
}

// insistentLeads open a request that is all about how, and stay in its text.
var insistentLeads = [...]string{
	"make sure to", "make sure you", "make sure that", "make sure we", "make sure", "be sure to", "remember to", "don't forget to",
	"do not forget to", "we always", "i always", "always", "only", "i prefer", "i'd prefer", "we prefer", "i like",
}

// negations open a request not to do something.
var negations = [...]string{
	"don't ever", "do not ever", "never ever", "we never", "we don't", "we do not", "i don't want", "i don't like", "no need to",
	"no more", "you shouldn't", "we shouldn't", "don't", "dont", "do not", "never", "not to", "not", "stop", "no",
}

// lastingPhrases say that a request holds from now on.
var lastingPhrases = [...]string{
	"from now on", "in future", "in the future", "next time", "as a rule", "at all times", "every time you", "each time you",
	"any time you", "whenever you", "whenever we", "whenever i", "whenever possible", "wherever possible", "where possible",
	"wherever we", "wherever you", "how many times", "i told you", "i keep telling",
}

// scopes say that a manner holds for the whole project.
var scopes = [...]string{"in this repo", "in this repository", "in this project", "in this codebase"}

// complaints say that Claude has done something wrong more than once, or against the project's ways.
var complaints = [...]string{
	"you keep", "you always", "you never", "you did it again", "how many times", "i told you", "i've told you", "i already told",
	"i keep telling", "as i said", "like i said", "not how we", "not the way we", "we never", "we always", "every time you",
	"our convention", "again you",
}

// pastPhrases ask about earlier work.
var pastPhrases = [...]string{
	"why did we", "what did we", "how did we", "where did we", "when did we", "didn't we", "we decided", "we discussed", "we tried",
	"we were working", "last time", "last session", "last week", "yesterday", "the other day", "previous session", "earlier session",
	"remind me", "left off", "why do we", "happened again",
}

// fleetingPhrases say that it does not.
var fleetingPhrases = [...]string{"for now", "this time", "right now", "today", "yet", "for the moment", "this once", "never mind",
	"in this case"}

func in(list, word string) bool {
	if word == "" {
		return false
	}
	for {
		at := strings.Index(list, word)
		if at < 0 {
			return false
		}
		end := at + len(word)
		if at > 0 && list[at-1] == ' ' && end < len(list) && list[end] == ' ' {
			return true
		}
		list = list[at+1:]
	}
}
