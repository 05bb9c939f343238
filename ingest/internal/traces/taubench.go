package traces

import (
	"errors"
	"math"
	"slices"
	"strings"
)

// tauBench reads the results that tau-bench saves: one EnvRunResult for each trial of a task.
var tauBench = format{
	name:   "tau-bench",
	claims: func(v value) bool { return v.get("traj").exists() && v.get("task_id").exists() },
	decode: decodeTauBench,
}

// tauTolerance is how near to 1 a reward must be for tau-bench to count a success.
const tauTolerance = 1e-6

func decodeTauBench(r record) (step, error) {
	if !r.get("traj").isArray() {
		return nil, errors.New("the record has no array of messages in traj")
	}
	messages, err := chatMessages(r.get("traj"))
	if err != nil {
		return nil, err
	}
	b := build(withActions(messages))
	t := Trace{
		Format: "tau-bench", At: r.place, Task: taskName(r.get("task_id")), Repeat: r.get("trial").integer(),
		Reward: r.get("reward").number(), Events: b.events, Ended: b.ending(), Error: r.get("info").get("error").text(),
	}
	if t.Reward != nil {
		t.Success = new(math.Abs(*t.Reward-1) <= tauTolerance)
	}
	// A trial is saved once it is over, and does not name its agent, so all that it holds makes its id.
	t.Course = course(t.Events)
	whole := hash(0).with(t.Format, t.Task, taskName(r.get("trial")), t.Course, t.Error)
	if t.Reward != nil {
		whole = whole.plus(math.Float64bits(*t.Reward))
	}
	// The act and react agents answer the user with an action too, so their text is left to withActions.
	if !slices.ContainsFunc(messages, func(m message) bool { return m.role == roleAssistant && strings.Contains(m.text, "Action:") }) {
		t.Missing = missingIn(messages)
		if err := t.review(nil, true); err != nil {
			return nil, err
		}
	}
	return func(out *output) error {
		t.ID = out.identities.number(whole).String()
		return out.trace(t)
	}, nil
}

// withActions finds the calls of the act and react agents, which write them as text and get the results from the user.
func withActions(messages []message) []message {
	for i := 1; i < len(messages); i++ {
		reply, next := &messages[i-1], &messages[i]
		result, isResult := strings.CutPrefix(next.text, "API output: ")
		if !isResult || next.role != "user" || reply.role != roleAssistant || len(reply.calls) > 0 {
			continue
		}
		pieces := strings.Split(reply.text, "Action:")
		action, _ := parse(strings.TrimSpace(pieces[len(pieces)-1]))
		if name := action.get("name").str(); name != "" {
			reply.calls = []call{{tool: name, arguments: action.get("arguments").text()}}
			*next = message{role: roleTool, text: result}
		}
	}
	return messages
}
