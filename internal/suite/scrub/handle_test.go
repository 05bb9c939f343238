package scrub

import (
	"fmt"
	"strings"
	"testing"
)

func TestALabelledNameGoesFromAnAccountsName(t *testing.T) {
	got := withoutIdentities("Will Li", "will_li_3668 or li.will7 will do, but not will_link", `{"first_name":"Will","last_name":"Li"}`)
	first, last, _ := strings.Cut(strings.ToLower(got[0]), " ")
	if want := fmt.Sprintf("%s_%s_3668 or %[2]s.%[1]s7 will do, but not will_link", first, last); first == "will" || got[1] != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
