package scrub

import (
	"encoding/json"
	"fmt"
	"net/mail"
	"regexp"
	"strings"
	"testing"

	"toolcanary/internal/suite"
	"toolcanary/internal/util/tree"
)

func scrubbed(texts ...string) []string {
	pointers := make([]*string, len(texts))
	for i := range texts {
		pointers[i] = &texts[i]
	}
	new(Scrubber).Texts(pointers...)
	return texts
}

func TestPrivateValuesGoAndTheirShapeStays(t *testing.T) {
	const address = `[a-z]+\d+@[a-z]+\d+\.example\.com`
	// Keys are put together here, so that no scanner takes this file for a leak.
	tail := strings.Repeat("Ab3", 12)
	for _, c := range []struct{ text, private, shape string }{
		{"Write to Lee.O'Neil+vip@mail.acme.co.uk.", "Neil", `Write to ` + address + `\.`},
		{"mailto:josé@acme.com?cc=x", "josé", `mailto:` + address + `\?cc=x`},
		{"请发给lee@acme.com谢谢", "acme", `请发给` + address + `谢谢`},
		{"/u?mail=lee%40acme.com", "acme", `/u\?mail=\w+%40\w+\.example\.com`},
		{"Call +1 (415) 867-5309 10 times", "5309", `Call \+1 \(4\d\d\) 555-01\d\d 10 times`},
		{"415.867.5309 or 415-867-5310", "867", `4\d\d\.555\.01\d\d or 4\d\d-555-01\d\d`},
		{"+44 20 7123 4567", "7123", `\+44 2\d \d555 01\d\d`},
		{"+47 22 12 34 56", "34 56", `\+47 \d5 55 01 \d\d`},
		{"au 01 42 68 53 00.", "68 53", `au 0\d \d5 55 01 \d\d\.`},
		{"my phone number is 4158675309", "8675309", `my phone number is 4\d\d55501\d\d`},
		{`{"homePhone": 4158675309, "id": 7}`, "8675309", `\{"homePhone":4\d\d55501\d\d,"id":7\}`},
		{"use sk-" + "proj-" + tail + ".", tail, `use sk-proj-\w{36}\.`},
		{"ghp" + "_" + tail, tail, `ghp_\w{36}`},
		{"AKIA" + "ABCDEFGH12345678", "ABCDEFGH", `AKIA[A-Z\d]{16}`},
		{"Authorization: Bearer " + tail, tail, `Authorization: Bearer \w{36}`},
		{"eyJ" + tail + "." + tail + "." + tail, tail, `eyJ\w{36}\.\w{36}\.\w{36}`},
		{"-----BEGIN RSA PRIVATE" + " KEY-----\n" + tail + "\n-----END", tail, `-----BEGIN RSA PRIVATE KEY-----\n\w{36}\n-----END`},
		{"postgres://app:swordfish@db:5432/x", "swordfish", `postgres://app:[a-z]{9}@db:5432/x`},
		{"My password is hunter2, I think", "hunter2", `My password is [a-z]{6}\d, I think`},
		{"Set the password to 'open sesame'", "sesame", `Set the password to '\w{4} \w{6}'`},
		{"DB_PASSWORD=letmein", "letmein", `DB_PASSWORD=[a-z]{7}`},
		{`{"body":"{\"api_key\":\"plainword\"}"}`, "plainword", `\{"body":"\{\\"api_key\\":\\"[a-z]{9}\\"\}"\}`},
		{`{"lee@acme.com":"a\nlee\u0040acme.com"}`, "lee", `\{"` + address + `":"a\\n` + address + `"\}`},
	} {
		if got := scrubbed(c.text)[0]; strings.Contains(got, c.private) || !regexp.MustCompile(`^`+c.shape+`$`).MatchString(got) {
			t.Errorf("%q became %q, want %s", c.text, got, c.shape)
		}
	}
}

func TestOtherTextStays(t *testing.T) {
	for _, text := range []string{
		"Order 4158675309 of 2024-05-17 10:30:00+0200, ticket ORD-415-867-5309", "10.120.200.1 and 192.168.100.1000", "It rose by +1234567.89 to 1 200 000",
		"550e8400-e29b-41d4-a716-446655440000", "git@github.com:acme/app.git react@18.2.0 icon@2x.png @types/node @lee.dev", "v1.2+20240101",
		"The password is wrong. Reset my password please.", "The token is expired", "pip install sk-learn-extensions", "ISBN 978-316-148-4100",
		`{ "next_page_token": "Ab3Ab3Ab3Ab3Ab3", "max_tokens": 4096, "password": true, "phone_id": 12345678 }`, "", `{"open`,
	} {
		if got := scrubbed(text)[0]; got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAValueHasOneStandInHoweverItIsWritten(t *testing.T) {
	got := scrubbed("Lee@Acme.com", "lee@acme.com", `^lee@acme\.com$`, `@acme\.com$`, "kim@acme.com",
		"+1 415-867-5309", "4158675309", `^\+14158675309$`, `{"password":"a.b+c9"}`, "try a.b+c9", `a\.b\+c9`)
	if _, err := mail.ParseAddress(got[0]); err != nil || got[0] != got[1] || got[0] == got[4] || got[0] != scrubbed("lee@acme.com")[0] {
		t.Errorf("addresses: %q, %v", got[:5], err)
	}
	if "1"+got[6] != digitsOf(got[5]) || got[6] == "4158675309" {
		t.Errorf("numbers: %q", got[5:7])
	}
	var login struct{ Password string }
	if err := json.Unmarshal([]byte(got[8]), &login); err != nil || login.Password == "a.b+c9" || got[9] != "try "+login.Password {
		t.Errorf("secrets: %q, %v", got[8:], err)
	}
	for pattern, text := range map[string]string{got[2]: got[0], got[3]: got[4], got[7]: "+1" + got[6], got[10]: login.Password} {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("%q no longer matches %q", pattern, text)
		}
	}
}

func TestDifferentValuesStayDifferent(t *testing.T) {
	var s Scrubber
	seen := map[string]bool{}
	for i := range 8000 { // more than there are fictional phone numbers
		address, number := fmt.Sprintf("u%d@acme.com", i), fmt.Sprintf("+1415867%04d", i)
		s.Texts(&address, &number)
		seen[address], seen[number] = true, true
	}
	if len(seen) != 16000 {
		t.Errorf("16000 values have %d stand-ins", len(seen))
	}
}

func TestCasesAreScrubbedThroughoutAndTheOriginalsKept(t *testing.T) {
	const args = `{"email":"lee@acme.com"}`
	ref := suite.Ref{Tool: "find", Args: args}
	cases := []suite.Case{{
		ID: "one", Prompt: "Find lee@acme.com", System: "You serve lee@acme.com", Correct: []suite.Step{{ref}}, First: suite.Refs{ref}, Forbidden: suite.Refs{ref},
		Messages: []suite.Message{{Role: suite.RoleTool, Tool: "find", Args: args, Content: "lee@acme.com"}},
		Results:  suite.Results{{Ref: ref, Result: `"lee@acme.com"`, Error: "No lee@acme.com"}},
		Args:     suite.Args{"find": {"email": {Equals: `"lee@acme.com"`, OneOf: []tree.Raw{`"lee@acme.com"`}, Pattern: "lee@acme.com"}}},
		Bind:     map[string]suite.Binding{"id": {Tool: "find", Pattern: `lee@acme.com (\d+)`}}, Answer: []suite.AnswerCheck{{Contains: []string{"lee@acme.com"}}},
	}, {ID: "two", Prompt: "And lee@acme.com?", Canaries: nil, First: suite.Refs{}}}
	before := tree.Compact(cases)
	after := Cases(cases)
	if want := strings.ReplaceAll(before, "lee@acme.com", scrubbed("lee@acme.com")[0]); tree.Compact(after) != want || want == before || after[1].First == nil {
		t.Errorf("got  %s\nwant %s", tree.Compact(after), want)
	}
	if tree.Compact(cases) != before {
		t.Error("the originals changed")
	}
}

func TestAParametersNameMarksItsValue(t *testing.T) {
	c := Cases([]suite.Case{{Prompt: "Log in with swordfish, then text 4158675309",
		Args: suite.Args{"login": {"password": {Equals: `"swordfish"`, Pattern: "^[a-z]+$"}, "phone": {Equals: "4158675309"}, "secret": {Equals: "true"}}}}})[0]
	args := c.Args["login"]
	want := fmt.Sprintf("Log in with %s, then text %s", args["password"].Equals.Node().Text, args["phone"].Equals)
	if c.Prompt != want || strings.Contains(want, "swordfish") || strings.Contains(want, "867") || args["password"].Pattern != "^[a-z]+$" || args["secret"].Equals != "true" {
		t.Errorf("got %s", tree.Compact(c))
	}
}

func FuzzTexts(f *testing.F) {
	for _, seed := range []string{`{"phone":41586753,"password":1.5e10}`, "a@b.co +1 415 867 5309", `["pwd=abcd","\"abcd\""]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := scrubbed(text)[0]; strings.HasPrefix(text, "{") && json.Valid([]byte(text)) && tree.Raw(text).Node() != nil && !json.Valid([]byte(got)) {
			t.Errorf("%q became %q, which is not JSON", text, got)
		}
	})
}
