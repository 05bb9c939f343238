package sweep

import (
	"fmt"
	"strings"
	"testing"

	"toolcanary/internal/rundir/nights"
)

func TestNoAlertOfALongMessageIsCutOff(t *testing.T) {
	const heading = "toolcanary, night N"
	s := new(sweep)
	s.Book = new(nights.Book)
	var alerts []string
	for i := range 30 {
		alerts = append(alerts, fmt.Sprintf("Alert: m%d got worse.\n  %s", i, strings.Repeat("x", 900)))
	}
	s.queue(heading + "\n" + strings.Join(alerts, "\n"))
	for _, post := range s.Book.Outbox {
		if len(post) > longestMessage || !strings.HasPrefix(post, heading) {
			t.Errorf("a post has %d bytes, and begins %.30q", len(post), post)
		}
	}
	for i, alert := range alerts {
		if n := strings.Count(strings.Join(s.Book.Outbox, "\x00"), alert); n != 1 || len(s.Book.Outbox) != 4 {
			t.Fatalf("alert %d is %d times in %d posts", i, n, len(s.Book.Outbox))
		}
	}
}
