package limiter

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"toolcanary/internal/config"
)

// The tests that wait run on synctest's clock, where a wait takes no real time and is measured exactly.

// fill takes every free place. The requests that it left waiting give up at the next release.
func fill(t *testing.T, l *Limiter) (tickets []Ticket) {
	const requests = 64
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	admitted := make(chan Ticket, requests)
	for range requests {
		go func() {
			if ticket, err := l.Acquire(ctx); err == nil {
				admitted <- ticket
			}
		}()
	}
	for synctest.Wait(); len(admitted) > 0; {
		tickets = append(tickets, <-admitted)
	}
	return tickets
}

func TestTheBoundFollowsTheServer(t *testing.T) {
	// Each letter is a wave that fills the limiter, and whose requests are all overloaded, all succeed or all fail.
	for waves, want := range map[string][]int{
		"ooooooo":    {32, 16, 8, 4, 2, 1, 1},
		"osssssssss": {32, 16, 18, 20, 22, 24, 27, 30, 32, 32},
		"ooooosss":   {32, 16, 8, 4, 2, 1, 2, 3},
		"foffs":      {32, 32, 16, 16, 16},
	} {
		synctest.Test(t, func(t *testing.T) {
			l := New(32)
			var sizes []int
			for _, outcome := range waves {
				tickets := fill(t, l)
				sizes = append(sizes, len(tickets))
				for _, ticket := range tickets {
					if outcome == 'o' {
						l.ReleaseOverloaded(ticket, 0)
					} else {
						l.Release(outcome == 's')
					}
				}
			}
			if !slices.Equal(sizes, want) {
				t.Errorf("%s: waves of %v, want %v", waves, sizes, want)
			}
		})
	}
}

func acquire(t *testing.T, l *Limiter, n int) (tickets []Ticket) {
	t.Helper()
	for range n {
		ticket, err := l.Acquire(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		tickets = append(tickets, ticket)
	}
	return tickets
}

func TestTheBoundFallsToHalfOfWhatWasInFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New(32)
		for _, ticket := range acquire(t, l, 6) {
			l.ReleaseOverloaded(ticket, 0)
		}
		if got := len(fill(t, l)); got != 3 {
			t.Errorf("%d are let in", got)
		}
		l.Release(false)
	})
}

func TestARetryIsWorthItOnlyIfTheBoundFell(t *testing.T) {
	l := New(2)
	for i, ticket := range acquire(t, l, 2) {
		if !l.ReleaseOverloaded(ticket, 0) {
			t.Errorf("request %d of 2 was told that the bound stayed", i+1)
		}
	}
	if l.ReleaseOverloaded(acquire(t, l, 1)[0], 0) {
		t.Error("a request that was alone was told that the bound fell")
	}
}

func TestAReleaseLetsOneWaitingRequestIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := New(1)
		acquire(t, l, 1)
		ctx, cancel := context.WithCancel(t.Context())
		outcomes := make(chan error, 3)
		for range cap(outcomes) {
			go func() {
				_, err := l.Acquire(ctx)
				outcomes <- err
			}()
		}
		synctest.Wait()
		l.Release(true)
		if synctest.Wait(); len(outcomes) != 1 || <-outcomes != nil {
			t.Error("not exactly one request was let in")
		}
		cancel()
		l.Release(false)
		for range 2 {
			if err := <-outcomes; !errors.Is(err, context.Canceled) {
				t.Errorf("after the context ended, a request got %v", err)
			}
		}
	})
}

func TestTheLongestPauseHoldsUnlessTheContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, began := New(4), time.Now()
		tickets := acquire(t, l, 2)
		l.ReleaseOverloaded(tickets[0], time.Minute)
		l.ReleaseOverloaded(tickets[1], time.Second)
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		if _, err := l.Acquire(ctx); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) != 5*time.Second {
			t.Errorf("got %v after %s", err, time.Since(began))
		}
		if acquire(t, l, 1); time.Since(began) != time.Minute {
			t.Errorf("let in after %s", time.Since(began))
		}
	})
}

func TestRunsShareAPaceForEachModel(t *testing.T) {
	for perMinute, want := range map[float64]time.Duration{0: 0, 30: 8 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			var shared Shared
			began := time.Now()
			for range 5 {
				for _, name := range []string{"a", "b"} {
					if err := shared.Pace(config.Model{Name: name, RequestsPerMinute: perMinute}).Wait(t.Context()); err != nil {
						t.Fatal(err)
					}
				}
			}
			if took := time.Since(began); took != want {
				t.Errorf("5 requests for each of 2 models, at %g a minute, took %s", perMinute, took)
			}
		})
	}
}

func TestRunsShareALimiterForEachReplica(t *testing.T) {
	var shared Shared
	of := func(name, url string) *Limiter { return shared.Limiter(config.Model{Name: name, URL: url}) }
	first := of("m", "a")
	if of("m", "a") != first {
		t.Error("one replica has two limiters")
	}
	if of("m", "b") == first || of("n", "a") == first {
		t.Error("another replica or model has the same limiter")
	}
}
