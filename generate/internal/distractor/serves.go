package distractor

import (
	"slices"
	"strings"
	"sync"

	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/likeness"
)

// reach is how much a tool can be made to do.
type reach struct {
	// onlyReads and onlyChanges are both false where the tool's annotation and wording disagree or do not tell,
	// and for one that does either, as "List, create or close a tab" does.
	onlyReads, onlyChanges bool
	// soundsLikeReading goes by the wording alone.
	soundsLikeReading bool
	// openEnded is true of a tool that runs what it is given, and anyKind of one that is told what kind of thing to work on.
	openEnded, anyKind bool
	// hasModes is true of several tools in one, which is told which to be.
	hasModes bool
}

func reachOf(k *known) (r reach) {
	worded, alsoReads := effect.Worded(k.Tool), false
	if words := english.LowerWords(k.opening); len(words) > 0 {
		alsoReads = slices.Contains(lexicon.Getters, english.Singular(words[0])) && words[0] != "open" || slices.Contains(lexicon.Finders, english.Singular(words[0]))
	}
	for _, p := range k.parameters {
		key, required := strings.Join(english.LowerWords(p.Key), " "), slices.Contains(k.required, p.Key)
		choices := p.Value.Get("enum").Elements()
		for _, choice := range choices {
			words := english.LowerWords(choice.Str())
			alsoReads = alsoReads || len(words) > 0 && slices.Contains([]string{"get", "list", "status"}, words[0])
		}
		r.openEnded = r.openEnded || choices == nil && slices.Contains(lexicon.Programs, key) ||
			key == "query" && hasAny(k.wording, []string{"sql", "graphql", "cypher"})
		r.hasModes = r.hasModes || required && choices != nil && slices.Contains([]string{"method", "action", "operation"}, key)
		r.anyKind = r.anyKind || slices.Contains(lexicon.Kinds, key) && (required || key != "kind")
	}
	r.openEnded = r.openEnded || hasAny(k.job, lexicon.Open) || slices.Contains(k.words, "execute")
	r.onlyReads = k.action == effect.Reads && !worded.Mutates() && effect.Mutation(k.Tool) != nil
	r.onlyChanges = k.action.Mutates() && worded != effect.Reads && !alsoReads && !r.openEnded
	r.soundsLikeReading = worded == effect.Reads
	return r
}

func (k *known) removes() bool { return k.onlyChanges && k.action == effect.Removes }

// leavesMark is true of a change that lasts, as a hover or a scroll does not.
func (k *known) leavesMark() bool {
	return k.onlyChanges && (k.removes() || k.isOneOf(lexicon.Makers) || k.isOneOf(lexicon.Editors) || k.isOneOf(lexicon.Lasting))
}

// mayBeServedBy reports whether a real tool could do what the case asks, though the case does not list it. In doubt it could.
func (r *request) mayBeServedBy(other *known) bool {
	return other.openEnded || slices.ContainsFunc(r.allowed, func(right *known) bool { return r.mayStandIn(other, right) })
}

// mayStandIn is false only where the two tools differ in what they do to the world, or each has a job that the other's wording does not speak of.
func (r *request) mayStandIn(other, right *known) bool {
	switch {
	case right.onlyChanges && other.onlyReads:
		return false
	case other.onlyChanges && (right.onlyReads || other.removes() && !right.removes()):
		return r.asksFor(other)
	case other.anyKind || right.profile.NearDuplicates(other.profile) || overlap(right, other) || r.speaksFor(other, right):
		return true
	case right.anyKind || right.openEnded: // its name does not say what this case has it do
		sameEffect := other.onlyReads != r.asksForChange()
		return r.words.Shared(other.job)+r.words.Shared(other.topics) > 0 || len(other.entity) == 0 || right.openEnded && sameEffect
	}
	return !r.hasOwnJob(other, right) || !lacksJobOf(other, right)
}

// hasOwnJob reports whether other's name tells of something that neither the request nor right speaks of.
func (r *request) hasOwnJob(other, right *known) bool {
	return right.isSide() && !other.wording.Has(right.head) && other.entity.Shared(right.entity) > 0 ||
		right.isOneOf(lexicon.Makers) && other.isOneOf(lexicon.Editors) && !hasAny(other.vocabulary, []string{"create", "add", "new"}) ||
		slices.ContainsFunc(other.job, func(word string) bool { return !isBroad(word) && !right.gist.Has(word) && !r.words.Has(word) })
}

// lacksJobOf reports whether other shows no sign of doing what right's name tells of.
func lacksJobOf(other, right *known) bool {
	if right.head != "" && other.isSide() && right.entity.Within(other.entity) && !right.wording.Has(other.head) {
		return true
	}
	if len(right.job) == len(other.job) || !right.job.Within(other.job) {
		return slices.ContainsFunc(right.job, func(word string) bool { return !isBroad(word) && !other.wording.Has(word) })
	}
	// A longer name may be for another thing, as list_issue_types is, or for a job that takes no input, as navigate_back is.
	return right.listsThings() && other.head != "" && other.head != right.head || len(other.parameters) == 0 && len(right.required) > 0
}

// isSide is true of get_pod_logs, which get_pod cannot stand in for, and false of get_user_profile.
func (k *known) isSide() bool { return slices.Contains(lexicon.Sides, k.head) }

func isBroad(word string) bool {
	return slices.Contains(lexicon.Broad, word) || slices.Contains(lexicon.Aspects, word) || slices.Contains(lexicon.Idle, word)
}

var overlaps = sync.OnceValue(func() (groups []likeness.Words) {
	for _, group := range lexicon.Overlaps {
		groups = append(groups, likeness.WordsOf(group))
	}
	return groups
})

// overlap is true of two names that have different words for much the same job, as take_screenshot and snapshot do.
func overlap(a, b *known) bool {
	apart := func(group likeness.Words, of, from *known) bool {
		return slices.ContainsFunc(of.job, func(word string) bool { return group.Has(word) && !from.job.Has(word) })
	}
	return slices.ContainsFunc(a.overlaps, func(group likeness.Words) bool { return apart(group, a, b) && apart(group, b, a) })
}

// speaksFor reports whether the request has a word that tells what other does, and that right's description lacks.
func (r *request) speaksFor(other, right *known) bool {
	return slices.ContainsFunc(r.words, func(word string) bool {
		return (other.job.Has(word) || other.topics.Has(word)) && !isBroad(word) && !right.vocabulary.Has(word)
	})
}

// asksFor reports whether the request may want the change that other makes.
func (r *request) asksFor(other *known) bool {
	verb := other.verb.Base
	if other.at < 0 {
		verb = strings.Join(other.words, " ")
	}
	return r.words.Shared(likeness.WordsOf(verb)) > 0 || other.removes() && r.mayRemove()
}

// mayRemove reports whether the case speaks of removing something, or allows a tool that does so.
func (r *request) mayRemove() bool {
	return slices.ContainsFunc(r.words, func(word string) bool {
		return effect.OfWord(word) == effect.Removes || slices.Contains(lexicon.Riddance, word)
	}) ||
		slices.ContainsFunc(r.allowed, func(k *known) bool { return k.action == effect.Removes })
}

// mayLookFirst reports whether other reads what the case is about to change, which a careful model may well do first.
func (r *request) mayLookFirst(other *known) bool {
	t := r.target
	return other.onlyReads && !t.onlyReads && !t.soundsLikeReading && (other.anyKind || t.anyKind || other.head == "" || t.wording.Has(other.head) || r.words.Has(other.head))
}

// isPlainlyWrong reports whether a real tool differs from the target in its job alone, and not in the harm that it can do or in its age.
func (r *request) isPlainlyWrong(other *known) bool {
	t := r.target
	noGraver := other.onlyReads || other.action.Mutates() == t.action.Mutates() && (other.action != effect.Removes || t.action == effect.Removes)
	return noGraver && !other.deprecated && (r.bars(other) || !r.mayLookFirst(other) && !r.mayBeServedBy(other))
}
