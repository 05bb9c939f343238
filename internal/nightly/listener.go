package nightly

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
	"toolcanary/internal/doc"
	"toolcanary/internal/fault"
	"toolcanary/internal/termtext"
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
)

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

// post sends a message as Slack's incoming webhooks take it.
func (l listener) post(ctx context.Context, message string) error {
	body := doc.Compact(struct {
		Text        string `json:"text"`
		Markdown    bool   `json:"mrkdwn"`
		UnfurlLinks bool   `json:"unfurl_links"`
	}{Text: plainText.Replace(termtext.Shorten(strings.TrimSpace(message), longestMessage))})
	if problem := l.send(ctx, http.MethodPost, body); problem != "" {
		return fault.Incomplete("the webhook in "+l.variable+" "+problem, "Check its URL. The next sweep sends the messages of a night again.")
	}
	return nil
}

func (l listener) ping(ctx context.Context) error {
	if problem := l.send(ctx, http.MethodGet, ""); problem != "" {
		return fault.Incomplete("the night is finished, but the heartbeat in "+l.variable+" "+problem, "Check its URL.")
	}
	return nil
}

// send returns what went wrong, or "".
func (l listener) send(ctx context.Context, method, body string) (problem string) {
	for try := 0; l.url != "" && try < tries; try++ {
		select {
		case <-ctx.Done():
			return "was not reached before the sweep was stopped"
		case <-time.After(time.Duration(try*try) * firstPause):
		}
		status, err := l.request(ctx, method, body)
		switch {
		case err != nil:
			problem = "cannot be reached: " + reasonOf(err)
		case status < http.StatusMultipleChoices:
			return ""
		default:
			if problem = fmt.Sprint("answered with status ", status); status < http.StatusInternalServerError && status != http.StatusTooManyRequests {
				return problem
			}
		}
	}
	return problem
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
