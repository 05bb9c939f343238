package sweep

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"
	"time"

	"toolcanary/internal/config"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// The variables that are read, if they are set, when the config names no others.
const (
	webhookVariable   = "TOOLCANARY_WEBHOOK_URL"
	heartbeatVariable = "TOOLCANARY_HEARTBEAT_URL"
)

const (
	tries          = 3
	firstPause     = 500 * time.Millisecond
	requestTimeout = 10 * time.Second
	// longestMessage is within Slack's 40,000 characters, even if each is escaped.
	longestMessage = 8000
	// shortMessage leaves room for escapes within the 2,000 characters that Discord's Slack-compatible webhooks take.
	shortMessage = 1500
)

// errMessageRefused is the cause of a webhook's refusal that is about the message, and not about the address.
var errMessageRefused = errors.New("the message was refused")

type listeners struct{ webhook, heartbeat listener }

// listener is someone who is told over HTTP. The url is a secret, so errors name only the variable. With no url, nobody is told.
type listener struct{ variable, url string }

func listenersOf(policy config.Sweep) (listeners, error) {
	webhook, webhookErr := listenerIn(policy.WebhookEnv, webhookVariable)
	heartbeat, heartbeatErr := listenerIn(policy.HeartbeatEnv, heartbeatVariable)
	return listeners{webhook, heartbeat}, cmp.Or(webhookErr, heartbeatErr)
}

func listenerIn(named, otherwise string) (listener, error) {
	variable := cmp.Or(named, otherwise)
	value := strings.TrimSpace(os.Getenv(variable))
	address, err := url.Parse(value)
	switch {
	case value == "" && named == "":
		return listener{}, nil
	case value == "":
		return listener{}, fault.Input("sweep", "the config names the environment variable "+variable+", which is not set", "Export it, or remove its key from the config.")
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return listener{}, fault.Input(variable, "does not hold an http or https address", "Set it to the whole URL, with no quotes inside the value.")
	}
	return listener{variable, value}, nil
}

// plainText keeps a tool's or a model's words from becoming a link or a call to the whole channel.
var plainText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;",
	"@channel", "@ channel", "@here", "@ here", "@everyone", "@ everyone", "@all", "@ all")

// post sends a message as Slack's incoming webhooks take it. One that is refused may be too long, so it is tried in short parts.
func (l listener) post(ctx context.Context, message string) error {
	err := l.postWhole(ctx, message)
	if !errors.Is(err, errMessageRefused) || len(message) <= shortMessage {
		return err
	}
	for _, part := range parts(message, shortMessage) {
		if err := l.postWhole(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

func (l listener) postWhole(ctx context.Context, message string) error {
	body := tree.Compact(struct {
		Text        string `json:"text"`
		Markdown    bool   `json:"mrkdwn"`
		UnfurlLinks bool   `json:"unfurl_links"`
	}{Text: plainText.Replace(display.Shorten(strings.TrimSpace(message), longestMessage))})
	status, problem := l.send(ctx, http.MethodPost, body)
	if problem == "" {
		return nil
	}
	failure := &fault.Error{
		Problem: "the webhook in " + l.variable + " " + problem, Fix: "Check its URL. The next sweep sends the messages of a night again.", Status: fault.StatusIncomplete,
	}
	if status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge {
		failure.Cause = errMessageRefused
	}
	return failure
}

func (l listener) ping(ctx context.Context) error {
	if _, problem := l.send(ctx, http.MethodGet, ""); problem != "" {
		return fault.Incomplete("the night is finished, but the heartbeat in "+l.variable+" "+problem, "Check its URL.")
	}
	return nil
}

// send returns the last status, and what went wrong or "".
func (l listener) send(ctx context.Context, method, body string) (status int, problem string) {
	for try := 0; l.url != "" && try < tries; try++ {
		select {
		case <-ctx.Done():
			return 0, "was not reached before the sweep was stopped"
		case <-time.After(time.Duration(try*try) * firstPause):
		}
		var err error
		switch status, err = l.request(ctx, method, body); {
		case err != nil:
			problem = "cannot be reached: " + reasonOf(err)
		case status < http.StatusMultipleChoices:
			return status, ""
		default:
			if problem = fmt.Sprint("answered with status ", status); status < http.StatusInternalServerError && status != http.StatusTooManyRequests {
				return status, problem
			}
		}
	}
	return status, problem
}

func (l listener) request(ctx context.Context, method, body string) (status int, err error) {
	request, err := http.NewRequestWithContext(ctx, method, l.url, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	// A redirect would drop the message and still end in 200, or hand the URL on as the referrer.
	client := http.Client{Timeout: requestTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	_ = response.Body.Close()
	return response.StatusCode, nil
}

// reasonOf does without the error's own words, which quote the URL.
func reasonOf(err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "its host name is unknown"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "its certificate is not trusted"
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	if os.IsTimeout(err) {
		return "it did not answer in time"
	}
	return "the connection failed"
}
