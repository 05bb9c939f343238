package distractor

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

var (
	//go:embed lexicon.yaml
	lexiconFile []byte
	//go:embed recipes.yaml
	recipeFile []byte
	//go:embed areas.yaml
	areaFile []byte
	//go:embed retired.yaml
	retiredFile []byte
)

// lexicon.yaml explains each list.
var lexicon = tree.MustDecode[struct {
	Aspects    []string            `json:"aspects"`
	Views      []string            `json:"views"`
	Sides      []string            `json:"sides"`
	Idle       []string            `json:"idle"`
	Singulars  []string            `json:"singulars"`
	Compounds  []string            `json:"compounds"`
	Keys       []string            `json:"keys"`
	Names      []string            `json:"names"`
	Settings   []string            `json:"settings"`
	Paging     []string            `json:"paging"`
	Finders    []string            `json:"finders"`
	Makers     []string            `json:"makers"`
	Editors    []string            `json:"editors"`
	Getters    []string            `json:"getters"`
	Broad      []string            `json:"broad"`
	Former     map[string][]string `json:"former"`
	Programs   []string            `json:"programs"`
	Open       []string            `json:"open"`
	Kinds      []string            `json:"kinds"`
	Overlaps   []string            `json:"overlaps"`
	Courtesies []string            `json:"courtesies"`
	Questions  []string            `json:"questions"`
	YesOrNo    []string            `json:"yes_or_no"`
	Riddance   []string            `json:"riddance"`
	Lasting    []string            `json:"lasting"`
	Looks      []string            `json:"looks"`
}](lexiconFile)

// recipe makes one distractor from a target. recipes.yaml explains each field.
type recipe struct {
	Verbs       []string      `json:"verbs"`
	For         string        `json:"for"`
	Needs       []string      `json:"needs"`
	Like        []string      `json:"like"`
	Name        string        `json:"name"`
	Description string        `json:"description"`
	Only        string        `json:"only"`
	Reason      string        `json:"reason"`
	Does        effect.Action `json:"does"`
	Takes       string        `json:"takes"`
	Adds        tree.Raw      `json:"adds"`
	Unless      string        `json:"unless"`
	// Matches is only for retired.yaml.
	Matches string `json:"matches"`

	// topics and given are only for areas.yaml.
	topics, given, unless likeness.Words
	matches               *regexp.Regexp
}

var recipes = sync.OnceValue(func() map[pool.Type][]*recipe {
	all := areaRecipes()
	for family, list := range tree.MustDecode[map[string][]recipe](recipeFile) {
		for i := range list {
			list[i].unless = likeness.WordsOf(list[i].Unless)
			all[pool.Type(family)] = append(all[pool.Type(family)], &list[i])
		}
	}
	return all
})

func areaRecipes() map[pool.Type][]*recipe {
	all := map[pool.Type][]*recipe{}
	likenesses := map[pool.Type]string{pool.Domain: "It is from the same area as {target}", pool.Lexical: "Its name is like {target}"}
	for _, area := range tree.MustDecode[[]struct {
		Family      string `json:"family"`
		Topics      string `json:"topics"`
		Given       string `json:"given"`
		Name        string `json:"name"`
		Description string `json:"description"`
		Takes       string `json:"takes"`
		Unless      string `json:"unless"`
	}](areaFile) {
		family := cmp.Or(pool.Type(area.Family), pool.Domain)
		key, meaning, _ := strings.Cut(area.Takes, ": ")
		_, thing, _ := strings.Cut(area.Name, " ")
		all[family] = append(all[family], &recipe{
			Name: area.Name, Description: area.Description, Adds: tree.NewObject().Set(key, tree.NewString(meaning)).Raw(),
			Reason: likenesses[family] + ", but only looks up " + thing + ", which the case does not ask for.",
			topics: likeness.WordsOf(area.Topics), given: likeness.WordsOf(area.Given), unless: likeness.WordsOf(area.Unless),
			matches: regexp.MustCompile("looks up " + thing + "|" + regexp.QuoteMeta(area.Description)),
		})
	}
	return all
}

// pastRecipes are those whose tools a review file may hold, though the target is not given them today.
var pastRecipes = sync.OnceValue(func() []*recipe {
	all := slices.Clone(recipes()[pool.Domain])
	for _, r := range tree.MustDecode[[]recipe](retiredFile) {
		r.matches = regexp.MustCompile(r.Matches)
		all = append(all, &r)
	}
	return all
})

// touches reports whether a case may be asking for just what the recipe's tool does.
func (r *recipe) touches(c *request) bool {
	return r.unless.Shared(c.words) > 0 || r.Does == effect.Removes && c.mayRemove() ||
		r.Only != "" && (slices.ContainsFunc(c.openers, isYesOrNo) || slices.Contains(c.openers, "do")) || // a count may settle "Are there any?"
		slices.ContainsFunc(c.allowed, func(k *known) bool { return r.unless.Shared(k.profile.Name) > 0 })
}

// thingOf gives what the recipe's tool would work on, and reports whether that makes a tool that the target's server could have.
func (r *recipe) thingOf(k *known) (noun string, suits bool) {
	if r.Verbs != nil && !k.isOneOf(r.Verbs) || r.unless.Shared(k.job) > 0 || r.Does == effect.Removes && (k.removes() || !k.onlyReads && !k.onlyChanges) {
		return "", false
	}
	plain := k.thing() != "" && !k.openEnded && !k.anyKind && !k.hasModes && !k.verb.IsCoordinated(k.words[k.at:])
	switch r.For {
	case "listed":
		noun, suits = k.thing(), plain && k.listsThings() && (r.Takes != "filters" || len(filters(k)) > 0)
	case "made":
		noun, suits = k.thing(), plain && k.isOneOf(lexicon.Makers) && k.isOfOne() && (r.Takes != "all" || len(k.parameters) > 2)
	case "sent":
		noun, suits = k.thing(), plain && k.isOneOf([]string{"send", "post"}) && slices.Contains([]string{"message", "email", "mail"}, k.head)
	case "pointed":
		noun, suits = k.record.noun, k.record.noun != "" && !k.isOneOf(lexicon.Makers)
		if r.Only != "" { // it is said to require the same arguments
			suits = suits && !slices.ContainsFunc(k.required, func(key string) bool {
				return !slices.ContainsFunc(k.address(), func(p tree.Field) bool { return p.Key == key })
			})
		}
	case "changed":
		return "", k.onlyChanges && len(k.required) > 0 && len(k.name.Words) > 0 && !k.hasModes && !k.gist.Has("dry")
	case "sql":
		return "", k.openEnded && k.wording.Has("sql") && len(k.parameters) == 1
	default:
		// An area is known by the whole subject: get_console_message is not about chat.
		return "", r.topics == nil && !k.deprecated || len(k.entity) > 0 && k.entity.Within(r.topics) && r.given.Within(k.wording) && !k.hasWholeServer()
	}
	it := k.server.stock[noun]
	shown := map[string]bool{
		"changed": it.changed, "edited": slices.ContainsFunc(it.verbs, func(verb string) bool { return slices.Contains(lexicon.Editors, verb) }),
		"deleted": slices.Contains(it.verbs, "delete"),
		"id":      it.pointer != nil && isID(it.pointer.record.key), "used": len(it.verbs) > 1 || it.pointer != nil && it.pointer != k,
	}
	// What find_roots finds is worked out, and not kept.
	suits = suits && (k.verb.Base != "find" || shown["used"])
	// Where no tool takes a key of what a search finds, there may be none.
	suits = suits && (r.Takes != "address" || it.pointer != nil || k.verb.Base == "list" || r.For == "made")
	return noun, suits && !slices.ContainsFunc(r.Needs, func(need string) bool { return !shown[need] }) &&
		!slices.ContainsFunc(r.Like, func(verb string) bool { return slices.Contains(it.verbs, verb) })
}

// names spells the recipe's name in the target's style. Only a deprecated alias has several to try.
func (r *recipe) names(k *known, fill *strings.Replacer) (names []string) {
	spell := func(words ...string) string { return k.name.With(slices.Concat(k.lead, words)...).Framed("", "") }
	if suffix, ofName := strings.CutPrefix(r.Name, "{name} "); ofName {
		return []string{k.name.Framed("", suffix)}
	} else if r.Name != "" && !k.namesThingFirst() {
		return []string{spell(fill.Replace(r.Name))}
	} else if r.Name != "" {
		// The thing comes first, as the target spells it, and the other words keep their order: pods_list_deleted.
		words := strings.Fields(r.Name)
		at := max(0, slices.IndexFunc(words, func(word string) bool { return word[0] == '{' }))
		thing := fill.Replace(words[at])
		if thing == k.thing() {
			thing = strings.Join(k.things, " ")
		}
		return []string{spell(slices.Concat([]string{thing}, words[:at], words[at+1:])...)}
	}
	if at := len(k.lead) + k.at; k.subject != nil && k.at >= 0 && k.verb.Action == k.action && !k.verb.IsCoordinated(k.words[k.at:]) && len(k.name.Words) == len(k.lead)+len(k.words) {
		for _, verb := range lexicon.Former[k.verb.Base] {
			if !k.isOneOf(lexicon.Finders) || k.listsThings() { // one cannot find_web
				names = append(names, k.name.Replacing(at, at+1, verb).Framed("", ""))
			}
		}
	}
	if len(k.name.Words) == 0 { // it is in another script
		return toolname.Parse(fill.Replace("{shown}")).Suffixed("legacy", "old")
	}
	return append(names, k.name.Suffixed("legacy", "old", "compat")...)
}

// description opens as the target's does, with its server's label and its form of the verb, so that style gives nothing away.
func (r *recipe) description(k *known, fill *strings.Replacer) string {
	text := fill.Replace(r.Description)
	first, _, _ := strings.Cut(strings.ToLower(k.opening), " ")
	if !strings.HasPrefix(r.Description, "{opening}") && effect.OfWord(first) != "" && english.Singular(first) != first {
		adverb := ""
		if rest, cut := strings.CutPrefix(text, "Permanently "); cut {
			adverb, text = "Permanently ", rest
		}
		text = adverb + strings.NewReplacer(", and return ", ", and returns ", ", and list ", ", and lists ").Replace(effect.ThirdPerson(text))
	}
	return k.label + text
}

// blanks fills a recipe's placeholders for a target, which a model sees as shown.
func blanks(k *known, shown, thing, key string) *strings.Replacer {
	return strings.NewReplacer(
		"{target}", k.Name, "{shown}", shown, "{thing}", thing, "{things}", strings.Join(k.subject, " "), "{key}", keyWord(key),
		"{opening}", english.Closed(strings.TrimSuffix(cmp.Or(k.opening, k.name.Sentence()), ":")),
	)
}

// keyWord says what kind of key a parameter holds: "ID" for pageId, and "name" for table.
func keyWord(parameter string) string {
	if !isKey(parameter) {
		return "name"
	}
	last := english.LastWord(parameter)
	if isID(last) && last != "number" {
		return strings.ToUpper(last)
	}
	return last
}
