package llm

import "context"

// Meter holds the client to a budget. Call it once, before any Try. allow is called before each POST beyond a Try's first,
// and Try returns an error from it as it is. With a charge, Complete and Ask call allow for the first too, and charge with each reply.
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
