package clustercmd

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/urfave/cli/v3"
	"go.temporal.io/sdk/client"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/workflow/cluster"
)

var actions = map[string]func(ctx context.Context, c *cli.Command, s cluster.Schedules, name string) error{
	"create": create,
	"list": func(ctx context.Context, _ *cli.Command, s cluster.Schedules, _ string) error {
		return s.List(ctx, os.Stdout)
	},
	"pause": func(ctx context.Context, _ *cli.Command, s cluster.Schedules, name string) error {
		return s.Pause(ctx, name, true)
	},
	"resume": func(ctx context.Context, _ *cli.Command, s cluster.Schedules, name string) error {
		return s.Pause(ctx, name, false)
	},
	"trigger": trigger,
	"delete": func(ctx context.Context, _ *cli.Command, s cluster.Schedules, name string) error {
		return s.Delete(ctx, name)
	},
}

// Schedule is the verb that manages sweeps on Temporal.
func Schedule() *cli.Command {
	const creating = "For create"
	own := map[string][]cli.Flag{
		"create": {
			&cli.StringFlag{Name: "config", Category: creating, Value: config.DefaultFile, TakesFile: true, Usage: "the config `FILE`, on the control worker's machine"},
			&cli.StringFlag{Name: "runs", Category: creating, TakesFile: true, Usage: "keep the nights in `DIR`: s3://BUCKET/FOLDER, or a folder that every worker mounts"},
			&cli.StringFlag{Name: "cron", Category: creating, Usage: "start at these `TIMES`, such as '0 2 * * *'"},
			&cli.StringFlag{Name: "time-zone", Category: creating, Value: "UTC", Usage: "read --cron in this `ZONE`, such as Europe/Oslo"},
			&cli.DurationFlag{Name: "every", Category: creating, Usage: "start once in each `INTERVAL`, such as 6h", DefaultText: "none"},
			&cli.IntFlag{Name: "chunk", Category: creating, Value: 500, Usage: "hand a worker `N` trials at a time, or more if a model would have over 1,000 chunks"},
			&cli.DurationFlag{Name: "deadline", Category: creating, Value: 12 * time.Hour, Usage: "give up on trials that are not finished after `TIME`"},
			&cli.DurationFlag{Name: "heartbeat-timeout", Category: creating, Value: time.Minute, Usage: "move a worker's chunk to another after `TIME` of silence"},
		},
		"trigger": {&cli.BoolFlag{Name: "wait", Category: "For trigger", Usage: "wait for the sweep, print its run, and exit as sweep would", HideDefault: true}},
	}
	return &cli.Command{
		Name: "schedule", Usage: "manage the sweeps that Temporal starts", ArgsUsage: "list | create NAME | pause NAME | resume NAME | trigger NAME | delete NAME",
		Flags: slices.Concat(own["create"], own["trigger"], temporalFlags()),
		Action: func(ctx context.Context, c *cli.Command) error {
			if err := checkUsage(c, own); err != nil {
				return err
			}
			return withTemporal(ctx, c, func(connection client.Client) error {
				return actions[c.Args().First()](ctx, c, cluster.Schedules{Client: connection}, c.Args().Get(1))
			})
		},
	}
}

func checkUsage(c *cli.Command, own map[string][]cli.Flag) error {
	action, known := c.Args().First(), slices.Sorted(maps.Keys(actions))
	switch {
	case action == "":
		return fault.Input("", "schedule needs an action", "Add one of: "+c.ArgsUsage)
	case actions[action] == nil:
		return fault.Input("", fmt.Sprintf("unknown action %q", action), fault.Suggest(action, known))
	case action == "list" && c.NArg() > 1:
		return fault.Input("", "schedule list takes no name", "Leave it out.")
	case action != "list" && (c.NArg() != 2 || c.Args().Get(1) == ""):
		return fault.Input("", "schedule "+action+" takes one name", "For example: toolcanary schedule "+action+" nightly")
	}
	for _, other := range known {
		for _, flag := range own[other] {
			if name := flag.Names()[0]; other != action && c.IsSet(name) {
				return fault.Input("--"+name, "it belongs to schedule "+other, "Leave it out.")
			}
		}
	}
	for _, name := range []string{"every", "deadline", "heartbeat-timeout"} {
		if c.IsSet(name) && c.Duration(name) < time.Second {
			return fault.Input("--"+name, "must be a second or more", "Write it as 90s or 6h.")
		}
	}
	if c.Int("chunk") < 1 {
		return fault.Input("--chunk", "must be above 0", "A chunk should hold many times the model's concurrency.")
	}
	if action == "create" && c.String("runs") == "" {
		return fault.Input("--runs", "the nights need a place that every worker reaches", "Add --runs s3://BUCKET/FOLDER.")
	}
	return nil
}

func create(ctx context.Context, c *cli.Command, s cluster.Schedules, name string) (err error) {
	sweep := cluster.Sweep{Runs: c.String("runs"), ChunkTrials: c.Int("chunk"), Deadline: c.Duration("deadline"), Silence: c.Duration("heartbeat-timeout")}
	// The workers have other working directories. An address is checked now, since one that held a key would stay in Temporal.
	if sweep.Runs, err = rundir.Absolute(sweep.Runs); err != nil {
		return err
	}
	if sweep.Config, err = filepath.Abs(c.String("config")); err != nil {
		return err
	}
	if _, err := os.Stat(sweep.Config); err != nil {
		fmt.Fprintln(os.Stderr, display.Line("schedule: warning: "+sweep.Config+" is not on this machine; the control worker must have it"))
	}
	return s.Create(ctx, cluster.Schedule{
		Name: name, Queue: c.String("queue"), Sweep: sweep, Cron: c.String("cron"), TimeZone: c.String("time-zone"), Every: c.Duration("every"),
	})
}

func trigger(ctx context.Context, c *cli.Command, s cluster.Schedules, name string) error {
	id, started, err := s.Trigger(ctx, name)
	if err != nil {
		return err
	}
	state := " was running already"
	if started {
		state = " has started"
	}
	if fmt.Fprintln(os.Stderr, display.Line("schedule: the sweep "+id+state)); !c.Bool("wait") {
		return nil
	}
	outcome, err := s.Wait(ctx, id)
	if err != nil {
		return err
	}
	if fmt.Println(display.Line(outcome.Run)); outcome.Alert != "" {
		return fault.Failed(outcome.Alert, "")
	}
	return nil
}
