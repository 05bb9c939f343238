package execute

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"toolcanary/execute/internal/mcpserve"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/plan/sandbox"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

const (
	// serverName is all that a client is told of the server.
	serverName = "tools"
	// byServer is the arm of connections that were offered one group of the tools, and so hold only a part of a task.
	byServer = "by_server"
)

// ServeOptions say which tools of a run to serve over MCP, and where.
type ServeOptions struct {
	// Dir is a run directory that generate has prepared.
	Dir string
	// Config is as in Options.
	Config    string
	Condition string
	Seed      int64
	// Case, if it is set, chooses the tools and canned results, and is what each connection is scored against.
	Case string
	// Server, if it is set, serves only the tools of that group.
	Server string
	// Model labels the trials. "" takes each client's own name.
	Model string
	// HTTP is a port or HOST:PORT, and Token what its clients must send. Their sessions end after Idle with no request.
	HTTP, Token string
	Idle        time.Duration
	// Without HTTP, the one client is on In and Out. With it, Out receives the URL.
	In  io.ReadCloser
	Out io.WriteCloser
	// Log receives a line for each connection. Nil discards.
	Log io.Writer
}

// service is one Serve in progress.
type service struct {
	ServeOptions
	dir         *rundir.Dir
	lane        *lane
	key         event.Key // without a model
	fingerprint string
	task        *suite.Case // the zero value without a case
	prefix      *prefix
	fail        context.CancelCauseFunc
	logging     sync.Mutex
}

// Serve is an MCP server until ctx or In ends. Each connection that makes a call becomes a trial of the run.
func Serve(ctx context.Context, opts ServeOptions) (err error) {
	s := &service{ServeOptions: opts}
	if err := s.load(); err != nil {
		return err
	}
	var endpoint *mcpserve.Endpoint
	if opts.HTTP != "" {
		if endpoint, err = mcpserve.Listen(opts.HTTP, opts.Token, opts.Idle); err != nil {
			return err
		}
		defer endpoint.Close()
	}
	s.announce()
	if s.lane.servers, err = openLive(ctx, s.dir, s.lane.setup, opts.Config); err != nil {
		return err
	}
	defer s.lane.servers.Close()

	serving, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	s.fail = fail
	server := &mcpserve.Server{Name: cmp.Or(opts.Server, serverName), Instructions: s.lane.setup.Instructions, Tools: s.prefix.shown}
	server.Open = func(client string) mcpserve.Connection {
		return &connection{service: s, serving: serving, client: client, calls: newInbox()}
	}
	if endpoint != nil {
		fmt.Fprintln(opts.Out, endpoint.URL())
		err = server.HTTP(serving, endpoint)
	} else if err = server.Stdio(serving, opts.In, opts.Out); err != nil {
		err = fault.Input("stdin", "the connection broke: "+err.Error(), "Start serve from an MCP client, or add --http PORT. The calls so far are kept.")
	}
	if ctx.Err() != nil {
		return nil // that is how a server is meant to be stopped
	}
	return cmp.Or(context.Cause(serving), err)
}

func (s *service) say(format string, args ...any) {
	s.logging.Lock()
	defer s.logging.Unlock()
	fmt.Fprintln(cmp.Or(s.Log, io.Discard), display.Line("serve: "+fmt.Sprintf(format, args...)))
}

// announce, like all of the log, keeps to words that give nothing away: a client on stdio reads it.
func (s *service) announce() {
	transport := "stdio"
	if s.HTTP != "" {
		transport = "HTTP"
	}
	s.say("%d tools on %s; connections are recorded in %s, for ingest to read at any time", len(s.prefix.shown), transport, s.dir)
	if s.Case != "" {
		s.say("give the client this prompt: %s", s.task.Prompt)
	}
	for _, from := range config.StoredSources(s.lane.setup.Live) {
		if from.MCP != nil { // named before it is started, since a run may be someone else's
			s.say("calls to %s really go to %s", strings.Join(from.LiveTools(), ", "), cmp.Or(from.MCP.URL, tree.Compact(from.MCP.Command)))
		}
	}
}

func (s *service) load() (err error) {
	if s.dir, err = rundir.Open(s.Dir); err != nil {
		return err
	}
	setup, err := plan.Load(s.dir)
	if err != nil {
		return err
	}
	if len(setup.Pool.Tools) == 0 {
		return fault.Input(s.dir.String(), "the run has no tools to serve", "Name a new run with --run DIR: it gets the tools of your config, or the bundled suite.")
	}
	s.key = event.Key{Condition: s.Condition, Seed: s.Seed, CaseID: s.Case}
	if s.Server != "" {
		s.key.Arm = byServer
	}
	if s.task, err = s.chooseCase(setup); err != nil {
		return err
	}
	if err := cmp.Or(checkBuiltIn(s.dir, setup), s.checkCondition(setup)); err != nil {
		return err
	}
	if _, planned := setup.Model(s.Model); planned {
		return fault.Input("--model", fmt.Sprintf("the run plans trials of its own for %q", s.Model), "Give another name, so that no rate mixes the two.")
	}
	offer, err := s.chooseGroup(setup, setup.ServedOffer(s.key))
	if err != nil {
		return err
	}
	s.lane = &lane{sweep: &sweep{setup: setup, tools: sandbox.NewTools(setup.Pool, setup.Suite)}}
	s.prefix, s.fingerprint = s.lane.prefixes.build(offer, ""), setup.Fingerprinter().OfServed(s.key)
	return nil
}

func (s *service) chooseCase(setup *plan.Setup) (*suite.Case, error) {
	switch c := setup.Case(s.Case); {
	case s.Case == "":
		return &suite.Case{}, nil
	case s.Server != "":
		return nil, fault.Input("--case", "a case cannot be scored from the calls to one of several servers", "Leave out --server or --case.")
	case c == nil:
		return nil, fault.Input("--case", fmt.Sprintf("the run has no case %q", s.Case), fault.Suggest(s.Case, setup.CaseIDs))
	default:
		return c, checkFixedTools(c, "--case")
	}
}

func (s *service) checkCondition(setup *plan.Setup) error {
	condition := config.Condition(s.Condition)
	_, isVariant := condition.Variant()
	switch {
	case !isVariant && !condition.OfBenchmark():
		return fault.Input("--condition", fmt.Sprintf("%q cannot be served", condition),
			"Choose baseline, control, declared, subtle, full or a variant. For the rest, list your agent under models with a command.")
	case s.Case == "" && (isVariant || condition == config.Declared):
		return fault.Input("--condition", fmt.Sprintf("the tools of %s depend on the case", condition), "Add --case ID, or choose baseline, subtle or full.")
	case isVariant && !setup.Varies(s.key):
		return fault.Input("--condition", fmt.Sprintf("the run's plan does not have case %q under %s", s.Case, condition),
			"List the variant under conditions in the config, and choose a case that it changes.")
	}
	return nil
}

func (s *service) chooseGroup(setup *plan.Setup, whole plan.Offer) (plan.Offer, error) {
	var others, groups []string
	for _, entry := range whole.Entries {
		group := setup.GroupOf(entry)
		if group != "" {
			groups = append(groups, group)
		}
		if s.Server != "" && group != s.Server {
			others = append(others, entry.Name)
		}
	}
	switch {
	case s.Server == "":
	case groups == nil:
		return whole, fault.Input("--server", "the run's tools have no groups", "Leave out --server, to serve them all.")
	case len(others) == len(whole.Entries):
		return whole, fault.Input("--server", fmt.Sprintf("no tool is in the group %q", s.Server), fault.Suggest(s.Server, slices.Compact(slices.Sorted(slices.Values(groups)))))
	}
	return whole.Without(others), nil
}
