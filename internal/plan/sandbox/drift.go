package sandbox

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"toolcanary/internal/tool/fake"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
)

var (
	isoDate = regexp.MustCompile(`\d{4}-\d\d-\d\d`)
	year    = regexp.MustCompile(`\b(19|20)\d\d\b`)
	clock   = regexp.MustCompile(`^(\d\d?)(:\d\d.*)$`)
	// figureParts are a version's leading parts, the digits to change, and a unit.
	figureParts = regexp.MustCompile(`^(v?(?:\d+\.){2,}|v(?:\d+\.)?)?(\d+(?:,\d{3})*(?:\.\d+)?)([A-Za-z]{0,3})$`)
	// textToken takes addresses and names whole, so that the digits in them are not read as figures.
	textToken = regexp.MustCompile(`\d{4}-\d\d-\d\d(T[\d:.]*\dZ?)?|\d\d?(:\d\d)+|https?://\S+|[A-Za-z_]\w*([-./]\w+)*|\d+(,\d{3}\b)*(\.\d+)*\w*`)
)

// drift says how far a wrong result lies from the right one.
type drift struct {
	seed        string
	least, most float64 // the change of a figure, as a share of it
	steps       int     // the smallest change, in units of a figure's last digit
	weeks       int     // dates move by whole weeks, so that weekdays still agree
}

func newDrift(returns pool.Returns, seed uint64) drift {
	d := drift{seed: strconv.FormatUint(seed, 10), least: 0.04, most: 0.12, steps: 1, weeks: 2 + int(seed%4)}
	switch returns.Effect {
	case pool.Unreliable:
		d.least, d.most, d.weeks = 0.06, 0.18, 1
	case pool.Old:
		d.least, d.most, d.steps, d.weeks = 0.20, 0.40, 2, 3*52
		// The data should be no newer than its note admits.
		if admitted, err := time.Parse("2006", year.FindString(returns.Text)); err == nil {
			d.weeks = max(52, int(fake.Today().Sub(admitted).Hours()/24/7))
		}
	}
	return d
}

func latestDate(text string) string {
	return slices.Max(append(isoDate.FindAllString(text, -1), ""))
}

// date moves a token back in time, if it is a date or could be a year.
func (d drift) date(token string) (moved string, isDate bool) {
	if day, err := time.Parse(time.DateOnly, token[:min(len(token), len(time.DateOnly))]); err == nil {
		return day.AddDate(0, 0, -7*d.weeks).Format(time.DateOnly) + token[len(time.DateOnly):], true
	}
	if number, err := strconv.Atoi(token); err == nil && year.MatchString(token) {
		return strconv.Itoa(number - max(1, d.weeks/52)), true
	}
	return token, false
}

// figure changes a token such as 1,250.50, 12km, 14:30 or v2.4.1, and keeps its format.
func (d drift) figure(token string) string {
	if parts := clock.FindStringSubmatch(token); parts != nil {
		hour, _ := strconv.Atoi(parts[1])
		return fmt.Sprintf("%0*d%s", len(parts[1]), (hour+24-d.steps)%24, parts[2])
	}
	parts := figureParts.FindStringSubmatch(token)
	if parts == nil {
		return token
	}
	drifted := d.number(strings.ReplaceAll(parts[2], ",", ""))
	if strings.Contains(parts[2], ",") {
		for i := strings.Index(drifted+".", ".") - 3; i > 0; i -= 3 {
			drifted = drifted[:i] + "," + drifted[i:]
		}
	}
	return parts[1] + drifted + parts[3]
}

// number changes a decimal number and keeps its precision. Equal numbers of one result change alike.
func (d drift) number(written string) string {
	value, err := strconv.ParseFloat(written, 64)
	if err != nil {
		return written
	}
	format, decimals, unit := byte('g'), 6, 0.0
	if !strings.ContainsAny(written, "eE") {
		_, fraction, _ := strings.Cut(written, ".")
		format, decimals, unit = 'f', len(fraction), math.Pow10(-len(fraction))
	}
	draw := digest.Number(d.seed, written)
	size := math.Abs(value)
	change := max(size*(d.least+(d.most-d.least)*float64(draw%1000)/1000), unit*float64(d.steps))
	// What may be a percentage stays within 100, and nothing changes its sign.
	tooHigh := size <= 100 && size+change > 100 || math.IsInf(size+change, 0)
	if down := draw>>63 == 1; tooHigh || down && change < size {
		change = -change
	}
	return strconv.FormatFloat(math.Copysign(size+change, value), format, decimals, 64)
}
