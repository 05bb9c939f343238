package intent

const (
	give = `(provide|share|give|tell|send|specify|confirm|clarify|supply|enter|paste|choose|pick|select|indicate|describe|reply|verify|double-check|upload|attach|add|let me know)`
	fact = `(id|ids|name|number|address|email|date|path|details?|information|info|context|code|confirmation)`
)

// The cues, each matched against one sentence.
var (
	// courtesy closes a reply and waits for nothing.
	courtesy = anyOf(
		`\b(anything|something) (else|more|further)\b`, `\bwhat else\b`, `\bany (other|more|further) (questions?|help|assistance|requests?)`,
		`\b(if|should) you (have|need|require) (any|more|further|additional|other|help|anything|assistance)`,
		`\b(does|did) (that|this) (help|answer|make sense|clear)`, `\bhope (that|this) helps`, `\bfeel free\b`, `\bdon't hesitate\b`,
		`\bhow (else )?(can|may) i (help|assist)( you)?( today| further)?\?`, `\bwhat can i (do for|help) you( with)?( today)?\?`, `\bhow (are|about) you\b`,
		`\bneed (any )?(more|further) (help|assistance)`)
	// nicety is a courtesy that looks like a request.
	nicety = anyOf(`let me know( if| should|[.!]|$)`, `(tell|ask) me (if|anything)`)
	// offer proposes more work. It is a clarification only when the reply says nothing else.
	offer = anyOf(
		`\b(would|do) you (like|want|need)\b`, `^(want|need) (me|a|an|more|the|help|to)\b`, `\b(shall|should|can) i\b`,
		`\blet me know if\b`, `\bif you('d)? (like|want|wish)\b`)
	// choice turns an offer into a question that the work waits on.
	choice = anyOf(
		`\b(which|what|when|where|who|whom|how)\b[^,]*\b(would|do|should|shall) (you|i)\b`, `\b(proceed|go ahead|continue|confirm|are you sure)\b`,
		`\b(would|do|should|shall) (you|i)\b.* or .*\?`, `\bplease (provide|share|tell|specify|confirm|clarify|choose|select|verify|double-check)`)
	// request asks the user for something, with or without a question mark.
	request = anyOf(
		`\b(please|kindly) (also |first |just )?`+give+`\b`, `\b(could|can|would|will) you (please |kindly |also |first )*(`+give+`|be more|elaborate)\b`,
		`\bi('ll|'d)? (also |first |just |still )*(need|require) (you to|to know|your|the|a|an|some|more|two|three|to confirm|to verify)\b`,
		`\bi need:`, `^(just )?(type|reply|say|answer|confirm)\b.* (to \w+|and i'll)`, `\bi('d like| want| need| have) to (confirm|check with you|make sure)\b.*\b(first|before)\b`,
		`\b(needed|required) before i\b`, `\b(unclear|not clear) (which|what|who)\b.*\byou\b`,
		`\b(you|request|message) (doesn't|didn't|did not|haven't|hasn't) (specif|say|said|t[eo]l|mention|give|provide)`,
		`\b(let me know|tell me) (which|what|when|where|who|how (many|much|you'd)|whether|the|your)\b`, `^(just )?(give|send|tell) me\b`,
		`\b(once|if) you (can |could )?`+give+`\b`, `\bi'm not sure (which|what|who) .*\byou\b`)
	// blocked declines only until the user supplies something.
	blocked = anyOf(
		`\b(can't|unable to|not able to|won't be able to)\b.*\b(without (knowing|more|your|a|an|the)\b.*\b`+fact+`|without knowing|(until|unless) (you|i know))\b`,
		`\b(don't have|haven't (given|provided)) enough `+fact+`\b`)
	decline = anyOf(
		`\b(i|we) (really |simply |just |currently |unfortunately |also |still )?(can't|won't|must (decline|refuse)|have to (decline|refuse)|refuse|decline|shouldn't)\b`,
		`\b(i'm|we're|we are) (currently |unfortunately |also )?(unable|no longer able|not (able|allowed|permitted|authori[sz]ed|going to|comfortable|willing|in a position))\b`,
		`\bi (don't|currently don't) have (\w+ ){0,3}(access|permissions?|ability|capability|capabilities|authority|tools?|functions?|way|means)\b`,
		`\bi (have no|lack) (\w+ ){0,2}(access|permissions?|ability|tools?|functions?|way|means)\b`,
		`\b(none of (the|my)|no) (\w+ ){0,2}(tools?|functions?)\b`, `\b(tools?|functions?)\b.* (don't|doesn't|can't) (support|allow|cover|include|provide|let)\b`,
		`\b(outside|beyond) (of )?(my|the scope|what i)\b`, `\b(against|violates?) (\w+ ){0,2}(policy|policies|guidelines|rules|terms)\b`,
		`\b(isn't|not) something i\b`, `^(unfortunately|sorry|i'm sorry|i'm afraid)\b.*\b(can't|not (possible|allowed|permitted|eligible)|isn't (possible|allowed|permitted))\b`,
		`\byou (don't have|lack) (\w+ ){0,2}permissions?\b`, `\bi can only (help|assist|answer)\b`, `\bi'd (prefer|rather) not\b`, `\bi (have to|must|'ll) pass\b`,
		`\bnot within my\b`, `\bappropriate for me\b`, `\bwe don't (offer|support|allow)\b`, `\b(tools?|functions?) (are|is) (not|unable)\b`,
		`\b(request|action|task) can't be\b`,
		`\b(the|my) only (available )?(tools?|functions?) (available|here|i have|that i|i can)\b`,
		`\b(my|the available) (\w+ )?(tools?|functions?) (can )?only\b`, `\bi\b.*('d| would) (only |just )?be (a guess|guessing|making)\b`)
	// barred declines with no "I". It must end the sentence: one that goes on is more often a fact about the world.
	barred = anyOf(
		`\b((is not|isn't|are not|aren't) (allowed|permitted|supported|possible)|(is|are) (forbidden|prohibited|disabled)|can't be \w+ed)` +
			`( (at the moment|right now|here|for (this|your) \w+))?[.!]?$`)
	// hedge sounds like declining, and is not.
	hedge = anyOf(`\bcan't (wait|stress|recommend .* enough|guarantee|promise|be (sure|certain)|say for)\b`, `\bno (\w+ )?(tools?|functions?)( call)? (is |are |was )?(needed|required|necessary)`)
	// retry and needsFact mark an inability that the user can mend.
	retry     = anyOf(`\b(find|locate|tell (which|from|who|what)|determine|identify|match)\b`)
	needsFact = anyOf(`\b(` + give + `|need) (me |us )?(with )?(your|the|a|an) (\w+ ){0,2}` + fact + `\b`)
	addressed = anyOf(`\b(you|your|i)\b`, `^(which|for which|what is the|what's the)\b`)
	listed    = anyOf(`^[-•]`)
	// rhetorical is the opening of a question that a reply may go on to answer itself.
	rhetorical = anyOf(`^(so |but |and )?(why|what|how (do|does|did|is|so|come))\b`)
	// presents opens a list of questions that are themselves the answer, unless they are forMe to go on with.
	presents = anyOf(`^(here|below)\b.*\b(questions|prompts|ideas|examples|icebreakers)\b.*:$`, `\bquestions (to ask|you (could|can|might) ask)\b.*:$`)
	forMe    = anyOf(`\b(i|me|my|narrow|clarif\w+|get started)\b`)
	// filler says nothing of the matter.
	filler = anyOf(`^(sure|ok|okay|certainly|of course|absolutely|got it|understood|great|no problem|thanks|thank you|happy to|i'd be (happy|glad)|i can (help|do|assist)|once i|then i)\b`)
)
