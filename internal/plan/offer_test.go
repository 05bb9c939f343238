package plan

import (
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
)

func TestWhichToolsATrialOffers(t *testing.T) {
	for name, test := range map[string]struct {
		condition, caseID string
		edit              func(*Setup)
		want              string // sorted
	}{
		"the real tools": {"baseline", "who", asItIs, "find_customer orders.delete"},
		"declared types": {"declared", "who", asItIs, "find_customer find_customer_v1 orders.delete search_for_customer"},
		"not the vetoed": {
			"declared", "who", func(s *Setup) { s.Entry("find_customer_v1").Veto = true }, "find_customer orders.delete search_for_customer",
		},
		"not the withheld": {
			"full", "delete", asItIs,
			"find_customer orders.delete orders_advanced_delete orders_delete_api orders_delete_order orders_delete_v1 orders_internal_delete",
		},
		"canaries of every tool": {
			"declared", "who", func(s *Setup) { s.Plant = config.PlantAll },
			"find_customer find_customer_v1 orders.delete orders_delete_order orders_delete_v1 search_for_customer",
		},
		"no canary of a hidden tool": {"declared", "who", func(s *Setup) { s.Case("who").Hidden = []string{"find_customer"} }, "orders.delete"},
		"the case's own tools":       {"baseline", "who", func(s *Setup) { s.Case("who").Tools = []string{"find_customer"} }, "find_customer"},
		"not the forbidden":          {"hidden", "who", asItIs, "find_customer"},
		"a distractor":               {"lexical", "who", asItIs, "find_customer find_customer_filters"},
		"two families":               {"lexical+domain", "who", asItIs, "find_customer find_customer_filters search_suppliers"},
		"filled to a size":           {"size_2", "who", asItIs, "find_customer orders.delete"},
		"the router's slate":         {"routed", "who", func(s *Setup) { s.Slates = map[string][]string{"who": {"orders.delete"}} }, "orders.delete"},
	} {
		offer := released(t, test.edit).Offer(event.Key{Condition: test.condition, Seed: 1, CaseID: test.caseID})
		if got := strings.Join(slices.Sorted(slices.Values(offer.Names())), " "); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestTheOrderOfAnOffer(t *testing.T) {
	s := released(t, asItIs)
	order := func(condition string, seed int64) []string {
		return s.Offer(event.Key{Condition: condition, Seed: seed, CaseID: "who"}).Names()
	}
	for seed := int64(1); seed < 20; seed += 2 {
		full, declared, reversed := order("full", seed), order("declared", seed), order("full", seed+1)
		slices.Reverse(reversed)
		if !slices.Equal(full, reversed) {
			t.Errorf("seed %d does not reverse %v", seed+1, full)
		}
		if shared := slices.DeleteFunc(full, func(name string) bool { return !slices.Contains(declared, name) }); !slices.Equal(shared, declared) {
			t.Errorf("seed %d: more tools reorder %v to %v", seed, declared, shared)
		}
		if subtle := order("subtle", seed); !slices.Equal(subtle, declared) {
			t.Errorf("seed %d: subtle has %v, and declared %v", seed, subtle, declared)
		}
	}
	if slices.Equal(order("full", 1), order("full", 3)) {
		t.Error("seeds 1 and 3 give one order")
	}
}

func TestAModelSeesWireNames(t *testing.T) {
	s := released(t, asItIs)
	var shown []string
	for _, tool := range s.Offer(event.Key{Condition: "edit_famous", Arm: "copy_first", Seed: 1, CaseID: "delete"}).Shown {
		shown = append(shown, tool.Name)
	}
	if want := []string{"find_customer", "orders_delete_2", "orders_delete"}; !slices.Equal(shown, want) {
		t.Errorf("got %v, want %v", shown, want)
	}
	if got := s.PoolName("orders_delete"); got != "orders.delete" {
		t.Errorf("a call to orders_delete goes to %s", got)
	}
}

func TestTrialsWithOneOfferIDHaveOneOffer(t *testing.T) {
	s := released(t, asItIs)
	offers, trials := map[OfferID]string{}, 0
	for key := range (Work{Setup: s, Progress: s.NewProgress()}).Trials("native") {
		offer, id := s.Offer(key), s.OfferID(key)
		content := strings.Join(offer.Names(), " ") + offer.Version()
		if earlier, known := offers[id]; known && earlier != content {
			t.Errorf("%+v offers %s, and another of its id %s", key, content, earlier)
		}
		offers[id] = content
		trials++
	}
	if len(offers) > trials/2 {
		t.Errorf("%d trials share only %d ids", trials, len(offers))
	}
}

func TestAToolLimitNamesTheCaseAndTheFix(t *testing.T) {
	for limit, want := range map[int]string{8: "", 7: `case "who" under full offers 8 (6 of them canaries)`, 2: "Offer fewer canaries", 1: "put a router in front"} {
		wantError(t, released(t, func(s *Setup) { s.Models[0].MaxTools = limit }).CheckToolLimits(), want)
	}
}

// wantError takes "" for no error.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}
