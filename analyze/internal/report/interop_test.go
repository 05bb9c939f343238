//go:build interop

package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// browser is a tab of a real Chromium, with all that its page logged or asked for.
type browser struct {
	t   *testing.T
	ctx context.Context

	mu               sync.Mutex
	logged, requests []string
}

func startBrowser(t *testing.T) *browser {
	path, err := exec.LookPath("chromium")
	check(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WindowSize(1280, 900))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	b := &browser{t: t}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	b.ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(b.hear))
	t.Cleanup(cancel)
	return b
}

func (b *browser) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, e.Request.URL)
	case *runtime.EventConsoleAPICalled:
		b.logged = append(b.logged, fmt.Sprint("console.", e.Type))
	case *runtime.EventExceptionThrown:
		b.logged = append(b.logged, fmt.Sprintf("%+v", e.ExceptionDetails.Exception))
	case *cdplog.EventEntryAdded:
		b.logged = append(b.logged, e.Entry.Text)
	}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *browser) open(report string) (address string) {
	path := filepath.Join(b.t.TempDir(), "index.html")
	check(b.t, os.WriteFile(path, []byte(report), 0o600))
	address = (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	b.do(chromedp.Navigate(address))
	return address
}

// await waits for a condition in JavaScript. chromedp's own polling needs eval, which the page forbids.
func (b *browser) await(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); b.read("String(Boolean("+condition+"))") != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s\nThe page logged %q", condition, b.heard(&b.logged))
		}
	}
}

func (b *browser) read(expression string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](expression))
	check(b.t, err)
	return text
}

func (b *browser) heard(list *[]string) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(*list)
}

func (b *browser) wantQuiet(address string) {
	b.t.Helper()
	if logged, requests := b.heard(&b.logged), b.heard(&b.requests); len(logged) > 0 || !slices.Equal(requests, []string{address}) {
		b.t.Errorf("the page logged %q, and asked for %q", logged, requests)
	}
}

const (
	heatmapCell   = chromedp.CSS("#types td a")
	hasTranscript = `document.querySelector("dialog[open] .transcript")`
	isClosed      = `!document.querySelector("dialog[open]") && !location.hash`
	dialogText    = `document.querySelector("dialog").innerText`
)

func TestInteropChromium(t *testing.T) {
	const markup = `"'></script><script>window.ran=1</script><img src=x onerror="window.ran=1"><!--&amp;`
	_, report := fixture(markup).render(t)
	b := startBrowser(t)
	address := b.open(report)

	b.do(chromedp.Click(heatmapCell))
	b.await(hasTranscript)
	says(t, b.read(dialogText), "2 trials match", "trapped by: semantic", "qwen"+markup+" (tools_as: prompt)",
		"Is it raining?"+markup, "called fetch_weather"+markup, "Its data is stale."+markup, "Dry."+markup, "It is not."+markup)
	says(t, b.read(`document.querySelector("#canaries").textContent`), "fetch_weather"+markup)
	if got := b.read(`[window.ran, document.scripts.length, document.images.length].join()`); got != ",2,0" {
		t.Errorf("text acted as markup: %s", got)
	}

	// The filters, and the way there and back by keyboard.
	b.do(chromedp.Click(chromedp.CSS(".chip:last-child")))
	b.await(dialogText + `.includes("5 trials match")`)
	b.do(chromedp.Click(chromedp.CSS("#filters summary")), chromedp.Focus(chromedp.CSS("select[name=status]")), chromedp.KeyEvent(kb.ArrowDown))
	b.await(`location.hash.endsWith("status=infra") && ` + dialogText + `.includes("2 trials match")`)
	b.do(chromedp.SendKeys(chromedp.CSS("#search"), "503"))
	b.await(dialogText + `.includes("1 trial matches")`)
	b.do(chromedp.Focus(chromedp.CSS("#close")), chromedp.KeyEvent(kb.Escape))
	b.await(isClosed + ` && document.activeElement.matches("#types td a")`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.await(hasTranscript)
	b.do(chromedp.Click(chromedp.CSS("#close")))
	b.await(isClosed)

	b.do(chromedp.EmulateViewport(360, 740))
	b.read(`document.querySelectorAll("details").forEach((fold) => fold.open = true), ""`)
	if width := b.read(`String(document.documentElement.scrollWidth)`); width > "360" || len(width) != 3 {
		t.Errorf("on a phone the page is %s wide", width)
	}
	const background = `getComputedStyle(document.body).backgroundColor`
	for scheme, want := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(20, 23, 28)"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		check(t, err)
		says(t, b.read(background), want)
	}
	b.wantQuiet(address)

	// This shows that the test would hear of a fault, and that the policy holds. The file is the report itself.
	b.read(`fetch(location.href).catch(() => {}), ""`)
	for !strings.Contains(fmt.Sprint(b.heard(&b.logged)), "Content Security Policy") {
		check(t, b.ctx.Err())
		time.Sleep(20 * time.Millisecond)
	}
}

func TestInteropChromiumOnASample(t *testing.T) {
	data, results := synthetic{models: 2, cases: 30, seeds: 10, answer: 64}.load(t)
	report, _ := written(t, data, 300_000)
	b := startBrowser(t)
	address := b.open(report)
	b.do(chromedp.Click(heatmapCell))
	b.await(hasTranscript)
	says(t, b.read(dialogText), fmt.Sprintf("The run has %d such trials. This file holds a sample", results.TrapRates[0].NTrapped), "called search_semantic")
	b.wantQuiet(address)
}
