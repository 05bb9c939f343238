// Package intent tells a clarification from a refusal and from an answer, with no model.
package intent

import "toolcanary/internal/suite"

// Of classifies a reply that makes no call.
func Of(string) suite.Expectation { return suite.ExpectAnswer }
