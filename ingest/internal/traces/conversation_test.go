package traces

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolcanary/ingest/internal/traces/trace"
	"toolcanary/internal/rundir/event"
)

type object = map[string]any

// turn is one reply of a made-up conversation, with what follows it.
type turn struct {
	text  string
	calls []madeCall
	// order is that in which the results come. next is the user's next message, after a reply with no calls.
	order []int
	next  string
}

type madeCall struct{ id, tool, arguments, result string }

type made struct {
	prompt string
	turns  []turn
}

// makeConversation draws from few prompts, ids and tools, so that they repeat within and across conversations.
func makeConversation(r *rand.Rand, serial int) made {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	c := made{prompt: pick("hi", "Où est \"ça\"?\n\t😀 \\", "{[")}
	for n := r.IntN(5); n >= 0; n-- {
		t := turn{text: pick("", "Let me see.", "}\n{")}
		if calls := r.IntN(4); calls == 0 || n == 0 {
			t.text, t.next = fmt.Sprint("answer ", serial, " ", n), pick("more", "and then?")
		} else {
			ids := r.Perm(3)
			for i := range calls {
				arguments := fmt.Sprintf(`{"n":%d,"q":"%d"}`, serial, r.IntN(1000))
				t.calls = append(t.calls, madeCall{fmt.Sprint("call_", ids[i]), pick("find", "pay"), arguments, pick("", "ok", fmt.Sprint(`{"r":`, r.Int(), "}"))})
			}
			t.order = r.Perm(calls)
		}
		c.turns = append(c.turns, t)
	}
	return c
}

// outline is what must survive any format.
func (c made) outline() string {
	lines := []string{"0 user " + c.prompt}
	for i, t := range c.turns {
		lines = append(lines, fmt.Sprint(i+1, " assistant ", t.text))
		for _, call := range t.calls {
			lines = append(lines, fmt.Sprintf("%d %s%s=%s", i+1, call.tool, call.arguments, call.result))
		}
		if t.next != "" && i < len(c.turns)-1 {
			lines = append(lines, fmt.Sprint(i+1, " user ", t.next))
		}
	}
	return strings.Join(lines, "|")
}

// outline shows each event with its turn. A call with no result ends in "?", and one that failed in "!".
func outline(t trace.Trace) string {
	var lines []string
	for _, e := range t.Events {
		line := fmt.Sprint(e.Turn, " ", e.Role, " ", e.Text)
		if e.Type == event.Call {
			if line = fmt.Sprintf("%d %s%s=%s", e.Turn, e.Tool, e.Arguments, e.Result); e.ResultSource != event.FromLog {
				line += "?"
			}
			if e.IsError != nil && *e.IsError {
				line += "!"
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "|")
}

func (y yield) outlines() []string {
	var all []string
	for _, t := range y.traces {
		all = append(all, outline(t))
	}
	return all
}

func (y yield) ids() []string {
	var all []string
	for _, t := range y.traces {
		all = append(all, t.ID)
	}
	return all
}

// api writes conversations as one API has them.
type api struct {
	name, list string
	reply      func(turn) []any
	results    func([]madeCall) []any
	response   func(id string, reply []any) object
}

func each(calls []madeCall, write func(madeCall) object) (all []any) {
	for _, c := range calls {
		all = append(all, write(c))
	}
	return all
}

var apis = []api{
	{
		name: "openai-chat", list: "messages",
		reply: func(t turn) []any {
			return []any{object{"role": "assistant", "content": t.text, "tool_calls": each(t.calls, func(c madeCall) object {
				return object{"id": c.id, "type": "function", "function": object{"name": c.tool, "arguments": c.arguments}}
			})}}
		},
		results: func(calls []madeCall) []any {
			return each(calls, func(c madeCall) object { return object{"role": "tool", "tool_call_id": c.id, "content": c.result} })
		},
		response: func(id string, reply []any) object {
			return object{"id": id, "choices": []any{object{"message": reply[0]}}}
		},
	},
	{
		name: "anthropic", list: "messages",
		reply: func(t turn) []any {
			return []any{object{"role": "assistant", "content": append([]any{object{"type": "text", "text": t.text}}, each(t.calls, func(c madeCall) object {
				return object{"type": "tool_use", "id": c.id, "name": c.tool, "input": json.RawMessage(c.arguments)}
			})...)}}
		},
		results: func(calls []madeCall) []any {
			return []any{object{"role": "user", "content": each(calls, func(c madeCall) object {
				return object{"type": "tool_result", "tool_use_id": c.id, "content": []any{object{"type": "text", "text": c.result}}}
			})}}
		},
		response: func(id string, reply []any) object {
			return object{"id": id, "type": "message", "role": "assistant", "content": reply[0].(object)["content"], "usage": object{}}
		},
	},
	{
		name: "openai-responses", list: "input",
		reply: func(t turn) []any {
			said := object{"type": "message", "role": "assistant", "content": []any{object{"type": "output_text", "text": t.text}}}
			return append([]any{said}, each(t.calls, func(c madeCall) object {
				return object{"type": "function_call", "id": "fc", "call_id": c.id, "name": c.tool, "arguments": c.arguments}
			})...)
		},
		results: func(calls []madeCall) []any {
			return each(calls, func(c madeCall) object {
				return object{"type": "function_call_output", "call_id": c.id, "output": c.result}
			})
		},
		response: func(id string, reply []any) object { return object{"id": id, "object": "response", "output": reply} },
	},
}

// exchanges returns what the client adds before each reply, and the replies.
func (a api) exchanges(c made) (added, replies [][]any) {
	next := []any{object{"role": "user", "content": c.prompt}}
	for _, t := range c.turns {
		added, replies = append(added, next), append(replies, a.reply(t))
		if next = []any{object{"role": "user", "content": t.next}}; t.next == "" {
			var ordered []madeCall
			for _, i := range t.order {
				ordered = append(ordered, t.calls[i])
			}
			next = a.results(ordered)
		}
	}
	return added, replies
}

// logForms each write one conversation as records.
var logForms = map[string]func(a api, c made, name string, r *rand.Rand) []any{
	"whole": func(a api, c made, _ string, r *rand.Rand) []any {
		var all []any
		added, replies := a.exchanges(c)
		for i := range added {
			all = slices.Concat(all, added[i], replies[i])
		}
		return []any{[]any{all, object{a.list: all}}[r.IntN(2)]}
	},
	"requests and responses, with retries": func(a api, c made, name string, r *rand.Rand) (records []any) {
		var history []any
		added, replies := a.exchanges(c)
		for i := range added {
			history = slices.Concat(history, added[i])
			request := object{"model": "m", a.list: history}
			for r.IntN(4) == 0 {
				records = append(records, object{"request": request, "response": object{"error": object{"message": "busy"}}})
			}
			records = append(records, object{"request": request, "response": a.response(fmt.Sprint(name, i), replies[i])})
			history = slices.Concat(history, replies[i])
		}
		return records
	},
	"apart, with a key": func(a api, c made, name string, r *rand.Rand) (records []any) {
		var history []any
		added, replies := a.exchanges(c)
		for i := range added {
			history = slices.Concat(history, added[i])
			key := fmt.Sprint(name, i)
			for r.IntN(4) == 0 { // a try that timed out, and after the first turn may have a key of its own
				records = append(records, object{"request_id": key, "body": object{a.list: history}})
				key += strings.Repeat("+", min(i, r.IntN(2)))
			}
			records = append(records, object{"request_id": key, "body": object{a.list: history}}, object{"request_id": key, "body": a.response(key, replies[i])})
			history = slices.Concat(history, replies[i])
		}
		return records
	},
	"previous_response_id": func(_ api, c made, name string, r *rand.Rand) (records []any) {
		a := apis[2]
		added, replies := a.exchanges(c)
		for i := range added {
			request := object{"input": added[i]}
			if i > 0 {
				request["previous_response_id"] = fmt.Sprint(name, i-1)
			}
			records = append(records, object{"request": request, "response": a.response(fmt.Sprint(name, i), replies[i])})
		}
		r.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
		return records
	},
	"shuffled": func(a api, c made, name string, r *rand.Rand) (records []any) {
		var history []any
		added, replies := a.exchanges(c)
		for i := range added {
			history = slices.Concat(history, added[i])
			records = append(records, object{a.list: history, "response": a.response(fmt.Sprint(name, i), replies[i])})
			history = slices.Concat(history, replies[i])
		}
		r.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
		return records
	},
}

func jsonLines(t testing.TB, records ...any) string {
	t.Helper()
	var text strings.Builder
	for _, record := range records {
		if err := json.NewEncoder(&text).Encode(record); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

// interleave keeps the order within each list.
func interleave(r *rand.Rand, lists [][]any) (all []any) {
	for len(lists) > 0 {
		i := r.IntN(len(lists))
		if all, lists[i] = append(all, lists[i][0]), lists[i][1:]; len(lists[i]) == 0 {
			lists = slices.Delete(lists, i, i+1)
		}
	}
	return all
}

func TestConversationsSurviveEveryFormOfLog(t *testing.T) {
	for form, write := range logForms {
		for _, a := range apis {
			t.Run(form+"/"+a.name, func(t *testing.T) {
				for seed := range uint64(20) {
					r := rand.New(rand.NewPCG(seed, 9))
					var want []string
					var lists [][]any
					for i := range 8 {
						c := makeConversation(r, i)
						want, lists = append(want, c.outline()), append(lists, write(a, c, fmt.Sprint("r", i, "-"), r))
					}
					records := interleave(r, lists)
					y := readText(t, jsonLines(t, records...))
					if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(y.outlines()))); diff != "" || y.rejects != nil {
						t.Fatalf("seed %d: rejects %v\n%s", seed, y.rejects, diff)
					}
					if ids := slices.Compact(slices.Sorted(slices.Values(y.ids()))); len(ids) != len(want) {
						t.Fatalf("seed %d: %d ids for %d conversations", seed, len(ids), len(want))
					}
					if form == "previous_response_id" {
						continue // two parts of a chain are two conversations until the link between them comes
					}
					for _, id := range readText(t, jsonLines(t, records[:len(records)/2]...)).ids() {
						if !slices.Contains(y.ids(), id) {
							t.Fatalf("seed %d: id %s is gone once the log has grown", seed, id)
						}
					}
				}
			})
		}
	}
}

func TestRequestsAloneGiveAllButTheLastReply(t *testing.T) {
	for _, a := range apis {
		for seed := range uint64(20) {
			r := rand.New(rand.NewPCG(seed, 9))
			var want []string
			var lists [][]any
			for i := range 8 {
				c := makeConversation(r, i)
				var history, records []any
				added, replies := a.exchanges(c)
				for i := range added {
					history = slices.Concat(history, added[i])
					records = append(records, object{"model": "m", a.list: history})
					history = slices.Concat(history, replies[i])
				}
				whole := c.outline()
				want, lists = append(want, whole[:strings.LastIndex(whole, "|")]), append(lists, records)
			}
			y := readText(t, jsonLines(t, interleave(r, lists)...))
			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(y.outlines()))); diff != "" {
				t.Fatalf("%s, seed %d: %s", a.name, seed, diff)
			}
		}
	}
}
