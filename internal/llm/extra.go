package llm

import "context"

// BeforeExtraPost has allow called before each POST beyond a Try's first, so that a limit on
// requests can count it. Try returns an error from allow as it is. Call it once, before any Try.
func (c *Client) BeforeExtraPost(allow func() error) { c.allowExtra = allow }

// Meter holds Complete and Ask to a budget: allow is called before each of their POSTs, and charge with each reply.
// It takes the place of BeforeExtraPost.
func (c *Client) Meter(allow func() error, charge func(*Conversation, Response)) {
	c.allowExtra, c.charge = allow, charge
}

func (c *Client) meteredTry(ctx context.Context, conversation *Conversation) (Response, error) {
	if c.charge == nil {
		return c.Try(ctx, conversation)
	}
	if err := c.allowExtra(); err != nil {
		return Response{}, err
	}
	response, err := c.Try(ctx, conversation)
	if err == nil {
		c.charge(conversation, response)
	}
	return response, err
}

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
