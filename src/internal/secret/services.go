package secret

import "strings"

// services give out credentials that have no shape of their own. A machine-made
// value is taken for one when it is assigned to a name that mentions the service.
const services = "adafruit adobe airtable algolia alibaba artifactory asana atlassian beamer bintray bitbucket bittrex cloudflare " +
	"codecov cohere coinbase confluence confluent contentful contribsys datadog discord droneci dropbox etsy facebook fastly " +
	"finicity finnhub flickr freshbooks gitlab_session gitter gocardless heroku hubspot intercom jfrog jira kraken kucoin " +
	"launchdarkly linear linkedin linked_in linked-in lob looker mailchimp mailgun mapbox mattermost meraki messagebird " +
	"message_bird message-bird netlify newrelic new_relic new-relic newyorktimes new-york-times nytimes okta plaid " +
	"privateai private_ai private-ai rapidapi sendbird sentry snyk sonar sourcegraph squarespace sumo telegr " +
	"travis twilio twitch twitter typeform xray yandex zendesk"

// serviceLook is how far before its sign a name may mention the service.
const serviceLook = 40

// afterServiceName finds the credential that is assigned to the name which ends at text[end].
func afterServiceName(text string, end int) span {
	near := within(text, end)
	sign := skip(near, end, quote|blank)
	size := separator(near[sign:])
	from := skip(near, sign+size, quote|blank)
	stop := skip(near, from, dotted|base64Sign)
	for at(near, stop) == '%' || at(near, stop) == ':' && is(at(near, stop+1), alnum) {
		stop = skip(near, stop+1, dotted|base64Sign)
	}
	if stop-from < shortestToken {
		return span{}
	}
	v := strings.TrimRight(near[from:stop], ".")
	if size == 0 || !machineMade(v) || !namesCredentialOfService(text[max(0, end-serviceLook):end]) {
		return span{}
	}
	if stop == len(near) {
		return span{from, skip(text, stop, dotted|base64Sign)}
	}
	return span{from, from + len(v)}
}

// machineMade is more lenient than generated: it allows digits alone, UUIDs and a readable prefix.
func machineMade(v string) bool {
	if len(v) >= 32 && (random(v) || strings.Contains(v, "+")) && !readable(v) && !isFileName(v) {
		return true
	}
	if len(v) < shortestToken || longestRun(v) < 8 || standsIn(v) || isPath(v) || strings.Count(v, ":") > 1 {
		return false
	}
	if isFileName(v) && longestRun(v) < 24 {
		return false
	}
	return random(v) || !readable(v) && (kinds(v)&digit != 0 || only(v, letter))
}

// namesCredentialOfService is true of OKTA_CLIENT_ID and "datadog", and false of "Sentry trace id".
func namesCredentialOfService(name string) bool {
	name = name[strings.LastIndexAny(name, "\n,;:=()")+1:]
	last := name[strings.LastIndexAny(name, " _-.")+1:]
	isCredential := containsFold(name, "client") || containsFold(name, "access") || containsFold(name, "api")
	if !isCredential && !hasSuffixFold(name, "gitlab_session") && (among(last, namingWords) || strings.HasSuffix(name, "Id")) {
		return false
	}
	for i := range len(name) {
		if !startsPart(name, i) {
			continue
		}
		for service := range strings.SplitSeq(services, " ") {
			if hasPrefixFold(name[i:], service) && (len(service) > 3 || !is(at(name, i+len(service)), lower)) {
				return true
			}
		}
	}
	return false
}

// startsPart reports whether a word, or a part of a name in camelCase, starts at name[i].
func startsPart(name string, i int) bool {
	before := at(name, i-1)
	return is(name[i], letter) && !is(before, letter) || is(name[i], upper) && is(before, lower)
}
