package tool

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestNamesInOtherScriptsAreTransliterated(t *testing.T) {
	want := map[string]string{
		"查询天气": "cha_xun_tian_qi", "删除订单": "shan_chu_ding_dan", "get_天气": "get_tian_qi", "crm__查询.v2": "crm__cha_xun_v2",
		"удалить_заказ": "udalit_zakaz", "ПолучитьПогоду": "PoluchitPogodu", "날씨_조회": "nalssi_johoe", "メモ": "memo",
		"kunde_löschen": "kunde_loschen", "straße": "strasse", "cre\u0301er": "creer", "ｆｉｎｄ": "find",
	}
	if got := Spellings(append(slices.Collect(maps.Keys(want)), "plain", "a.b"), nil); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestNamesThatSoundAlikeStayApart(t *testing.T) {
	const buy, sell = "买股票", "卖股票"
	both := Spellings([]string{buy, sell}, nil)
	if both[buy] == both[sell] || !strings.HasPrefix(both[buy], "mai_gu_piao_") || !strings.HasPrefix(both[sell], "mai_gu_piao_") {
		t.Errorf("got %v", both)
	}
	if more := Spellings([]string{"麦股票", sell, "查询", buy}, nil); more[buy] != both[buy] || more[sell] != both[sell] {
		t.Errorf("with more tools, %v became %v", both, more)
	}
	if kept := Spellings([]string{buy, sell}, Spellings([]string{buy}, nil)); kept[buy] != "mai_gu_piao" || kept[sell] != both[sell] {
		t.Errorf("a name that was sent before became %v", kept)
	}
}

func FuzzSpellings(f *testing.F) {
	f.Add("查询", "cha.xun", "cha_xun")
	f.Add("🌧", "🌞", "tool")
	f.Add(strings.Repeat("天", 40), strings.Repeat("天", 41), "")
	f.Fuzz(func(t *testing.T, a, b, sent string) {
		names := slices.DeleteFunc(slices.Compact([]string{a, b}), func(name string) bool { return name == "" })
		wire := WireNames(names)
		maps.Copy(wire, Spellings(names, map[string]string{a: sent}))
		spelled := slices.Compact(slices.Sorted(maps.Values(wire)))
		if len(spelled) != len(wire) || slices.ContainsFunc(spelled, func(name string) bool { return !LegalName(name) }) {
			t.Errorf("got %q", wire)
		}
	})
}
