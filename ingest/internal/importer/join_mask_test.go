package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"toolcanary/ingest"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

func TestCredentialsKeepTheirMasksThroughAJoin(t *testing.T) {
	const (
		first, second = "Hunter2" + "Hunter2", "Badger7" + "Badger7"
		one, two      = "Xxxxxxxxxxxx01", "Xxxxxxxxxxxx02"
		done          = `{"role":"assistant","content":"Done"}`
	)
	user := func(text string) string { return fmt.Sprintf(`{"role":"user","content":%q}`, text) }
	call := func(id, parameter, value string) string {
		return fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":%q,"function":{"name":"login","arguments":%q}}]}`, id, fmt.Sprintf(`{%q:%q}`, parameter, value))
	}
	result := func(id, text string) string {
		return fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":%q}`, id, text)
	}
	record := func(messages ...string) string {
		return `{"session_id":"s","messages":[` + strings.Join(messages, ",") + "]}\n"
	}
	request := func(second int, input, output string) string {
		return spanLine(0, second, `"gen_ai.request.model":"m","gen_ai.input.messages":[`+input+`],"gen_ai.output.messages":[`+output+`]`)
	}
	loggedIn := record(user("Log in"), call("c1", "password", first), result("c1", "no"), done)
	for name, c := range map[string]struct {
		files  []string
		orders []string
		want   string
	}{
		"two passwords, with no history between them": {
			[]string{loggedIn, record(user("Again"), call("c2", "password", second), result("c2", "ok"), done)},
			[]string{"0 1", "0,1"}, `2 user messages; 1{"password":"` + one + `"}=no 2{"password":"` + two + `"}=ok`},
		"a password that only the first turn labels": {
			[]string{loggedIn, record(user("Again"), call("c2", "code", first), result("c2", "ok"), done)},
			[]string{"0,1"}, `2 user messages; 1{"password":"` + one + `"}=no 2{"code":"` + one + `"}=ok`},
		"a password that only the later request labels": {
			[]string{record(user(first)), record(user(first), call("c1", "password", first), result("c1", "ok"), done)},
			[]string{"0 1", "1 0"}, `1 user messages; 1{"password":"` + one + `"}=ok`},
		"spans that meet the credentials in another order": {
			[]string{
				request(0, user(first), call("c1", "password", first)),
				spanLine(0, 1, fmt.Sprintf(`"gen_ai.tool.name":"login","gen_ai.tool.call.arguments":%q,"gen_ai.tool.call.result":%q`,
					`{"password": "`+first+`"}`, "token="+second)),
				request(2, user(first)+","+call("c1", "password", first)+","+result("c1", "token="+second), done),
			},
			[]string{"0 1 2", "0 1,2", "0 2 1"}, `1 user messages; 1{"password":"` + one + `"}=token=` + two},
	} {
		for _, order := range c.orders {
			t.Run(name+"/"+order, func(t *testing.T) {
				t.Parallel()
				l := newLogs(t)
				for i, content := range c.files {
					l.write(fmt.Sprint(i), content)
				}
				for files := range strings.FieldsSeq(order + " " + order) {
					l.read(strings.Split(files, ",")...)
				}
				said := l.userMessages()
				if text := strings.Join(said, " "); strings.Contains(text, first) {
					t.Errorf("the user's password is stored: %s", text)
				}
				calls := rowsIn(l, table.Calls, func(c table.Call) string { return fmt.Sprintf("%d%s=%s", c.Step, c.Arguments, table.Value(c.Result)) })
				l.want(fmt.Sprintf("%d user messages; %s", len(said), calls), c.want)
			})
		}
	}
}

func TestALaterRequestScrubsTheMessageThatItRepeats(t *testing.T) {
	const asked = `{"session_id":"s","messages":[{"role":"user","content":"I am Marguerite"}`
	l := newLogs(t)
	l.add(0, "mon", asked+"]}", ingest.ImportOptions{Scrub: true})
	l.add(0, "tue", asked+`,{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"find","arguments":{"first_name":"Marguerite"}}}]},`+
		`{"role":"tool","tool_call_id":"c","content":"ok"}]}`, ingest.ImportOptions{Scrub: true})
	if said := l.userMessages(); len(said) != 1 || strings.Contains(said[0], "Marguerite") {
		t.Errorf("the user said %q", said)
	}
}

// userMessages are those of the latest attempt at the run's only trial.
func (l logs) userMessages() (said []string) {
	l.Helper()
	dir, err := rundir.Open(l.run())
	if err != nil {
		l.Fatal(err)
	}
	names, _ := event.Files(dir)
	var latest int32
	for _, name := range names {
		for attempt, err := range event.AttemptsIn(dir, name) {
			if err != nil {
				l.Fatal(err)
			}
			if attempt.Attempt < latest {
				continue
			}
			latest, said = attempt.Attempt, nil
			for _, e := range attempt.Events {
				if e.Type == event.Message && e.Role == "user" {
					said = append(said, strings.Clone(e.Text))
				}
			}
		}
	}
	return said
}
