package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"toolcanary/internal/doc"
	"toolcanary/internal/event"
	"toolcanary/internal/fault"
)

// Failure is a request that gave no reply, for a reason that may spare other requests.
type Failure struct {
	Ending  event.Ending
	Message string
	// Unreachable says that no connection could be made at all.
	Unreachable bool
	// Overloaded says that the server asks for fewer requests at once.
	Overloaded bool
	// RetryAfter is how long the server asked to be left alone, or 0.
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Message }

const (
	maxRetryAfter    = 5 * time.Minute
	statusOverloaded = 529
)

// Servers tell these causes apart only in words.
var (
	saysOverflow = regexp.MustCompile(`(?i)context[_ ](length|window)|exceed_context_size|exceeds the available context|maximum model length|` +
		`prompt is too long|input (is )?too (long|large)|input token count.*exceeds|too many (input )?tokens|longer than the (model|maximum)`)
	saysUnparsedCall = regexp.MustCompile(`(?i)failed to parse (input|tool call)|error parsing tool call|tool_use_failed|does not match the expected .*format`)
	saysQuotaSpent   = regexp.MustCompile(`(?i)insufficient_quota|budget has been exceeded|budget_exceeded|credit balance`)
	saysUnknownModel = regexp.MustCompile(`(?i)model_not_found|invalid model|unknown model|model\b.{0,120}(not found|does not exist)`)
	saysNoTools      = regexp.MustCompile(`(?i)enable-auto-tool-choice|does not support tools|requires --jinja|tools? (are|is|use is) not supported`)
	saysBadParameter = regexp.MustCompile(`(?i)unsupported[_ ](parameter|value)|unrecognized request argument|unknown[_ ]parameter`)
)

const noToolsFix = "Start the server with tool calling on (vLLM: --enable-auto-tool-choice --tool-call-parser NAME; llama-server: --jinja, with a model trained on tools), " +
	"or put the tools in the prompt with --tools-as prompt (tools_as: prompt in the config)."

func (c *Client) transportFailure(err error) error {
	failure := &Failure{Ending: event.EndedInfra, Message: c.describe(err)}
	if network, ok := errors.AsType[*net.OpError](err); ok && network.Op == "dial" {
		failure.Unreachable = true
	} else if errors.Is(err, context.DeadlineExceeded) {
		failure.Message = fmt.Sprintf("no reply within %d s (timeout_seconds)", c.model.TimeoutSeconds)
	}
	return failure
}

// classify turns an answer that holds no reply into a *Failure, or into an error that stops the run.
func (c *Client) classify(answer httpAnswer) error {
	const bytesThatMatter = 64 << 10
	status, body := answer.status, answer.body[:min(len(answer.body), bytesThatMatter)]
	message := fmt.Sprintf("HTTP %d: %s", status, c.quote(errorText(body)))
	failure := func(ending event.Ending) error { return &Failure{Ending: ending, Message: message} }
	refused := status >= 400 && status < 500
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return c.fatal(message, "Put a valid key in an environment variable, and name it with --api-key-env (api_key_env in the config).")
	case status >= 300 && status < 400:
		return c.fatal("it redirects to "+c.quote(answer.header.Get("Location")), "Use that address as the url.")
	case status == http.StatusPaymentRequired || saysQuotaSpent.Match(body):
		return fault.Incomplete(fmt.Sprintf("model %q: the quota is spent: %s", c.model.Name, message), "Raise it, then run the same command to resume.")
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status == http.StatusConflict:
		// A rate limit may speak of "too many tokens", so it is settled before overflow.
	case status == http.StatusRequestEntityTooLarge || saysOverflow.Match(body):
		return failure(event.EndedContext)
	case saysUnparsedCall.Match(body):
		return failure(event.EndedFormatFailure) // retrying until it parses would bias the sample
	case saysNoTools.Match(body):
		return c.fatal(message, noToolsFix)
	case refused && saysUnknownModel.Match(body):
		return c.fatal(message, "Give a model name that the server lists at /v1/models.")
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented:
		return c.fatal(message, "Check the model's name, and that the url is the server's OpenAI-compatible base, which usually ends in /v1.")
	case refused && saysBadParameter.Match(body):
		return c.fatal(message, "Remove that parameter from params.")
	case refused:
		return failure(event.EndedRefused)
	}
	return &Failure{Ending: event.EndedInfra, Message: message, RetryAfter: retryAfter(answer.header),
		Overloaded: status == http.StatusTooManyRequests || status == statusOverloaded}
}

// errorText finds the message in the error bodies of the common servers, or returns the body.
func errorText(body []byte) string {
	root := doc.Raw(body).Node()
	inner := root.Get("error")
	text := cmp.Or(inner.Get("message").Str(), inner.Str(), root.Get("message").Str(), root.Get("detail").Str(), string(root.Raw()), string(body), "an empty body")
	if needed := inner.Get("n_prompt_tokens"); needed.Is(doc.Number) {
		text += " (" + needed.Text + " tokens needed)"
	}
	return text
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	if when, err := http.ParseTime(value); err == nil {
		return min(time.Until(when), maxRetryAfter)
	}
	return 0
}
