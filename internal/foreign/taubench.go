package foreign

import (
	"errors"
	"math"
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
	b := build(messages)
	t := Trace{
		Format: "tau-bench", At: r.place, Task: r.get("task_id").text(), Repeat: r.get("trial").integer(),
		Reward: r.get("reward").number(), Events: b.events, Ended: b.ending(), Error: r.get("info").get("error").text(),
	}
	if t.Reward != nil {
		t.Success = new(math.Abs(*t.Reward-1) <= tauTolerance)
	}
	// A trial is saved once it is over, and does not name its agent, so all that it holds makes its id.
	t.Course = course(t.Events)
	whole := hash(0).with(t.Format, t.Task, r.get("trial").text(), t.Course, t.Error)
	if t.Reward != nil {
		whole = whole.plus(math.Float64bits(*t.Reward))
	}
	return func(out *output) error {
		t.ID = out.identities.number(whole).String()
		return out.trace(t)
	}, nil
}
