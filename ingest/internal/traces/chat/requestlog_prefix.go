package chat

import (
	"slices"
	"strings"

	"toolcanary/ingest/internal/traces/trace"
)

// prefix hashes the messages of a conversation up to some point.
type prefix struct {
	exact trace.Hash
	// loose is what stays when a client rewrites its system prompt, shortens old results or drops old turns.
	// It starts again at each call with a unique id.
	loose trace.Hash
}

// messageHash is what one message adds to a prefix.
type messageHash struct {
	prefix
	restarts, isInstruction bool
}

func (p prefix) after(m messageHash) prefix {
	p.exact = p.exact.Plus(uint64(m.exact))
	if m.restarts {
		p.loose = m.loose
	} else if !m.isInstruction {
		p.loose = p.loose.Plus(uint64(m.loose))
	}
	return p
}

// hashMessage leaves out what clients change when they send a reply back: its reasoning, and the layout of its text and arguments.
func hashMessage(thread trace.Hash, m *trace.Message) messageHash {
	text := strings.TrimSpace(m.Text)
	if m.Role == trace.RoleAssistant && strings.HasPrefix(text, "<think>") {
		if _, answer, closed := strings.Cut(text, "</think>"); closed {
			text = strings.TrimSpace(answer)
		}
	}
	said := trace.Hash(0).With(m.Role, text, m.CallID)
	made := messageHash{isInstruction: m.IsInstruction()}
	for i, c := range m.Calls {
		one := trace.ArgumentsHash(c.Arguments).With(c.ID, c.Tool)
		if said = said.Plus(uint64(one)); i == 0 && c.HasRandomID() {
			made.restarts, made.loose = true, thread.Plus(uint64(one))
		}
	}
	made.exact = said
	if m.Role == trace.RoleTool && len(m.CallID) >= trace.RandomIDLength {
		made.loose = trace.Hash(0).With(m.CallID)
	} else if !made.restarts {
		made.loose = said
	}
	return made
}

// hashedExchange is an exchange with the hashing done that needs no other record.
type hashedExchange struct {
	*exchange
	hashes  []messageHash // of the history, then of the response
	opening trace.Hash
}

func withHashes(x *exchange) hashedExchange {
	messages := x.history
	if x.response != nil {
		messages = slices.Concat(messages, x.response.messages)
	}
	m := hashedExchange{exchange: x, hashes: make([]messageHash, len(messages)), opening: x.opening()}
	for i := range messages {
		m.hashes[i] = hashMessage(x.thread, &messages[i])
	}
	return m
}

// prefixes returns start, and the prefix after each mark.
func prefixes(start prefix, marks []messageHash) []prefix {
	all := append(make([]prefix, 0, len(marks)+1), start)
	for i, m := range marks {
		all = append(all, all[i].after(m))
	}
	return all
}
