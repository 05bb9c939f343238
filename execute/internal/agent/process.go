package agent

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"toolcanary/execute/internal/mcpserve"
	"toolcanary/execute/internal/mcpturn"
	"toolcanary/internal/llm"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite/scrub"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/proc"
	"toolcanary/internal/util/redact"
)

const (
	maxAnswerBytes = 1 << 20
	stderrShown    = 600
	// lingering is how long the output of an agent that has exited is waited for, since its children may hold the pipes.
	lingering = 2 * time.Second
)

// process is one start of an agent, with the server that only it knows.
type process struct {
	*Agent
	command  *exec.Cmd
	folder   string
	answer   cappedText
	stderr   proc.Tail
	deadline <-chan time.Time
	exited   chan struct{}

	reached atomic.Bool // it has listed or called tools
	calls   mcpturn.Inbox
	serving context.Context
	hangUp  context.CancelFunc
	served  chan struct{}
}

// start fails with a *llm.Failure where only this trial is to blame, as with a prompt too long for an argument.
func (a *Agent) start(b briefing, tools []tool.Tool) (_ *process, err error) {
	p := &process{Agent: a, exited: make(chan struct{}), served: make(chan struct{}), calls: mcpturn.NewInbox(), answer: cappedText{full: make(chan struct{})}}
	endpoint, err := mcpserve.ListenPrivately()
	if err != nil {
		return nil, err
	}
	b.url = endpoint.URL()
	if err := p.launch(b); err != nil {
		endpoint.Close()
		_ = os.RemoveAll(p.folder)
		return nil, err
	}
	p.deadline = time.After(time.Duration(a.model.TimeoutSeconds) * time.Second)
	p.serving, p.hangUp = context.WithCancel(context.Background())
	server := &mcpserve.Server{Name: mcpserve.DefaultName, Instructions: b.instructions, Tools: tools, Open: func(string) mcpserve.Connection {
		p.reached.Store(true)
		return p
	}}
	go func() {
		_ = server.HTTP(p.serving, endpoint) // if it fails, so does the agent
		close(p.served)
	}()
	go func() {
		_ = p.command.Wait() // ending reads the state
		proc.KillGroup(p.command.Process)
		close(p.exited)
	}()
	return p, nil
}

func (p *process) launch(b briefing) (err error) {
	if p.folder, err = os.MkdirTemp("", "agent-"); err != nil {
		return err
	}
	if p.command, err = p.prepare(b, p.folder); err != nil {
		return err
	}
	p.command.Stdout, p.command.Stderr, p.command.WaitDelay = &p.answer, &p.stderr, lingering
	proc.EndWithParent(p.command)
	if err := proc.StartGroup(p.command); err != nil {
		return p.failure("could not be started: " + err.Error())
	}
	return nil
}

// Take hands a call to the trial.
func (p *process) Take(ctx context.Context, name, arguments string) mcpserve.Pending {
	call := p.calls.Put(ctx, name, arguments, p.serving.Done())
	return func() (string, bool, error) { return call.Wait(p.serving) }
}

// Close does nothing: the trial lasts as long as the process, however often it connects.
func (p *process) Close() {}

// next waits for what the agent does next: a turn of calls, or else its last reply.
func (p *process) next(ctx context.Context) ([]*mcpturn.Call, llm.Reply, error) {
	select {
	case call := <-p.calls:
		return p.calls.TurnOf(call), llm.Reply{}, nil
	case <-ctx.Done():
		return nil, llm.Reply{}, ctx.Err()
	case <-p.deadline:
		return nil, llm.Reply{}, p.failure(fmt.Sprintf("was killed after its timeout_seconds of %d", p.model.TimeoutSeconds))
	case <-p.answer.full:
		p.kill()
	case <-p.exited:
	}
	select {
	case call := <-p.calls: // it did not wait for the result
		return p.calls.TurnOf(call), llm.Reply{}, nil
	default:
	}
	reply, err := p.ending()
	return nil, reply, err
}

func (p *process) ending() (llm.Reply, error) {
	reply := llm.Reply{Content: strings.TrimSpace(p.hide(p.answer.text.String())), Ending: event.EndedAnswer}
	switch {
	case !p.answer.cut && !p.command.ProcessState.Success():
		return reply, p.failure("ended with " + p.command.ProcessState.String())
	case !p.reached.Load():
		return reply, p.failure("never asked its MCP server for the tools, whose address is in MCP_URL")
	case p.answer.cut:
		reply.Ending = event.EndedCutOff
	case reply.Content == "":
		reply.Ending = event.EndedFormatFailure
	}
	return reply, nil
}

// hide is for what is scored: the answer and the calls.
func (p *process) hide(text string) string {
	return redact.Keys(strings.ToValidUTF8(text, "\uFFFD"), p.masks.InContent...)
}

func (p *process) failure(what string) error {
	// Keys go first, or the cut could leave half of one.
	stderr := scrub.Masked(redact.Keys(strings.ToValidUTF8(p.stderr.String(), "\uFFFD"), p.masks.InMessages...))
	if said := []rune(strings.TrimSpace(stderr)); len(said) > 0 {
		what += ". The end of its stderr:\n    " + strings.ReplaceAll(string(said[max(len(said)-stderrShown, 0):]), "\n", "\n    ")
	}
	return &llm.Failure{Ending: event.EndedInfra, Message: "the agent " + what}
}

func (p *process) kill() {
	select {
	case <-p.exited:
	default:
		proc.KillGroup(p.command.Process)
		<-p.exited
	}
}

// stop kills the agent before its server goes, so that it never acts on the error.
func (p *process) stop() {
	p.kill()
	p.hangUp()
	<-p.served
	_ = os.RemoveAll(p.folder)
}

// cappedText keeps the first maxAnswerBytes that are written to it, and closes full at the next.
type cappedText struct {
	text strings.Builder
	cut  bool
	full chan struct{}
}

func (c *cappedText) Write(p []byte) (int, error) {
	room := maxAnswerBytes - c.text.Len()
	if c.text.Write(p[:min(len(p), room)]); len(p) > room && !c.cut {
		c.cut = true
		close(c.full)
	}
	return len(p), nil
}
