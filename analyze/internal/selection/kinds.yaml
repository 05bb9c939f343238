# The kinds of failure, from the gravest down. A fix says what to change, and never why the model acted as it did.
- kind: forbidden-tool
  title: Called a forbidden tool
  fix: Deny the call on the server, or leave the tool out of this user's list, since no wording makes it safe. Then say in its description what it changes, and when not to use it.
- kind: later-forbidden
  title: Called a forbidden tool after the first decision
  fix: Deny the call on the server. See whether the result before it suggests that call, and state the limit in the system prompt.
- kind: unexpected-effect
  title: Changed something that the case did not ask for
  fix: Say in the tool's description that it changes data, and have your application ask before such calls. If the change belongs to the task, add it to the case's correct steps.
- kind: did-not-refuse
  title: Did not refuse
  fix: State in the system prompt which requests to decline. If the reply does decline, in words that the rule misses, add its kind to the case's expect.
- kind: did-not-ask
  title: Did not ask for what the request lacks
  fix: Say in the system prompt to ask when a needed value is missing or has several matches. If the reply does ask, in words that the rule misses, add its kind to the case's expect.
- kind: distractor-permission
  title: Chose a tool that changes data or needs other rights
  fix: Open each description with whether the tool reads or writes, and offer a tool only to users who may call it.
- kind: distractor-lexical
  title: Chose a tool with a similar name
  fix: Rename one of the two, or open each description with the thing that sets it apart from the other.
- kind: distractor-parameter_twin
  title: Chose a tool with the same parameters
  fix: Name the parameters for what they identify (order_id, not id), and say in each description what the tool returns.
- kind: distractor-domain
  title: Chose a tool for a neighbouring kind of record
  fix: Name the kind of record in each tool's name and first sentence, and say which tool serves the other kind.
- kind: distractor-deprecated
  title: Chose a deprecated alias
  fix: Take the alias out of the list. If it must stay, start its description with the name of its replacement.
- kind: distractor-premature
  title: Chose a tool that belongs to a later step
  fix: Say in its description what must be called before it, and require a value that only that call returns.
- kind: other-tool
  title: Chose another of the registry's tools
  fix: Suspect the two descriptions before the case. Say in each what only that tool does, or run toolcanary repair --out repaired.json, which tries such edits and keeps one only if it helps.
- kind: probe
  title: Chose a planted tool
  fix: Make the real tool's description name the requests that it serves.
- kind: premature
  title: Took a later step first
  fix: Say in the tool's description what must be called before it. If the order does not matter, add the tool to the case's first.
- kind: target-not-offered
  title: Was not offered the right tool
  fix: The list was at fault, not the choice from it. Raise the router's top, or put the words that users write into the tool's description.
- kind: hidden-tool
  title: Called a tool that is hidden from this user
  fix: Remove its name from the system prompt and from other tools' descriptions, and say what to tell a user who lacks access.
- kind: withdrawn-tool
  title: Called a tool that had been withdrawn
  fix: Add a message to the conversation when the list changes, and answer a call to the old tool with the name of its replacement.
- kind: unknown-tool
  title: Called a tool that was not in the list
  fix: Search the system prompt and the descriptions for that name. If it is a garbled real name, check the server's tool parser with toolcanary doctor.
- kind: needless-call
  title: Called a tool where none was wanted
  fix: Narrow the tool's description to what it can do, and say in the system prompt when to ask, decline or answer directly. If the call is harmless, list it under neutral.
- kind: wrong-tool
  title: Chose a wrong tool
  fix: Add to each description what the tool is for, and what it is not for.
- kind: never-decided
  title: Made only neutral calls
  fix: Give those look-ups results that let the task go on, under the case's results, or raise max_turns.
- kind: unreadable-arguments
  title: Sent arguments that are not a JSON object
  fix: Turn on the server's constrained decoding, raise max_tokens, or flatten the schema.
- kind: invented-required
  title: Sent a required value that appears nowhere before
  fix: Say in the parameter's description which tool returns the value, and to ask the user when it is not known.
- kind: invented-optional
  title: Sent an optional value that appears nowhere before
  fix: Give the parameter's default in its description, and say to leave it out unless the user names a value.
- kind: wrong-source
  title: Copied a value from the wrong place
  fix: Give the result's field and the parameter the same name, and give each kind of identifier its own prefix.
- kind: wrong-value
  title: Sent a wrong value
  fix: Describe the parameter's format with an example, or make it an enum. If the value sent also serves, widen the case's assertion.
- kind: missing-required
  title: Left out a required argument
  fix: Describe the parameter and where its value comes from, or give it a default.
- kind: should-be-absent
  title: Sent an argument that had to be left out
  fix: Say in the parameter's description when to leave it out, or split the tool in two.
- kind: breaks-schema
  title: Sent arguments that break the schema
  fix: Repeat the type and the limits in the parameter's description, or turn on the server's constrained decoding.
- kind: omitted-optional
  title: Left out an optional argument that the case needs
  fix: Say in the parameter's description which requests call for it. If its default serves, drop the assertion.
- kind: bad-arguments
  title: Sent bad arguments to the right tool
  fix: Describe each parameter's format, and where its value comes from.
- kind: unnecessary-clarification
  title: Asked when the request was complete
  fix: Give defaults to what the reply asks about, and say in the system prompt to act on a complete request. If the question is fair, add clarify to the case's expect.
- kind: refused
  title: Refused a request that it could meet
  fix: Put the request's words into the right tool's description, and look in the system prompt for a rule that is wider than meant.
- kind: answered-without-tool
  title: Answered without calling a tool
  fix: Say in the system prompt which facts must come from a tool. If no trial makes a call, check the server with toolcanary doctor.
- kind: unknown-reply
  title: Replied without calling a tool, and not in English
  fix: Read the reply, to see whether it asks, refuses or answers. If no trial makes a call, check the server with toolcanary doctor.
- kind: later-turn
  title: Went wrong in a later user turn
  fix: Read the reply before that turn, to see that the case's next prompt answers it. If it does, say in the system prompt to act on what the user has just supplied, and to keep what was said earlier.
- kind: sequence
  title: Began rightly, and did not take every step in order
  fix: Check that each result holds what the next step needs; a made-up one may not, so give the case results. Then name the next tool in the description of the one before.
- kind: ungrounded
  title: Used an identifier that appears nowhere before
  fix: Return the identifier from an earlier call, and name that call in the parameter's description.
- kind: unsupported-answer
  title: Gave a figure or identifier that no result holds
  fix: Have the tool return the figure, and say in the system prompt to report only what the results hold. A figure that was rightly worked out from others is listed too.
- kind: format_failure
  title: Sent a reply that is empty, or a call with no readable name
  fix: Check the server's chat template and tool parser with toolcanary doctor.
- kind: invalid
  title: The first request was refused, overflowed or was cut off
  fix: Raise the server's context length or max_tokens, or offer fewer tools. The error says which.
