package sweep

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/nights"
)

// deliverTo delivers messages to a webhook that answers each text with a status. It returns what arrived, and what is still in the saved outbox.
func deliverTo(t *testing.T, answer func(text string) int, messages ...string) (arrived, kept []string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var post struct{ Text string }
		body, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(body, &post)
		status := answer(post.Text)
		if w.WriteHeader(status); status == http.StatusOK {
			arrived = append(arrived, post.Text)
		}
	}))
	s := &sweep{Options: Options{Runs: t.TempDir()}, listeners: listeners{webhook: listener{"HOOK", server.URL}}}
	var deliverErr error
	err := s.locked(func() error {
		for _, message := range messages {
			s.queue(message)
		}
		err := s.Book.Save(s.Root)
		deliverErr = s.deliver(t.Context())
		return err
	})
	server.Close()
	root, rootErr := rundir.OpenRoot(s.Runs)
	if err != nil || rootErr != nil {
		t.Fatal(err, rootErr)
	}
	book, err := nights.Read(root)
	if err != nil {
		t.Fatal(err)
	}
	if (deliverErr != nil) != (len(book.Outbox) > 0) {
		t.Errorf("%d messages are kept, and the error is %v", len(book.Outbox), deliverErr)
	}
	return arrived, book.Outbox
}

func refusing(status int, refuses func(text string) bool) func(string) int {
	return func(text string) int {
		if refuses(text) {
			return status
		}
		return http.StatusOK
	}
}

// Discord answers 400 to a text of over 2,000 characters.
func TestAMessageThatIsTooLongForTheWebhookArrivesInParts(t *testing.T) {
	message := "toolcanary, night N\n" + strings.Repeat("Alert: m got worse.\n  "+strings.Repeat("é", 1200)+"\n", 3)
	arrived, kept := deliverTo(t, refusing(http.StatusBadRequest, func(text string) bool { return utf8.RuneCountInString(text) > 2000 }), message)
	if all := strings.Join(arrived, ""); len(kept) != 0 || strings.Count(all, "m got worse") != 3 || strings.Count(all, "é") != 3600 {
		t.Errorf("%d messages are kept, and these arrived: %q", len(kept), arrived)
	}
}

func TestARefusedMessageHoldsUpNoOther(t *testing.T) {
	arrived, kept := deliverTo(t, refusing(http.StatusBadRequest, func(text string) bool { return text == "two" }), "one", "two", "three")
	if !slices.Equal(arrived, []string{"one", "three"}) || !slices.Equal(kept, []string{"two"}) {
		t.Errorf("%q arrived, and %q is kept", arrived, kept)
	}
}

// Slack answers 410 for an archived channel.
func TestMessagesForAChannelThatIsGoneAreKeptInOrder(t *testing.T) {
	if _, kept := deliverTo(t, func(string) int { return http.StatusGone }, "one", "two"); !slices.Equal(kept, []string{"one", "two"}) {
		t.Errorf("%q is kept", kept)
	}
}
