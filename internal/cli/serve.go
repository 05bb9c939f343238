package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"toolcanary/execute"
	"toolcanary/generate"
	"toolcanary/internal/cli/app"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
)

const shortestToken = 16

func serveVerb() *cli.Command {
	const web = "Streamable HTTP"
	return &cli.Command{
		Name: "serve", Usage: "serve the tools and their canaries over MCP, and record each connection as a trial",
		Flags: []cli.Flag{
			app.RunFlag(),
			&cli.StringFlag{Name: "config", Usage: "make the pool from the config `FILE`", TakesFile: true,
				DefaultText: "the pool of --run, else " + config.DefaultFile + ", else the bundled suite"},
			&cli.StringFlag{Name: "condition", Usage: "offer the tools of this `CONDITION`", Value: string(config.Full)},
			&cli.Int64Flag{Name: "seed", Usage: "in the order of seed `N`", Value: 1},
			&cli.StringFlag{Name: "case", Usage: "offer what the case with this `ID` does, and score each connection against it"},
			&cli.StringFlag{Name: "server", Usage: "offer one `GROUP` of tools; the bundled suite has database, file, math, search and weather"},
			&cli.StringFlag{Name: "model", Usage: "record the trials under this `NAME`", DefaultText: "the client's own"},
			&cli.StringFlag{Name: "http", Category: web, Usage: "listen on `[HOST:]PORT` in place of stdio, and print the URL; port 0 is any free one"},
			&cli.StringFlag{Name: "token-env", Category: web, Usage: "the environment `VARIABLE` with the bearer token that clients must send; needed off loopback"},
			&cli.DurationFlag{Name: "idle", Category: web, Usage: "end a session after `TIME` with no request", Value: 30 * time.Minute},
		},
		Action: func(ctx context.Context, c *cli.Command) error {
			token, err := takeToken(c)
			if err := cmp.Or(app.NoArguments(c), checkServeFlags(c), err); err != nil {
				return err
			}
			if err := generateToServe(ctx, c); err != nil {
				return err
			}
			return execute.Serve(ctx, execute.ServeOptions{
				Dir: c.String("run"), Config: c.String("config"), Condition: c.String("condition"), Seed: c.Int64("seed"), Case: c.String("case"),
				Server: c.String("server"), Model: strings.TrimSpace(c.String("model")), HTTP: c.String("http"), Token: token, Idle: c.Duration("idle"),
				In: os.Stdin, Out: os.Stdout, Log: os.Stderr,
			})
		},
	}
}

func checkServeFlags(c *cli.Command) error {
	switch {
	case rundir.IsRemote(c.String("run")):
		return fault.Input("--run", "serve journals each call, which an object store cannot take", "Name a folder on this machine.")
	case c.String("http") == "" && (c.IsSet("token-env") || c.IsSet("idle")):
		return fault.Input("", "--token-env and --idle go with --http", "Add --http PORT, or leave them out to serve on stdio.")
	case c.Duration("idle") <= 0:
		return fault.Input("--idle", "the time must be above 0", "For example: --idle 10m")
	}
	return nil
}

// takeToken also unsets the variable, so that no server started for a config's tools can be given it.
func takeToken(c *cli.Command) (string, error) {
	if !c.IsSet("token-env") {
		return "", nil
	}
	token := strings.TrimSpace(os.Getenv(c.String("token-env")))
	if len(token) < shortestToken {
		// The flag's value is not repeated: it may be the token itself.
		return "", fault.Input("--token-env", fmt.Sprintf("it must name an environment variable that holds at least %d characters", shortestToken),
			"For example: export MCP_TOKEN=$(openssl rand -hex 16), and --token-env MCP_TOKEN.")
	}
	return token, os.Unsetenv(c.String("token-env"))
}

// generateToServe leaves a run that has a pool as it is, unless a config is named or the run is not.
func generateToServe(ctx context.Context, c *cli.Command) error {
	dir, err := rundir.OpenIfThere(c.String("run"))
	if err != nil {
		return err
	}
	if manifest, err := dir.Manifest(); err == nil && manifest.Hashes.Pool != "" && c.String("config") == "" && (c.IsSet("run") || config.Find("") == "") {
		return nil
	}
	opts := generate.Options{Dir: c.String("run"), Config: c.String("config"), ToServe: true, Import: importLog}
	if c.String("http") != "" { // a client on stdio would read what generate says of canaries
		opts.Log = os.Stderr
	} else {
		opts.Unchecked = func(file string) {
			fmt.Fprintf(os.Stderr, "serve: warning: the snapshot %q is unchecked, since its server cannot be asked\n", file)
		}
	}
	return generate.Run(ctx, opts)
}
