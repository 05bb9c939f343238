package event

import "cmp"

// OutputTokens is a reply's completion tokens with its thinking, which Gemini and xAI bill as output but count only in the total.
// A count is nil where the server gave none.
func OutputTokens(prompt, completion, total *int64) *int64 {
	if prompt != nil && *prompt > 0 && total != nil && *total-*prompt > *cmp.Or(completion, new(int64)) {
		return new(*total - *prompt)
	}
	return completion
}
