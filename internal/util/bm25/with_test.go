package bm25

import (
	"slices"
	"testing"
)

func TestWithScoresAsOneIndexWould(t *testing.T) {
	const query = "rain in the city"
	documents := []string{"the weather in a city", "send mail", "city bus times", "rain rain city", "the the the"}
	base := New(documents[:3])
	before := base.Scores(query)
	grown, _ := base.With(documents[3:]), base.With([]string{"another city"})
	if got, want := grown.Scores(query), New(documents).Scores(query); !slices.Equal(got, want) || !slices.Equal(base.Scores(query), before) {
		t.Errorf("got %v, want %v", got, want)
	}
}
