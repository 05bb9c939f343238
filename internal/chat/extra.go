package chat

// BeforeExtraPost has allow called before each POST beyond a Try's first, so that a limit on
// requests can count it. Try returns an error from allow as it is. Call it once, before any Try.
func (c *Client) BeforeExtraPost(allow func() error) { c.allowExtra = allow }

// denied carries an error from allow past the code that reads failures, so it does not unwrap.
type denied struct{ error }

func (c *Client) mayPostAgain() error {
	if c.allowExtra != nil {
		if err := c.allowExtra(); err != nil {
			return denied{err}
		}
	}
	return nil
}
