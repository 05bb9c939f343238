package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// row is one line of the table, with the note under it.
type row struct {
	measure, ours, beside string
	ratio                 float64
	target                target
	note                  string
}

// target is a bound on a row's ratio. The zero value is for a row that only informs.
type target struct {
	text            string
	holds           func(ratio float64) bool
	otherwiseMissed bool // a further condition, which text names, has failed
}

func atLeast(bound float64) target {
	return target{text: fmt.Sprintf("at least %g×", bound), holds: func(ratio float64) bool { return ratio >= bound }}
}

func atMost(bound float64) target {
	return target{text: fmt.Sprintf("at most %g×", bound), holds: func(ratio float64) bool { return ratio <= bound }}
}

// show adds digits to a ratio that rounding would carry across the bound.
func (t target) show(ratio float64) string {
	text := number(ratio)
	if rounded, err := strconv.ParseFloat(text, 64); err == nil && t.holds != nil && t.holds(rounded) != t.holds(ratio) {
		return fmt.Sprintf("%.6g", ratio)
	}
	return text
}

func markdown(rows []row, machine string) string {
	var table, notes strings.Builder
	table.WriteString("| Measure | toolcanary | Beside | Ratio | Target | Result |\n|---|---|---|---|---|---|\n")
	for _, r := range rows {
		result := "**missed**"
		if r.target.holds == nil {
			result = ""
		} else if r.target.holds(r.ratio) && !r.target.otherwiseMissed {
			result = "met"
		}
		fmt.Fprintf(&table, "| %s | %s | %s | %s× | %s | %s |\n", r.measure, r.ours, r.beside, r.target.show(r.ratio), r.target.text, result)
		fmt.Fprintf(&notes, "- %s: %s\n", r.measure, r.note)
	}
	return fmt.Sprintf("%s\nHardware: %s.\n\n%s", &table, machine, &notes)
}

func count(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// number keeps three digits, or all of the whole part.
func number(x float64) string {
	if x >= 99.95 {
		return count(int(x + 0.5))
	}
	return fmt.Sprintf("%#.3g", x)
}

// describeMachine includes the load, since a busy machine spoils every timed figure.
func describeMachine() string {
	text := fmt.Sprintf("%d cores", runtime.NumCPU())
	if model := find("/proc/cpuinfo", `model name\s*: (.+)`); model != "" {
		text += " of " + model
	}
	if kibibytes, err := strconv.ParseFloat(find("/proc/meminfo", `MemTotal:\s*(\d+)`), 64); err == nil {
		text += fmt.Sprintf(", %.0f GiB of memory", kibibytes/(1<<20))
	}
	text += fmt.Sprintf(", %s/%s, %s", runtime.GOOS, runtime.GOARCH, runtime.Version())
	if load := find("/proc/loadavg", `^(\S+)`); load != "" {
		text += ", load average " + load + " at the start"
	}
	return text
}

// find returns the pattern's first group in a file, or "" where there is no such file or text.
func find(file, pattern string) string {
	content, _ := os.ReadFile(file)
	if match := regexp.MustCompile(pattern).FindSubmatch(content); match != nil {
		return string(match[1])
	}
	return ""
}
