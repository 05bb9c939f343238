package scrub

import (
	"slices"
	"strings"
)

// This file finds the credentials that a label gives away.

// label says how much a value must look like a credential to be taken for one.
type label struct {
	kind labelKind
	// shortest is the least length of a token.
	shortest int
	// eager labels also report the values that are only possible.
	eager bool
}

type labelKind int8

const (
	password labelKind = iota // any value, even a plain word in prose
	secret                    // any value that is assigned or quoted, and in prose one that is unlike a word
	token                     // only a value that looks random
	pin                       // only a few digits
	cursor                    // never: the value pages through a list
)

func labelClues() (all []clue) {
	add := func(l label, words ...string) {
		for _, word := range words {
			all = append(all, clue{word, func(f *finder, from, to int) { f.readLabelled(l, from, to) }})
		}
	}
	// Short words count only where they do not end a longer one, such as bypass or spin.
	addWhole := func(l label, words ...string) {
		for _, word := range words {
			all = append(all, clue{word, func(f *finder, from, to int) {
				if f.startsWord(from) && !hasSuffixIn(f.qualifier(from), []string{"boarding", "day", "season", "first", "second"}) {
					f.readLabelled(l, from, to)
				}
			}})
		}
	}
	add(label{kind: password, eager: true}, englishPasswords...)
	add(label{kind: password}, otherPasswords...)
	add(label{kind: secret, eager: true}, "secret")
	add(label{kind: secret}, "mnemonic phrase", "seed phrase", "recovery phrase")
	add(label{kind: token, shortest: shortToken}, otherTokens...)
	add(label{kind: cursor}, "cursor")
	addWhole(label{kind: token, shortest: 6}, "pass")
	addWhole(label{kind: token, shortest: longToken}, "auth")
	addWhole(label{kind: pin}, "pin")
	// Only as a variable: a tool's webhook_url is as often a public address.
	for _, variable := range []string{"WEBHOOK_URL", "HEARTBEAT_URL"} {
		all = append(all, clue{variable, func(f *finder, from, to int) {
			if f.text[from:to] == variable {
				f.readLabelled(label{kind: secret}, from, to)
			}
		}})
	}
	return append(all, clue{"key", (*finder).readKeyLabel}, clue{"token", (*finder).readTokenLabel}, clue{"sig", (*finder).readSignature},
		clue{"authorization", (*finder).readAuthorization}, clue{"cookie", (*finder).readCookies})
}

// startsWord is also true within a name in camel case.
func (f *finder) startsWord(i int) bool {
	return !isLetter(f.at(i-1)) || isSmall(f.at(i-1)) && isCapital(f.at(i))
}

// qualifier returns text that ends with the word before a label, in lower case.
func (f *finder) qualifier(from int) string {
	if strings.IndexByte(" _-", f.at(from-1)) >= 0 {
		from--
	}
	return f.before(from, 16)
}

func (f *finder) readKeyLabel(from, to int) {
	switch qualifier := f.qualifier(from); {
	case hasSuffixIn(qualifier, secretKeys):
		f.readLabelled(label{kind: secret, eager: true}, from, to)
	case hasSuffixIn(qualifier, plainKeys):
	case f.at(from-1) == '_' && f.text[from:to] == "KEY":
		f.readLabelled(label{kind: token, shortest: shortToken}, from, to)
	case hasSuffixIn(qualifier, likelyKeys), f.inQuery(from), f.at(from-1) == ' ' && hasSuffixIn(qualifier, []string{"my", "our"}):
		f.readLabelled(label{kind: token, shortest: longToken}, from, to)
	}
}

func (f *finder) readTokenLabel(from, to int) {
	switch qualifier := f.qualifier(from); {
	case hasSuffixIn(qualifier, secretTokens):
		f.readLabelled(label{kind: secret, eager: true}, from, to)
	case hasSuffixIn(qualifier, pagingTokens) && (f.at(from-1) != ' ' || hasSuffixIn(qualifier, []string{"page", "next", "tion"})):
		f.readLabelled(label{kind: cursor}, from, to)
	case f.at(to)|0x20 == 's': // a count, or the pieces of a text
	case !isLetter(f.at(from-1)) && f.at(from-1) != '_':
		f.readLabelled(label{kind: token, shortest: shortToken, eager: true}, from, to)
	case !slices.Contains(plainTokens, qualifier[strings.LastIndexFunc(qualifier, func(r rune) bool { return r < 'a' || r > 'z' })+1:]):
		f.readLabelled(label{kind: token, shortest: shortToken}, from, to)
	}
}

func (f *finder) inQuery(from int) bool { return f.at(from-1) == '?' || f.at(from-1) == '&' }

// readSignature reads what makes a URL a signed one: sig=, Signature= or X-Amz-Signature=.
func (f *finder) readSignature(from, _ int) {
	name := f.span(from, "")
	if to := from + len(name); f.at(to) == '=' && (strings.EqualFold(name, "sig") && f.inQuery(from) || name == "Signature") {
		if value := f.span(to+1, tokenMarks+"%"); looksRandom(value, longToken) {
			f.add(value, certain)
		}
	}
}

// labelEnd passes over an ending such as 2 or _confirmation. It returns false where the label only begins another name, such as secret_name.
func (f *finder) labelEnd(to int) (int, bool) {
	if f.at(to-1) >= 0x80 && !isLetter(f.at(to)) || spaceless(lastRune(f.text[:to])) {
		return to, true
	}
	ending := f.span(to, "_-")
	word := strings.ToLower(strings.Trim(ending, "_-"))
	return to + len(ending), len(ending) <= 2 && strings.Trim(word, digits) == "" || slices.Contains(labelEndings, word)
}

// isOwnersName is true of the ending in API_KEY_OPENAI, and false of that in API_KEY_FILE. name has the label and the ending.
func isOwnersName(name, ending string) bool {
	last := ending[strings.LastIndexByte(ending, '_')+1:]
	return strings.HasPrefix(ending, "_") && name == strings.ToUpper(name) && !slices.Contains(aboutEndings, strings.ToLower(last))
}

// readPair reads a header as ["x-api-key", "…"], or the default in getenv("API_KEY", "…"). A list of parameters' names looks much the same.
func (f *finder) readPair(l label, to int) {
	if l.kind == cursor || !hasPrefixIn(f.text[to:], []string{`",`, `',`}) {
		return
	}
	v, _ := f.quotedAt(f.skip(to+2, " "))
	if strings.IndexByte("])", f.at(v.end)) >= 0 && hasDigit(v.text) && looksRandom(v.text, longToken) && !strings.ContainsAny(v.text, "_./") {
		f.add(v.text, certain)
	}
}

func (f *finder) readLabelled(l label, from, to int) {
	end, isLabel := f.labelEnd(to)
	if !isLabel {
		if l.kind == cursor || !isOwnersName(f.text[from:end], f.text[to:end]) {
			return
		}
		l = label{kind: token, shortest: shortToken}
	}
	how, at := f.linkAfter(from, end)
	if how == unlinked {
		f.readPair(l, end)
		return
	}
	l.eager = l.eager && end == to && how.direct
	if f.at(at) == '[' && how.link == stated { // a list of them
		for at = f.skip(at+1, whiteSpace); ; at = f.skip(at, ","+whiteSpace) {
			v, found := f.quotedAt(at)
			if !found {
				return
			}
			f.judge(l, how, v, from)
			at = v.end
		}
	}
	f.judge(l, how, f.valueAt(at, how), from)
}

// judge reports a value with what it is taken for. The label starts at from.
func (f *finder) judge(l label, how linking, v value, from int) {
	if l.kind == cursor {
		f.add(v.text, paging)
		return
	}
	// Punctuation at the end may be the sentence's, and the value is then found without it elsewhere.
	core := v.text
	if !v.quoted {
		core = strings.TrimRight(core, ".,;:?!*)]}>")
	}
	if !isPlaceholder(v.text) && f.isCredential(l, how, v, core, from) {
		if f.add(core, certain); len(core) < shortestSecret {
			f.add(v.text, certain)
		} else if core != v.text && l.kind != token {
			f.add(v.text, possible)
		}
		if i := strings.IndexAny(core, "&;"); i >= 0 && !v.quoted && how.link == assigned { // what follows may be a shell's next command
			f.add(core[:i], certain)
		}
	} else if l.eager && f.isPossible(l, how, v, from) {
		f.add(v.text, possible)
	}
}

func (f *finder) isCredential(l label, how linking, v value, core string, from int) bool {
	switch {
	case f.namesOnly(how, from), how.link == adjacent && strings.Contains(strings.TrimRight(core, "="), "="): // the next setting
		return false
	case l.kind == pin:
		return len(core) <= 8 && strings.Trim(core, digits) == "" && how.link != adjacent
	case l.kind == token:
		return looksRandom(core, l.shortest) && (how.link != adjacent || len(core) >= longToken) && !isPath(core) && !isEmail(core) &&
			!strings.HasPrefix(core, "0x") && !strings.Contains(core, "://") && (v.quoted || !isCode(v.text, f.at(v.end)))
	case isOrdinary(core), isPath(core), !v.quoted && isCode(v.text, f.at(v.end)):
		return false
	case how.link == assigned, how.link == stated && v.quoted:
		return !isSentence(core) || strings.Contains(f.before(min(from+20, len(f.text)), 20), "phrase")
	case !v.quoted && (isEmail(core) || isDate(core)), strings.Contains(core, "://") && l.eager:
		return false
	case how.link == adjacent:
		return unlikeWord(v.text) && len(core) >= 6 && (l.kind == password || len(core) >= shortToken) && (v.quoted || !isMeasure(core))
	case how.word == "to" && !containsAnyOf(f.before(from, 60), "set", "chang", "updat", "rotat", "switch"):
		return false // "send the password to user_42"
	case unlikeWord(core) || len(core) >= 20 && !strings.Contains(core, " "):
		return v.quoted || !isMeasure(core)
	case l.kind != password:
		return false
	case v.quoted:
		return !isSentence(core)
	}
	// A plain word. Only in English is it known which words say something about a password, rather than give it.
	return (how.link == stated || how.word == "is") && !how.nextLine && len(core) >= 6 && f.endsClause(v) && !hasSuffixIn(core, ordinaryEndings)
}

// namesOnly is true where a label is followed by the name of a user or a resource, which a call needs as it is.
func (f *finder) namesOnly(how linking, from int) bool {
	qualifier := f.qualifier(from)
	asks := slices.ContainsFunc(askingVerbs, func(verb string) bool {
		rest, found := strings.CutSuffix(qualifier, verb)
		return found && (rest == "" || !isLetter(rest[len(rest)-1]))
	})
	return asks && (how.link == adjacent || how.paired) || strings.HasSuffix(qualifier, "/etc/") ||
		strings.HasPrefix(f.text[max(from-1, 0):], ":secret:") // as in an ARN
}

// isPossible is what a Scrubber has always replaced. It is in the fingerprints of stored runs.
func (f *finder) isPossible(l label, how linking, v value, from int) bool {
	if l.kind == token {
		isKey := f.at(from-1) == '"' && from == 1
		return isKey || !v.quoted && len(v.text) >= 12 && unlikeWord(v.text) && v.text == f.span(v.end-len(v.text), tokenMarks)
	}
	return v.quoted && how.link != adjacent || how.link == assigned || !v.quoted && unlikeWord(v.text) && !isEmail(v.text)
}

func (f *finder) endsClause(v value) bool {
	rest := f.text[f.skip(v.end, " "):]
	return rest == "" || strings.IndexByte(".,;!)\"\r\n\\", rest[0]) >= 0 || strings.HasSuffix(v.text, "!") || spaceless(firstRune(rest)) || strings.HasPrefix(rest, "and ")
}

// readAuthorization reads the header's value, less its scheme.
func (f *finder) readAuthorization(from, to int) {
	how, at := f.linkAfter(from, to)
	if how.link != stated && how.link != assigned {
		return
	}
	at = f.skip(at, `["'`)
	shortest := longToken // with no scheme, it may be the code of a payment
	scheme := strings.ToLower(f.span(at, "-"))
	if f.at(at+len(scheme)) == ' ' && slices.Contains(schemes, scheme) {
		at, shortest = at+len(scheme)+1, shortestSecret
	}
	marks := tokenMarks
	if scheme != "bearer" && scheme != "basic" {
		marks += ":%"
	}
	value := strings.TrimRight(f.span(at, marks), "~.-:")
	if looksRandom(value, shortest) || shortest == shortestSecret && len(value) >= shortToken && !isPlaceholder(value) && !isOrdinary(value) {
		f.add(value, certain)
	}
}

var schemes = list(`bearer, basic, token, apikey, api-key, key, bot, negotiate, ntlm, sharedkey, ssws, dpop, oauth, jwt`)

// readCookies reads a Cookie or Set-Cookie header, or a jar as JSON. A short value, such as a language, is left.
func (f *finder) readCookies(from, to int) {
	how, at := f.linkAfter(from, to+len(f.span(to, "")))
	if how.link != stated && how.link != assigned {
		return
	}
	pairs, isJar := "", f.at(at) == '{' || f.at(at) == '['
	if v, found := f.quotedAt(at); found {
		pairs = v.text
	} else if isJar {
		pairs = strings.NewReplacer(`"`, "", "'", "", "{", "", "[", "", "}", ";", ",", ";", ":", "=").Replace(f.upTo(at, string(f.at(at)+2))) // to the closing bracket
	} else {
		pairs = f.upTo(at, "\"'\\\r\n")
	}
	for pair := range strings.SplitSeq(pairs, ";") {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			name, value = "", pair
		}
		name = strings.ToLower(strings.TrimSpace(name))
		value, _, _ = strings.Cut(strings.Trim(value, `" `), " ")
		switch {
		case slices.Contains(cookieAttributes, name) || isJar && slices.Contains([]string{"name", "id", "sku", "url"}, name) || isPlaceholder(value) || isOrdinary(value):
		case strings.ContainsAny(value, "({["), isCode(value, 0):
		case looksRandom(value, shortToken) && (found || len(value) >= longToken), containsAnyOf(name, "sess", "sid", "token", "auth"):
			f.add(value, certain)
		}
	}
}

var cookieAttributes = list(`path, domain, expires, max-age, samesite, priority`)
