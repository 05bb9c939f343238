package traces

import (
	"slices"
	"strconv"
	"strings"
)

// uniqueID is the length from which the id of a call or a response is taken to be random, and not a counter.
const uniqueID = 16

// isRandom is false for an id such as functions.get_weather:0, which only its tool's name makes long.
func (c call) isRandom() bool {
	return len(c.id) >= uniqueID && (len(c.id)-len(c.tool) >= uniqueID || !strings.Contains(c.id, c.tool))
}

// prefix hashes the messages of a conversation up to some point.
type prefix struct {
	exact hash
	// loose is what stays when a client rewrites its system prompt, shortens old results or drops old turns.
	// It starts again at each call with a unique id.
	loose hash
}

// mark is what one message adds to a prefix.
type mark struct {
	prefix
	restarts, instructs bool
}

func (p prefix) after(m mark) prefix {
	p.exact = p.exact.plus(uint64(m.exact))
	if m.restarts {
		p.loose = m.loose
	} else if !m.instructs {
		p.loose = p.loose.plus(uint64(m.loose))
	}
	return p
}

// markOf leaves out what clients change when they send a reply back: its reasoning, and the layout of its text and arguments.
func markOf(thread hash, m *message) mark {
	text := strings.TrimSpace(m.text)
	if m.role == roleAssistant && strings.HasPrefix(text, "<think>") {
		if _, answer, closed := strings.Cut(text, "</think>"); closed {
			text = strings.TrimSpace(answer)
		}
	}
	said := hash(0).with(m.role, text, m.callID)
	made := mark{instructs: m.instructs()}
	for i, c := range m.calls {
		one := argumentsHash(c.arguments).with(c.id, c.tool)
		if said = said.plus(uint64(one)); i == 0 && c.isRandom() {
			made.restarts, made.loose = true, thread.plus(uint64(one))
		}
	}
	made.exact = said
	if m.role == roleTool && len(m.callID) >= uniqueID {
		made.loose = hash(0).with(m.callID)
	} else if !made.restarts {
		made.loose = said
	}
	return made
}

func argumentsHash(arguments string) hash {
	v, err := parse(arguments)
	if err != nil {
		return hash(0).with(arguments)
	}
	return valueHash(v)
}

// valueHash is the same however the value is spelled, and whatever the order of its members.
func valueHash(v value) (h hash) {
	switch {
	case v.isObject():
		for key, member := range v.members() {
			h += valueHash(member).with(key)
		}
		return h
	case v.isArray():
		for _, element := range v.elements() {
			h = h.plus(uint64(valueHash(element)))
		}
		return h.with("]")
	case v.isString():
		return h.with(`"`, v.str())
	}
	if n := v.number(); n != nil && strings.ContainsAny(v.raw(), ".eE") {
		return h.with(strconv.FormatFloat(*n, 'f', -1, 64))
	}
	return h.with(v.raw())
}

// marked is an exchange with the hashing done that needs no other record.
type marked struct {
	*exchange
	marks   []mark // of the history, then of the response
	opening hash
}

func withMarks(x *exchange) marked {
	messages := x.history
	if x.response != nil {
		messages = slices.Concat(messages, x.response.messages)
	}
	m := marked{exchange: x, marks: make([]mark, len(messages)), opening: x.opening()}
	for i := range messages {
		m.marks[i] = markOf(x.thread, &messages[i])
	}
	return m
}

// prefixes returns start, and the prefix after each mark.
func prefixes(start prefix, marks []mark) []prefix {
	all := append(make([]prefix, 0, len(marks)+1), start)
	for i, m := range marks {
		all = append(all, all[i].after(m))
	}
	return all
}
