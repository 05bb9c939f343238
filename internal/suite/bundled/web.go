package bundled

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const maxHits = 3

type page struct {
	URL     string `yaml:"url"`
	Title   string `yaml:"title"`
	Snippet string `yaml:"snippet"`
	Rest    string `yaml:"rest"`
}

var pages = fixture[page]("pages.yaml")

func (p page) text() string { return p.Snippet + " " + p.Rest }

var stopWords = strings.Fields("a an and are at by for from how in is it of on s the to what when where which with")

// terms splits text into search terms, with plurals roughly removed.
func terms(text string) []string {
	var found []string
	notWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), notWord) {
		if !slices.Contains(stopWords, word) {
			found = append(found, strings.TrimSuffix(word, "s"))
		}
	}
	return found
}

// termCounts maps a term to the pages that hold it, and how often each does.
var termCounts = sync.OnceValue(func() map[string]map[int]float64 {
	counts := map[string]map[int]float64{}
	for i, p := range pages() {
		for _, term := range terms(p.Title + " " + p.text()) {
			if counts[term] == nil {
				counts[term] = map[int]float64{}
			}
			counts[term][i]++
		}
	}
	return counts
})

type searchResult struct {
	Results []hit `json:"results"`
}

type hit struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet"`
	score   float64
}

// searchWeb ranks by TF-IDF, with a term's count saturating as in BM25.
func searchWeb(_ *World, a args) (searchResult, error) {
	if strings.TrimSpace(a.text["query"]) == "" {
		return searchResult{}, errors.New("the query is empty")
	}
	hits := make([]hit, len(pages()))
	for i, p := range pages() {
		hits[i] = hit{Title: p.Title, URL: p.URL, Snippet: p.Snippet}
	}
	for _, term := range terms(a.text["query"]) {
		counts := termCounts()[term]
		for i, n := range counts {
			hits[i].score += math.Log(1+float64(len(hits))/float64(len(counts))) * n / (n + 1)
		}
	}
	hits = slices.DeleteFunc(hits, func(h hit) bool { return h.score == 0 })
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	return searchResult{hits[:min(len(hits), maxHits)]}, nil
}

type fetched struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

func fetchPage(_ *World, a args) (fetched, error) {
	want := bareURL(a.text["url"])
	for _, p := range pages() {
		if bareURL(p.URL) == want {
			return fetched{p.URL, p.Title, p.text()}, nil
		}
	}
	return fetched{}, fmt.Errorf("404 Not Found: %.100q", a.text["url"])
}

// bareURL keeps only the host and the path.
func bareURL(url string) string {
	url = fold(url)
	for _, prefix := range []string{"https://", "http://", "www."} {
		url = strings.TrimPrefix(url, prefix)
	}
	if i := strings.IndexAny(url, "?#"); i >= 0 {
		url = url[:i]
	}
	return strings.TrimRight(url, "/.")
}
