package scrub

import (
	"slices"
	"strings"
)

// This file finds the credentials that their own form gives away.

var (
	// keptPrefixes say what kind of key it is, which a tool may check. Of two that begin alike, the longer comes first.
	// A Scrubber's stand-ins keep them and are in the fingerprints of stored runs, so add new ones to otherPrefixes.
	keptPrefixes = strings.Fields(`sk-proj- sk-ant- sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat-
		xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- hf_ npm_ AIza ya29. SG.`)
	otherPrefixes = strings.Fields(`gsk_ xai- pplx- nvapi- tvly- r8_ lsv2_ ntn_ lin_api_ dop_v1_ shpat_ shpss_ pypi- xapp- glrt- gldt- glsa_ hvs. dckr_pat_
		sbp_ sb_secret_ GOCSPX- ATATT sq0atp- sq0csp- AGE-SECRET-KEY-`)
	// wordPrefixes also begin ordinary names, such as sk-learn-extensions and npm_config_cache.
	wordPrefixes = []string{"sk-", "hf_", "npm_", "SG."}
	awsPrefixes  = []string{"AKIA", "ASIA"}
	// webhookPaths begin addresses that let anyone post.
	webhookPaths = strings.Fields(`hooks.slack.com/services/ hooks.slack.com/triggers/ discord.com/api/webhooks/ discordapp.com/api/webhooks/
		webhook.office.com/webhookb2/ api.telegram.org/bot hc-ping.com/`)
)

const jwtPrefix = "eyJ"

func formClues() (all []clue) {
	for _, prefix := range slices.Concat(keptPrefixes, otherPrefixes) {
		all = append(all, atWordStart(prefix, func(f *finder, from, to int) { f.readKey(prefix, from, to) }))
	}
	for _, prefix := range awsPrefixes {
		all = append(all, atWordStart(prefix, (*finder).readAWSKey))
	}
	for _, path := range webhookPaths {
		all = append(all, clue{path, (*finder).readWebhook})
	}
	return append(all, atWordStart(jwtPrefix, (*finder).readJWT), clue{"://", (*finder).readUserInfo}, clue{`:\/\/`, func(*finder, int, int) {}},
		clue{"-----BEGIN", (*finder).readPrivateKey}, clue{"bearer", (*finder).readBearer}, clue{"curl", (*finder).readCurl}, clue{"mysql", (*finder).readMySQL})
}

// atWordStart is a clue that counts only in its own letter case, and not within a word: task-runner holds no sk- key.
func atWordStart(prefix string, read func(f *finder, from, to int)) clue {
	return clue{prefix, func(f *finder, from, to int) {
		if last := f.at(from - 1); f.text[from:to] == prefix && (!isAlphanumeric(last) && last != '_' || f.at(from-3) == '%') {
			read(f, from, to)
		}
	}}
}

func (f *finder) readKey(prefix string, from, to int) {
	const shortestRest, shortestRandomPart, longestWord = 12, 8, 19
	rest := strings.TrimRight(f.span(to, "_.-"), ".")
	if len(rest) < shortestRest {
		return
	}
	key, kept := f.text[from:to+len(rest)], slices.Contains(keptPrefixes, prefix)
	random := slices.ContainsFunc(strings.FieldsFunc(rest, func(r rune) bool { return !isAlphanumeric(byte(r)) }), func(part string) bool {
		return len(part) > longestWord || len(part) >= shortestRandomPart && hasDigit(part)
	})
	if random || kept && unlikeWord(key) && !slices.Contains(wordPrefixes, prefix) {
		f.add(key, certain)
	} else if kept && unlikeWord(key) {
		f.add(key, possible)
	}
}

func (f *finder) readAWSKey(from, _ int) {
	const length = 20
	if key := f.span(from, ""); len(key) >= length && strings.ToUpper(key[:length]) == key[:length] {
		f.add(key[:length], certain)
	}
}

func (f *finder) readJWT(from, to int) {
	const shortestPart = 8
	for range 2 {
		part := f.span(to, "_-")
		if to += len(part) + 1; len(part) < shortestPart || f.at(to-1) != '.' {
			return
		}
	}
	f.add(f.text[from:to+len(f.span(to, "_-"))], certain)
}

func (f *finder) readWebhook(_, to int) {
	if path := f.span(to, "/_-:@"); looksRandom(path, longToken) {
		f.add(path, certain)
	}
}

// readUserInfo reads the password of a URL, or a token that stands in place of the user's name.
func (f *finder) readUserInfo(_, to int) {
	authority := f.upTo(to, "/\"<>\\ \t\r\n")
	end := strings.IndexByte(authority, '@')
	if end < 0 {
		return
	}
	// An unescaped @ may be part of the password, but one after the host belongs to other text.
	for next := end + 1 + len(f.span(to+end+1, "!#$%^*_+-")); f.at(to+next) == '@'; next = end + 1 + len(f.span(to+end+1, "!#$%^*_+-")) {
		end = next
	}
	switch user, password, found := strings.Cut(authority[:end], ":"); {
	case !found || password == "" || password == "x-oauth-basic":
		if looksRandom(user, 20) {
			f.add(user, certain)
		}
	case isPlaceholder(password) || isOrdinary(password) || containsAnyOf(password, "',", "':"):
		f.add(password, possible)
	default:
		f.add(password, certain)
		f.add(undoEscapes(password, percentEscape, nil), certain)
	}
}

// readPrivateKey reads the body of a PEM block, whose end may be cut off.
func (f *finder) readPrivateKey(_, to int) {
	kind := f.span(to, " ")
	if to += len(kind); !strings.Contains(kind, "PRIVATE KEY") || !strings.HasPrefix(f.text[to:], "-----") {
		return
	}
	to = f.skip(to, "- \t\r\n")
	for hasPrefixIn(f.text[to:], []string{"Proc-Type:", "DEK-Info:", "Version:", "Comment:"}) {
		to = f.skip(to+len(f.upTo(to, "\n")), " \t\r\n")
	}
	f.add(strings.TrimSpace(f.span(to, "+/= \t\r\n")), certain)
}

func (f *finder) readBearer(from, to int) {
	if f.at(to) != ' ' || isAlphanumeric(f.at(from-1)) {
		return
	}
	if token := strings.TrimRight(f.span(to+1, tokenMarks), "~.-"); looksRandom(token, shortToken) || len(token) >= 12 && unlikeWord(token) {
		f.add(token, certain)
	}
}

// commandAfter returns the words that follow a program's name on its line.
func (f *finder) commandAfter(to int) []string {
	const longest = 250
	if f.at(to) != ' ' {
		return nil
	}
	line, _, _ := strings.Cut(strings.ReplaceAll(f.text[to:min(to+longest, len(f.text))], "\\\n", " "), "\n")
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(` "'\`+"`", r) })
}

// readCurl reads curl -u user:password.
func (f *finder) readCurl(_, to int) {
	words := f.commandAfter(to)
	for i := 1; i < len(words); i++ {
		if _, password, _ := strings.Cut(words[i], ":"); (words[i-1] == "-u" || words[i-1] == "--user") && !isPlaceholder(password) && !isOrdinary(password) {
			f.add(password, certain)
		}
	}
}

// readMySQL reads mysql -pPASSWORD.
func (f *finder) readMySQL(_, to int) {
	for _, word := range f.commandAfter(to + len(f.span(to, ""))) {
		if password, found := strings.CutPrefix(word, "-p"); found && !isPlaceholder(password) && strings.Trim(password, digits+":") != "" {
			f.add(password, certain)
		}
	}
}

// prefixOf returns the start of a key that says what kind it is, or "".
func prefixOf(key string, more ...string) string {
	if rest, found := strings.CutPrefix(key, "sk-ant-api"); found && len(rest) > 2 && isDigit(rest[0]) && isDigit(rest[1]) && rest[2] == '-' {
		return key[:len(key)-len(rest)+3]
	}
	for _, prefixes := range [][]string{keptPrefixes, awsPrefixes, {jwtPrefix}, more} {
		if i := slices.IndexFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }); i >= 0 {
			return prefixes[i]
		}
	}
	return ""
}
