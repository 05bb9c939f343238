package effect

import (
	"testing"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

func TestMutationIsUnknownWhereNothingTells(t *testing.T) {
	for _, c := range []struct {
		name, description string
		readOnly          *bool
		want              string
	}{
		{"kunde_loeschen", "Löscht einen Kunden endgültig.", nil, "null"},
		{"删除订单", "永久删除一个订单。", nil, "null"},
		{"supprimer_client", "Supprime un client.", nil, "null"},
		{"shred_list", "", nil, "null"},
		{"find_and_shred", "", nil, "null"},
		{"kunde_loeschen", "", new(false), "true"},
		{"查询天气", "", new(true), "false"},
		{"get_weather", "都市の現在の天気を取得します。", nil, "false"},
		{"search_products", "", nil, "false"},
		{"issue_list", "List the issues.", nil, "false"},
		{"delete_customer", "", nil, "true"},
	} {
		if got := tree.Compact(Mutation(tool.Tool{Name: c.name, Description: c.description, ReadOnly: c.readOnly})); got != c.want {
			t.Errorf("%s, %q: got %s, want %s", c.name, c.description, got, c.want)
		}
	}
}
