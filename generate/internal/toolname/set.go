package toolname

import (
	"strconv"
	"strings"

	"toolcanary/internal/util/digest"
)

// Set holds the names in use. Names that differ only in letter case or
// separators count as one, since a reader could not tell them apart.
type Set map[string]bool

var separators = strings.NewReplacer("_", "", "-", "")

// Loose spells alike the names that a Set counts as one.
func Loose(name string) string { return separators.Replace(strings.ToLower(name)) }

// Claim takes name, and reports whether it was free.
func (taken Set) Claim(name string) bool {
	free := !taken[Loose(name)]
	taken[Loose(name)] = true
	return free
}

// ClaimFirst takes the first free name of those wanted. If none is, it numbers the
// first, or best if none is wanted. The number comes from source, so that it does not move when tools are added.
func (taken Set) ClaimFirst(wanted []string, source string, best Name) string {
	for _, name := range wanted {
		if taken.Claim(name) {
			return name
		}
	}
	if len(wanted) > 0 {
		best = Parse(wanted[0])
	}
	for n := 100 + digest.Number(source)%9900; ; n++ {
		if name := best.Framed("", strconv.FormatUint(n, 10)); taken.Claim(name) {
			return name
		}
	}
}
