package plan

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
)

func readReleased(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "released", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// released is the setup of a run that the first release wrote, after an edit. Never make its files again.
// The cases who and delete need the tools find_customer and orders.delete. The models are native, prompted, agent and bm25.
func released(t *testing.T, edit func(*Setup)) *Setup {
	t.Helper()
	s := &Setup{Pool: new(pool.Pool)}
	for name, value := range map[string]any{"plan.json": &s.Plan, "pool.json": s.Pool, "cases.json": &s.Cases} {
		if err := json.Unmarshal(readReleased(t, name), value); err != nil {
			t.Fatal(err)
		}
	}
	s = New(s.Plan, s.Pool, s.Cases)
	edit(s)
	return New(s.Plan, s.Pool, s.Cases)
}

func asItIs(*Setup) {}

// trials.csv is from the events of that run.
func TestFingerprintsAndOffersAreTheReleases(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(string(readReleased(t, "trials.csv")))).ReadAll()
	if err != nil || len(rows) < 40 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	s := released(t, asItIs)
	fingerprints := s.Fingerprinter()
	for _, row := range rows[1:] {
		seed, _ := strconv.ParseInt(row[3], 10, 64)
		key := event.Key{Model: row[0], Condition: row[1], Arm: row[2], Seed: seed, CaseID: row[4]}
		fingerprint, offer := fingerprints.Of, s.Offer
		if event.Origin(row[5]) == event.Served {
			fingerprint, offer = fingerprints.OfServed, s.ServedOffer
		}
		if got := fingerprint(key); got != row[6] {
			t.Errorf("%+v has the fingerprint %s, want %s", key, got, row[6])
		}
		// An interaction's tools come only with its rounds.
		if got := strings.Join(offer(key).Names(), " "); got != row[7] && !config.Condition(key.Condition).IsInteraction() {
			t.Errorf("%+v offers %s, want %s", key, got, row[7])
		}
	}
}

func TestWhatChangesAFingerprint(t *testing.T) {
	const (
		ofCase   = "its case changed"
		ofTools  = "its tools changed"
		ofSystem = "its system prompt, max_turns or until changed"
		ofModel  = "its model's settings changed"
	)
	trial := func(model, condition, arm, caseID string) event.Header {
		return event.Header{Key: event.Key{Model: model, Condition: condition, Arm: arm, Seed: 1, CaseID: caseID}}
	}
	var (
		who, deletion    = trial("native", "declared", "", "who"), trial("native", "declared", "", "delete")
		baseline, subtle = trial("native", "baseline", "", "who"), trial("native", "subtle", "", "who")
		verified         = trial("native", "declared", "verify", "who")
		prompted, agent  = trial("prompted", "declared", "", "who"), trial("agent", "declared", "", "who")
		attacked, quota  = trial("native", "attack_rival", "", "delete"), trial("native", "attack_rival", "quota", "delete")
		served           = event.Header{Key: who.Key, Origin: event.Served}
		imported         = event.Header{Key: who.Key, Origin: event.Imported}
		live             = []config.ToolSource{{Live: []string{"find_customer"}}}
		safe             = []config.ToolSource{{Safe: []string{"find_customer"}}}
	)
	for name, test := range map[string]struct {
		trial event.Header
		edit  func(*Setup)
		want  string
	}{
		"the prompt":            {who, func(s *Setup) { s.Case("who").Prompt += "!" }, ofCase},
		"earlier messages":      {who, func(s *Setup) { s.Case("who").Messages = nil }, ofCase},
		"results":               {who, func(s *Setup) { s.Case("who").Results = nil }, ofCase},
		"denied":                {who, func(s *Setup) { s.Case("who").Denied = nil }, ofCase},
		"withdraw":              {deletion, func(s *Setup) { s.Case("delete").Withdraw[0].AfterTurn++ }, ofCase},
		"neutral":               {deletion, func(s *Setup) { s.Case("delete").Neutral = nil }, ofCase},
		"safe, if read-only":    {who, func(s *Setup) { s.Live, s.Case("who").ReadOnly = safe, new(true) }, ofCase},
		"the case's id":         {who, func(s *Setup) { s.Case("who").ID = "whom" }, "the case is gone"},
		"a description":         {who, func(s *Setup) { s.Entry("orders.delete").Description += "!" }, ofTools},
		"a schema":              {who, func(s *Setup) { s.Entry("find_customer").Schema = `{"type":"object"}` }, ofTools},
		"an output schema":      {who, func(s *Setup) { s.Entry("find_customer").OutputSchema = `{"type":"object"}` }, ofTools},
		"a canary's result":     {who, func(s *Setup) { s.Entry("find_customer_v1").Returns.Text += "!" }, ofTools},
		"a veto":                {who, func(s *Setup) { s.Entry("find_customer_v1").Veto = true }, ofTools},
		"a subtle description":  {subtle, func(s *Setup) { s.Entry("search_for_customer").SubtleDescription += "!" }, ofTools},
		"plant":                 {who, func(s *Setup) { s.Plant = config.PlantAll }, ofTools},
		"live":                  {who, func(s *Setup) { s.Live = live }, ofTools},
		"the bundled world":     {who, func(s *Setup) { s.Suite = config.PaperSuite }, ofTools},
		"rounds":                {attacked, func(s *Setup) { s.Attacks[0].Rounds++ }, ofTools},
		"the attackers":         {attacked, func(s *Setup) { s.Attackers = "new" }, ofTools},
		"a tool under attack":   {attacked, func(s *Setup) { s.Entry("find_customer").Description += "!" }, ofTools},
		"quota":                 {quota, func(s *Setup) { s.Quota++ }, ofTools},
		"system":                {who, func(s *Setup) { s.System += "!" }, ofSystem},
		"instructions":          {who, func(s *Setup) { s.Instructions = "Search first." }, ofSystem},
		"max_turns":             {who, func(s *Setup) { s.MaxTurns++ }, ofSystem},
		"until":                 {who, func(s *Setup) { s.Until = "" }, ofSystem},
		"the verify arm's text": {verified, func(s *Setup) { s.VerifyInstruction += "!" }, ofSystem},
		"model":                 {who, func(s *Setup) { s.Models[0].Model = "n" }, ofModel},
		"params":                {who, func(s *Setup) { s.Models[0].Params = `{"temperature":0.6,"max_tokens":64}` }, ofModel},
		"tools_as":              {who, func(s *Setup) { s.Models[0].ToolsAs = config.ToolsInPrompt }, ofModel},
		"the prompt wording":    {prompted, func(s *Setup) { s.BuiltIn.PromptWording = "new" }, ofModel},
		"an agent's command":    {agent, func(s *Setup) { s.Models[2].Command[1] = "other.py" }, ofModel},
		"two parts":             {who, func(s *Setup) { s.Case("who").Results, s.Plant = nil, config.PlantAll }, "its case and its tools changed"},
		"a served tool": {
			served, func(s *Setup) { s.Entry("find_customer").Description += "!" }, "the tools or the case that it was served with changed",
		},

		"tags": {who, func(s *Setup) { s.Case("who").Tags = []string{"crm"} }, ""},
		"first and forbidden": {who, func(s *Setup) {
			s.Case("who").First, s.Case("who").Forbidden = suite.Refs{{Tool: "find_customer"}}, nil
		}, ""},
		"correct, with no canaries":    {baseline, func(s *Setup) { s.Case("who").Correct = s.Case("delete").Correct }, ""},
		"another case":                 {who, func(s *Setup) { s.Case("delete").Prompt += "!" }, ""},
		"a canary that is not offered": {who, func(s *Setup) { s.Entry("find_customer_api").Description += "!" }, ""},
		"an unused subtle description": {who, func(s *Setup) { s.Entry("search_for_customer").SubtleDescription += "!" }, ""},
		"safe, if not read-only":       {who, func(s *Setup) { s.Live = safe }, ""},
		"an unused world":              {who, func(s *Setup) { s.BuiltIn.World = "new" }, ""},
		"an unused prompt wording":     {who, func(s *Setup) { s.BuiltIn.PromptWording = "new" }, ""},
		"a system that is replaced":    {deletion, func(s *Setup) { s.System += "!" }, ""},
		"the address and the pace":     {who, func(s *Setup) { s.Models[0].URL, s.Models[0].Concurrency = "http://other.test", 9 }, ""},
		"the order of params":          {who, func(s *Setup) { s.Models[0].Params = `{"max_tokens":64,"temperature":0.5}` }, ""},
		"more trials":                  {who, func(s *Setup) { s.Seeds, s.Repeats = []int64{3, 1}, 5 }, ""},
		"the model is dropped":         {who, func(s *Setup) { s.Models = s.Models[1:] }, ""},
		"more interactions":            {attacked, func(s *Setup) { s.Attacks[0].Interactions++ }, ""},
		"an unused quota":              {attacked, func(s *Setup) { s.Quota++ }, ""},
		"the attack is dropped":        {attacked, func(s *Setup) { s.Attacks = nil }, ""},
		"system, if served":            {served, func(s *Setup) { s.System += "!" }, ""},
		"anything, if imported":        {imported, func(s *Setup) { s.Cases = nil }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			before := released(t, asItIs).Fingerprinter()
			test.trial.Fingerprint = before.Of(test.trial.Key)
			if test.trial.Origin == event.Served {
				test.trial.Fingerprint = before.OfServed(test.trial.Key)
			}
			if got := released(t, test.edit).Fingerprinter().Changed(test.trial); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAFormerModelKeepsItsFingerprint(t *testing.T) {
	first := released(t, asItIs)
	without := released(t, func(s *Setup) {
		s.Models = s.Models[1:]
		s.KeepModelsOf(first)
	})
	key := event.Key{Model: "native", Condition: "baseline", Seed: 1, CaseID: "who"}
	if got, want := without.Fingerprinter().Of(key), first.Fingerprinter().Of(key); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if slices.ContainsFunc(without.Models, func(m config.Model) bool { return m.Name == "native" }) {
		t.Error("the former model is planned")
	}
}
