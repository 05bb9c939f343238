package bundled

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var errTooLarge = errors.New("the result is too large")

// Commas are dropped only between thousands, so that "1,5" is not read as 15.
var groupedNumber = regexp.MustCompile(`^-?\d{1,3}(,\d{3})+(\.\d+)?$`)

// parseNumber reads a finite number, such as 5, -0.25 or $1,200.50.
func parseNumber(text string) (float64, bool) {
	text = strings.TrimLeft(strings.TrimSpace(text), "$€£¥")
	if groupedNumber.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && finite(x)
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// significant rounds x to that many digits, which hides binary noise (0.1+0.2)
// and last-bit differences between processors.
func significant(x float64, digits int) (float64, error) {
	if x == 0 {
		return 0, nil // never -0
	}
	rounded, ok := parseNumber(strconv.FormatFloat(x, 'g', digits, 64))
	if !ok {
		return 0, errTooLarge
	}
	return rounded, nil
}
