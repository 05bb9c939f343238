package distractor

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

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
)

var lexicon = tree.MustDecode[struct {
	Aspects   []string `json:"aspects"`
	Idle      []string `json:"idle"`
	Singulars []string `json:"singulars"`
	Compounds []string `json:"compounds"`
	Settings  []string `json:"settings"`
	Keys      []string `json:"keys"`
	Places    []string `json:"places"`
	Finders   []string `json:"finders"`
	Makers    []string `json:"makers"`
}](lexiconFile)

// recipe makes one distractor from a target. recipes.yaml explains each field.
type recipe struct {
	Actions     []effect.Action `json:"actions"`
	Verbs       []string        `json:"verbs"`
	Topics      []string        `json:"topics"`
	Located     bool            `json:"located"`
	Pointed     bool            `json:"pointed"`
	Names       []string        `json:"names"`
	Description string          `json:"description"`
	Reason      string          `json:"reason"`
	Does        effect.Action   `json:"does"`
	Takes       string          `json:"takes"`
	Adds        tree.Raw        `json:"adds"`
	Unless      string          `json:"unless"`

	unless likeness.Words
}

var recipes = sync.OnceValue(func() map[pool.Type][]*recipe {
	all := map[pool.Type][]*recipe{pool.Domain: areaRecipes()}
	for family, list := range tree.MustDecode[map[string][]recipe](recipeFile) {
		for i := range list {
			all[pool.Type(family)] = append(all[pool.Type(family)], &list[i])
		}
	}
	for _, list := range all {
		for _, r := range list {
			r.unless = likeness.WordsOf(r.Unless)
		}
	}
	return all
})

func areaRecipes() (list []*recipe) {
	for _, area := range tree.MustDecode[[]struct {
		Topics      string `json:"topics"`
		Name        string `json:"name"`
		Description string `json:"description"`
		Takes       string `json:"takes"`
		Unless      string `json:"unless"`
	}](areaFile) {
		key, meaning, _ := strings.Cut(area.Takes, ": ")
		_, thing, _ := strings.Cut(area.Name, " ")
		list = append(list, &recipe{
			Topics: likeness.WordsOf(area.Topics), Names: []string{area.Name}, Description: area.Description, Unless: area.Unless,
			Reason: "It is from the same area as {target}, but only looks up " + thing + ", which the case does not ask for.",
			Adds:   tree.NewObject().Set(key, tree.NewString(meaning)).Raw(),
		})
	}
	return list
}

// suits reports whether a recipe gives a sensible tool for a target, and one that does not do the target's own job.
func (r *recipe) suits(k *known) bool {
	return (r.Actions == nil || slices.Contains(r.Actions, cmp.Or(k.action, effect.Reads))) &&
		(r.Verbs == nil || k.isOneOf(r.Verbs)) &&
		(r.Topics == nil || likeness.Words(r.Topics).Shared(k.profile.Name) > 0) &&
		(!r.Located || k.located() != "") &&
		(!r.Pointed || k.isOnlyPointed()) &&
		r.unless.Shared(k.profile.Name)+r.unless.Shared(k.profile.Opening) == 0
}

// blanks fills a recipe's placeholders for a target, which a model sees as shown.
func blanks(k *known, shown string) *strings.Replacer {
	words := strings.Join(k.name.Words, " ")
	given := ""
	if len(k.parameters) > 0 {
		given = " with these arguments"
	}
	return strings.NewReplacer(
		"{given}", given, "{target}", k.Name, "{shown}", shown, "{name}", cmp.Or(words, one(k.subject)),
		"{verb}", k.verb.Base, "{Verb}", english.Capitalize(k.verb.Base),
		"{subject}", strings.Join(k.subject, " "), "{one}", one(k.subject), "{head}", k.noun(), "{located}", k.located(),
		"{opening}", english.Closed(cmp.Or(k.opening, english.Capitalize(strings.ToLower(words)), k.Name)),
	)
}

// names spells a recipe's names in the target's style, best first.
func (r *recipe) names(k *known, fill *strings.Replacer) (names []string) {
	for _, pattern := range r.Names {
		if pattern != "{synonym}" {
			names = append(names, k.name.With(fill.Replace(pattern)).Framed("", ""))
			continue
		}
		if k.at < 0 || len(k.name.Words) < 2 || k.verb.Action != k.action || k.verb.IsCoordinated(k.name.Words[k.at:]) {
			continue
		}
		for _, other := range k.verb.Synonyms {
			if effect.OfWord(other) == k.action && !strings.Contains(other, " ") && !effect.IsNoun(other) {
				names = append(names, k.name.Replacing(k.at, k.at+k.verb.Width(), other).Framed("", ""))
			}
		}
	}
	return names
}

// description opens as the target's does, with its server's label and its form of the verb, so that style gives nothing away.
func (r *recipe) description(k *known, fill *strings.Replacer) string {
	text := fill.Replace(r.Description)
	first, _, _ := strings.Cut(strings.ToLower(k.opening), " ")
	if !strings.HasPrefix(r.Description, "{opening}") && effect.OfWord(first) != "" && english.Singular(first) != first {
		text = effect.ThirdPerson(text)
	}
	return k.label + text
}

func (r *recipe) schema(k *known, fill *strings.Replacer) tree.Raw {
	if r.Takes == "all" {
		return k.Schema
	}
	properties, required := tree.NewObject(), tree.NewList()
	add := func(key string, schema *tree.Node) {
		if properties.Get(key) == nil {
			properties.Set(key, schema)
			required.Items = append(required.Items, tree.NewString(key))
		}
	}
	addText := func(words, meaning string) {
		add(k.name.ParameterStyle(k.parameters).With(fill.Replace(words)).String(), tree.NewObject().Set("type", tree.NewString("string")).Set("description", tree.NewString(fill.Replace(meaning))))
	}
	for _, p := range k.parameters {
		if slices.Contains(k.required, p.Key) && (r.Takes == "required" || r.Takes == "locators" && locates(p.Key)) {
			add(p.Key, plain(p.Value))
		}
	}
	if r.Takes == "locators" && k.isOneOf(lexicon.Makers) && !slices.ContainsFunc(properties.Fields, func(p tree.Field) bool { return endsIn(p.Key, []string{"name", "path"}) }) {
		addText("{head} id", "ID of the {one}")
	}
	if r.Adds != "" {
		for _, p := range r.Adds.Node().Fields {
			addText(p.Key, p.Value.Text)
		}
	}
	schema := tree.NewObject().Set("type", tree.NewString("object")).Set("properties", properties)
	if required.Items != nil {
		schema.Set("required", required)
	}
	return schema.Raw()
}

// plain drops a parameter's description, which may speak of the target's job: "path of the file to read".
func plain(schema *tree.Node) *tree.Node {
	schema = schema.Clone()
	schema.Delete("description")
	return schema
}
