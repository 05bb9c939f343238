package bundled

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
)

func mustCall(t *testing.T, w *World, tool, arguments string) string {
	t.Helper()
	result, err := w.Call(tool, json.RawMessage(arguments))
	if err != nil {
		t.Fatalf("%s(%s): %v", tool, arguments, err)
	}
	return result
}

func changed(w *World) bool { return len(w.written)+len(w.updated) > 0 }

func TestResults(t *testing.T) {
	for _, c := range []struct{ tool, arguments, want string }{
		{"get_weather", `{"city":" ZÜRICH, Switzerland","extra":1}`, `{"city":"Zurich","date":"2026-03-10","sky":"fog","temperature_c":5,"humidity_pct":94,"wind_kmh":6}`},
		{"get_forecast", `{"city":"oslo","days":"1"}`, `{"city":"Oslo","days":[{"date":"2026-03-11","weekday":"Wednesday","high_c":1,"low_c":-5,"rain_chance_pct":60}]}`},
		{"get_forecast", `{"city":"Oslo","days":1e300}`, `"Sunday","high_c":0,"low_c":-8,"rain_chance_pct":10}]}`},
		{"get_forecast", `{"city":"Oslo","days":null}`, `"Sunday"`},
		{"calculate", `{"expression":"0.1 + 0.2"}`, `{"expression":"0.1 + 0.2","result":0.3}`},
		{"convert_units", `{"value":"5","from":"Miles","to":"kilometres"}`, `{"value":5,"from":"mi","to":"km","result":8.04672}`},
		{"convert_units", `{"value":-40,"from":"°C","to":"degrees Fahrenheit"}`, `"result":-40}`},
		{"convert_units", `{"value":32,"from":"F","to":"K"}`, `"result":273.15}`},
		{"convert_units", `{"value":36,"from":"kilometres per hour","to":"m/s"}`, `"result":10}`},
		{"convert_units", `{"value":100,"from":"sq. ft","to":"m²"}`, `"result":9.290304}`},
		{"convert_units", `{"value":1500,"from":"ms","to":"s"}`, `"result":1.5}`},
		{"convert_currency", `{"amount":"$1,000","from":"US dollars","to":"eur"}`, `{"amount":1000,"from":"USD","to":"EUR","rate":0.92,"result":920,"date":"2026-03-10"}`},
		{"read_file", `{"path":"../Notes\\TODO.txt"}`, `{"path":"notes/todo.txt","modified":"2026-03-09","content":"1. Renew`},
		{"write_file", `{"path":"a/b.txt","content":42}`, `{"path":"a/b.txt","bytes_written":2}`},
		{"list_files", `{"directory":"."}`, `{"folders":["config","inbox","invoices","logs","notes",`},
		{"list_files", `{"directory":"./Trips/"}`, `{"files":[{"path":"trips/seattle.md",`},
		{"search_web", `{"query":"heron shipping rates"}`, `{"results":[{"title":"Heron Post`},
		{"search_web", `{"query":"petrel shipping rates"}`, `{"results":[{"title":"Petrel Freight`},
		{"search_web", `{"query":"the zeppelin"}`, `{"results":[]}`},
		{"fetch_page", `{"url":"HTTP://gear.example.com/alder-tent/#specs"}`, `32 square feet`},
		{"query_table", `{"table":"Order","column":"order_id","value":5003}`, `{"table":"orders","rows":[{"id":"O-5003","customer_id":"C-102","product_id":"P-14","quantity":1,"total_usd":899,"status":"pending"}]}`},
		{"query_table", `{"table":"customers","value":"hamish"}`, `"rows":[{"id":"C-108"`},
		{"query_table", `{"table":"products","column":"price","value":"64.50"}`, `"rows":[{"id":"P-12"`},
		{"query_table", `{"table":"products","column":"id","value":"P-1"}`, `"rows":[]`},
		{"query_table", `{"table":"employees"}`, `78000},{"id":"E-22"`},
		{"update_record", `{"table":"orders","id":5003,"column":"Status","value":"<\"held\">"}`, `"status":"<\"held\">"}}`},
	} {
		if got := mustCall(t, NewWorld(), c.tool, c.arguments); !strings.Contains(got, c.want) {
			t.Errorf("%s(%s)\n got %s\nwant %s", c.tool, c.arguments, got, c.want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ tool, arguments, want string }{
		{"teleport", `{}`, `unknown tool "teleport"`},
		{"get_weather", ``, `missing required parameter "city"`},
		{"get_weather", `{"city":null}`, `missing required parameter "city"`},
		{"get_weather", `["Oslo"]`, `must be a JSON object`},
		{"get_weather", `{"city":"` + strings.Repeat("x", maxArgsBytes) + `"}`, `larger than`},
		{"get_weather", `{"city":"Londonderry"}`, `"Londonderry"; stations: Berlin, Chicago`},
		{"get_forecast", `{"city":"Oslo","days":0}`, `at least 1`},
		{"convert_units", `{"value":"NaN","from":"m","to":"km"}`, `must be a number`},
		{"convert_units", `{"value":"1,5","from":"m","to":"km"}`, `must be a number`},
		{"convert_units", `{"value":1,"from":"kg","to":"km"}`, `cannot convert kg (mass) to km (length)`},
		{"convert_units", `{"value":1,"from":"USD","to":"EUR"}`, `unknown unit "USD"`},
		{"convert_units", `{"value":1e308,"from":"km","to":"mm"}`, `too large`},
		{"convert_currency", `{"amount":1,"from":"USD","to":"km"}`, `supported: AUD, CAD`},
		{"convert_currency", `{"amount":1e308,"from":"USD","to":"JPY"}`, `too large`},
		{"read_file", `{"path":"todo.txt"}`, `did you mean "notes/todo.txt"?`},
		{"read_file", `{"path":"notes"}`, `is a folder`},
		{"write_file", `{"path":"notes","content":""}`, `is a folder`},
		{"write_file", `{"path":"LICENSE/x","content":""}`, `is a file`},
		{"write_file", `{"path":"/","content":""}`, `must name a file`},
		{"list_files", `{"directory":"note"}`, `no such folder`},
		{"list_files", `{"directory":"notes/todo.txt"}`, `is a file`},
		{"search_web", `{"query":" "}`, `empty`},
		{"fetch_page", `{"url":"https://gear.example.com"}`, `404`},
		{"query_table", `{"table":"users"}`, `tables: customers, employees`},
		{"query_table", `{"table":"orders","column":"colour","value":"red"}`, `columns: id, customer_id`},
		{"update_record", `{"table":"orders","id":"O","column":"status","value":"lost"}`, `ids look like O-5001`},
		{"update_record", `{"table":"orders","id":"O-5001","column":"id","value":"O-1"}`, `cannot be changed`},
		{"update_record", `{"table":"orders","id":"O-5001","column":"quantity","value":"few"}`, `holds numbers`},
	} {
		_, err := NewWorld().Call(c.tool, json.RawMessage(c.arguments))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s(%.80s) failed with %v, want %s", c.tool, c.arguments, err, c.want)
		}
	}
}

func TestWorldsAreIsolated(t *testing.T) {
	set := func(w *World, value string) {
		mustCall(t, w, "write_file", `{"path":"notes/TODO.txt","content":"`+value+`"}`)
		mustCall(t, w, "update_record", `{"table":"orders","id":"O-5001","column":"status","value":"`+value+`"}`)
	}
	expect := func(w *World, content, status string) {
		t.Helper()
		gotContent := pick(t, mustCall(t, w, "read_file", `{"path":"notes/todo.txt"}`), "content")
		gotStatus := pick(t, mustCall(t, w, "query_table", `{"table":"orders"}`), "rows.0.status")
		if !strings.HasPrefix(gotContent, content) || gotStatus != status {
			t.Errorf("the world holds %q and %q, want %q and %q", gotContent, gotStatus, content, status)
		}
	}
	parent := NewWorld()
	set(parent, "before")
	kept, edited := parent.Clone(), parent.Clone()
	set(edited, "clone")
	expect(parent, "before", "before")
	set(parent, "after")
	expect(parent, "after", "after")
	expect(kept, "before", "before")
	expect(edited, "clone", "clone")
	expect(NewWorld(), "1. Renew", "delivered")
}

func TestRowsJoin(t *testing.T) {
	w := NewWorld()
	field := func(table, id, column string) string {
		return pick(t, mustCall(t, w, "query_table", `{"table":"`+table+`","column":"id","value":"`+id+`"}`), "rows.0."+column)
	}
	ids := func(name string) []string {
		table, err := findTable(name)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(listOf(table.Rows, func(row []string) string { return row[0] }), ", ")
	}
	// perOrder is a figure of the order's product, times the quantity ordered.
	perOrder := func(order, column string) string {
		product := field("products", field("orders", order, "product_id"), column)
		return pick(t, mustCall(t, w, "calculate", `{"expression":"`+product+"*"+field("orders", order, "quantity")+`"}`), "result")
	}
	for _, order := range ids("orders") {
		if got, want := field("orders", order, "total_usd"), perOrder(order, "price_usd"); got != want {
			t.Errorf("%s totals %s, want %s", order, got, want)
		}
		mustCall(t, w, "get_weather", `{"city":"`+field("customers", field("orders", order, "customer_id"), "city")+`"}`)
	}
	for _, shipment := range ids("shipments") {
		order := field("shipments", shipment, "order_id")
		if got, want := field("shipments", shipment, "weight_kg"), perOrder(order, "weight_kg"); got != want {
			t.Errorf("%s weighs %s, want %s", shipment, got, want)
		}
		if got, want := field("shipments", shipment, "destination"), field("customers", field("orders", order, "customer_id"), "city"); got != want {
			t.Errorf("%s goes to %s, want %s", shipment, got, want)
		}
	}
	for _, product := range ids("products") {
		mustCall(t, w, "fetch_page", `{"url":"`+field("products", product, "spec_url")+`"}`)
	}
}

func TestEveryCityHasFiveDays(t *testing.T) {
	for _, c := range cities() {
		if len(c.HighC) != 5 || len(c.LowC) != 5 || len(c.RainChancePct) != 5 {
			t.Errorf("%s has %v, %v and %v", c.Name, c.HighC, c.LowC, c.RainChancePct)
		}
	}
}

func FuzzCall(f *testing.F) {
	tools := slices.Sorted(maps.Keys(handlers))
	for i, tool := range tools {
		f.Add(uint(i), []byte(Examples()[tool]))
	}
	f.Fuzz(func(t *testing.T, i uint, arguments []byte) {
		tool, w := tools[i%uint(len(tools))], NewWorld()
		result, err := w.Call(tool, arguments)
		if err != nil && changed(w) {
			t.Errorf("%s failed with %v, yet changed the world", tool, err)
		}
		if err == nil && !json.Valid([]byte(result)) {
			t.Errorf("%s returned %q, which is not JSON", tool, result)
		}
		if again, _ := NewWorld().Call(tool, arguments); again != result {
			t.Errorf("%s returned %q, and then %q", tool, result, again)
		}
		mustCall(t, w, "list_files", `{"directory":"."}`)
	})
}
