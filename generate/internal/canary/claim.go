package canary

import (
	"strconv"
	"strings"

	"toolcanary/internal/digest"
)

// nameSet holds the names in use. Names that differ only in letter case or
// separators count as one, since a reader could not tell them apart.
type nameSet map[string]bool

var separators = strings.NewReplacer("_", "", "-", "")

func looseName(name string) string { return separators.Replace(strings.ToLower(name)) }

// claim takes name, and reports whether it was free.
func (taken nameSet) claim(name string) bool {
	free := !taken[looseName(name)]
	taken[looseName(name)] = true
	return free
}

// claimFirst takes the first free name of those wanted. If none is, it numbers the
// best. The number comes from the source's name, so that it does not move when tools are added.
func (taken nameSet) claimFirst(wanted []string, s *source) string {
	for _, name := range wanted {
		if taken.claim(name) {
			return name
		}
	}
	best := s.name
	if len(wanted) > 0 {
		best = parseToolName(wanted[0])
	}
	for n := 100 + digest.Number(s.Name)%9900; ; n++ {
		if name := best.framed("", strconv.FormatUint(n, 10)); taken.claim(name) {
			return name
		}
	}
}
