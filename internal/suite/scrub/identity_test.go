package scrub

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

func withoutIdentities(texts ...string) []string {
	pointers := make([]*string, len(texts))
	for i := range texts {
		pointers[i] = &texts[i]
	}
	(&Scrubber{Identities: true}).Texts(pointers...)
	return texts
}

// The card numbers and IBANs are the examples that their issuers publish.
func TestIdentitiesGoOnlyWhenAskedFor(t *testing.T) {
	for _, c := range []struct{ text, private, shape string }{
		{"Card 4111 1111 1111 1111, please", "1111 1111", `Card (\d{4} ){3}\d{4}, please`},
		{`{"n":378282246310005}`, "8224631", `\{"n":\d{15}\}`},
		{"To GB82 WEST 1234 5698 7654 32 NOW", "5698", `To [A-Z]{2}\d\d [A-Z]{4}( \d{4}){3} \d\d NOW`},
		{"BE68 5390 0754 7034 ASAP", "0754", `[A-Z]{2}\d\d( \d{4}){3} ASAP`},
		{"SSN 078-05-1120.", "1120", `SSN \d{3}-\d\d-\d{4}\.`},
		{`{"dob":"1990-04-05","cvv":737,"n":737}`, "1990-04-05", `\{"dob":"19\d\d-[01]\d-[0-2]\d","cvv":\d{3},"n":737\}`},
		{`Found: {"last_name": "Okafor", "city": "Lag`, "Okafor", `Found: \{"last_name": "\w{6}", "city": "Lag`},
		{`{'first_name': 'Noor', 'zip': 78750}`, "Noor", `\{'first_name': '\w{4}', 'zip': \d{5}\}`},
		{`User(id=4, last_name='Okafor')`, "Okafor", `User\(id=4, last_name='\w{6}'\)`},
		{`got "{\"dob\": \"1990-04-05\"}"`, "1990-04-05", `got "\{\\"dob\\": \\"[\d-]{10}\\"\}"`},
		{`{"address":{"address1":"975 Sunset Drive"}}`, "Sunset", `\{"address":\{"address1":"\d{3} \w{6} \w{5}"\}\}`},
	} {
		if got := withoutIdentities(c.text)[0]; strings.Contains(got, c.private) || !regexp.MustCompile(`^`+c.shape+`$`).MatchString(got) {
			t.Errorf("%q became %q, want %s", c.text, got, c.shape)
		}
		if got := scrubbed(c.text)[0]; got != c.text {
			t.Errorf("unasked, %q became %q", c.text, got)
		}
	}
}

func TestALabelledNameGoesFromTheWholeTrace(t *testing.T) {
	got := withoutIdentities("I am Mia Li, in Lisbon.", `{"firstName":"Mia","last_name":"Li"}`)
	var person struct {
		First string `json:"firstName"`
		Last  string `json:"last_name"`
	}
	if err := json.Unmarshal([]byte(got[1]), &person); err != nil || person.First == "Mia" || person.Last == "Li" || got[0] != "I am "+person.First+" "+person.Last+", in Lisbon." {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNumbersThatIdentifyNobodyStay(t *testing.T) {
	for _, text := range []string{"4111 1111 1111 1112", "0.4111111111111111", "1735689600000000", "GB83 WEST 1234 5698 7654 32", "ORD-078-05-1120", `{"name":"get_user","gzip":"level 9"}`} {
		if got := withoutIdentities(text)[0]; got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func FuzzIdentitiesLeaveJSONValid(f *testing.F) {
	f.Add(`{"zip":78750,"dob":"1990-04-05","x":[78750.5,-78750,"4111111111111111"],"cvv":1e2}`)
	f.Fuzz(func(t *testing.T, text string) {
		if got := withoutIdentities(text)[0]; json.Valid([]byte(text)) && !json.Valid([]byte(got)) {
			t.Errorf("%q became %q", text, got)
		}
	})
}
