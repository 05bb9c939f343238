package score_test

import (
	"fmt"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

func checked(t testing.TB, check, reply string) string {
	t.Helper()
	return words(play{contract: "expect: answer, answer: " + check, turns: turns(reply)}.score(t).Trial.Checked)
}

func TestNumbersAreReadAsWritten(t *testing.T) {
	for _, test := range []struct{ check, reply, want string }{
		{"12", "Es kostet 12,99 Euro.", "false"},
		{"12", "It costs 12,99 euros.", "false"},
		{"12.5", "Es kostet 12,5 Euro.", "true"},
		{"1234", "Es sind 1.234 Tickets.", "NULL"},
		{"1.234", "Es sind 1,234 Meter.", "NULL"},
		{"99", "Es sind 1.234 Tickets.", "false"},
		{"1234", "Es sind 1.234 Tickets zu je 2,50 Euro.", "true"},
		{"1234", "There are 1,234 tickets.", "true"},
		{"1234", "It is 1.234 metres.", "false"},
		{"1234", "1,234", "true"},
		{"1234", "Il y a 1 234 billets.", "true"},
		{"234", "Il y a 1 234 billets.", "false"},
		{"1234", "There are 1 234 tickets.", "NULL"},
		{"12000", "There are 12 000 tickets.", "true"},
		{"1234.5", "Das sind 1'234.50 Franken.", "true"},
		{"0.125", "Das sind 0,125 Liter.", "true"},
		{"5", "It is .5 of a mile.", "false"},
		{"1500", "It is 1.5e3.", "true"},
		{"5", "The point is [3,5].", "true"},
		{"2", "Take 1,2,3 in turn.", "true"},
		{"45", "year,count\n2023,45", "true"},
		{"3.11", "It runs 3.11.4 now.", "false"},
		{"42", "一共有42个工单。", "true"},
		{"1234.5", "１，２３４．５円です。", "true"},
		{"99", "分别是12，99和7。", "true"},
		{"3", "一共3万元。", "false"},
		{"35000", "3万5千円です。", "true"},
		{"3", "截止日期是2026年3月12日。", "false"},
		{"12.5", "السعر ١٢٫٥ دينار", "true"},
		{"42", "कुल ४२ टिकट हैं।", "true"},
	} {
		if got := checked(t, test.check, test.reply); got != test.want {
			t.Errorf("%s in %q: got %s, want %s", test.check, test.reply, got, test.want)
		}
	}
}

// The reference is Unicode's CLDR, as x/text formats by it.
func TestEveryLocalesSpellingOfANumberIsRead(t *testing.T) {
	for _, locale := range []string{"en", "en-IN", "de", "de-CH", "fr", "es", "pt", "ru", "sv", "pl", "tr", "ar", "fa", "bn", "mr", "my", "ja"} {
		for _, value := range []float64{12.99, 1234.5, 1234567, -98765432.25} {
			reply := "= " + message.NewPrinter(language.MustParse(locale)).Sprint(number.Decimal(value))
			if got := checked(t, fmt.Sprintf("%f", value), reply); got != "true" {
				t.Errorf("%s writes %v as %+q, which gives %s", locale, value, reply, got)
			}
		}
	}
}

func TestTextIsFoundInAnyScriptAndForm(t *testing.T) {
	for _, test := range []struct{ check, reply, want string }{
		{"北京", "中国的首都是北京市。", "true"},
		{"VPN", "请使用ＶＰＮ连接。", "true"},
		{"서울", "수도는 서울입니다.", "true"},
		{"กรุงเทพ", "เมืองหลวงคือกรุงเทพมหานคร", "true"},
		{"ガス", "ｶﾞｽです。", "true"},
		{"Sète", "It is Se\u0300te.", "true"},
		{"{pattern: Sète}", "It is Se\u0300te.", "true"},
		{"Straße", "HAUPT STRASSE", "true"},
		{"izmir", "İzmir", "true"},
		{"Acme", "It is Acme™.", "true"},
		{"caf", "It is a café.", "false"},
		{"кот", "Тот, который слева.", "false"},
		{"'12'", "Es kostet 12,99 Euro.", "false"},
		{"'12,99'", "Es kostet 12,99 Euro.", "true"},
		{"'2'", "Take 1,2,3 in turn.", "true"},
	} {
		if got := checked(t, test.check, test.reply); got != test.want {
			t.Errorf("%s in %q: got %s, want %s", test.check, test.reply, got, test.want)
		}
	}
}

func TestSupportReadsNumbersTheSameWay(t *testing.T) {
	for _, test := range []struct{ result, reply, want string }{
		{`{"price":12.99}`, "Es kostet 12,99 Euro.", "true"},
		{`{"price":12,"stock":99}`, "Es kostet 12,99 Euro.", "false"},
		{`{"price":"12,99","unit":"kg"}`, "Es kostet 12,99 Euro.", "true"},
		{"Preis: 12,99", "It costs 12 euros.", "false"},
		{`{"n":1234}`, "Es sind 1.234 Tickets.", "NULL"},
		{`{"n":7}`, "Es sind 1.234 Tickets.", "false"},
		{`{"n":1234}`, "Il y a 1\u202F234 billets.", "true"},
		{`{"n":41}`, "４２件です。", "false"},
		{`{"ids":[12,345]}`, "The last is 345.", "true"},
	} {
		p := play{contract: "correct: search", turns: turns(findLee+" => "+test.result, test.reply)}
		expect(t, p, words(p.score(t).Trial.AnswerSupported), test.want)
	}
}

func FuzzReadingAReply(f *testing.F) {
	f.Add("1 234,5 und -.5e3, ３万5千 [1,2'3] 1.2.3 ١٢٫٥")
	f.Fuzz(func(t *testing.T, reply string) {
		play{contract: "expect: answer, answer: [12, '3']", turns: turns(findLee+" => "+reply, reply)}.score(t)
	})
}
