// Package clustercmd is the verbs that talk to Temporal: worker and schedule.
package clustercmd

import (
	"context"
	"os"
	"strings"

	"github.com/urfave/cli/v3"
	"go.temporal.io/sdk/client"

	"toolcanary/internal/workflow/cluster"
)

// temporalFlags read the variables that Temporal's own command line does.
func temporalFlags() []cli.Flag {
	const category = "Temporal (an API key is read from TEMPORAL_API_KEY)"
	text := func(name, variable, value, usage string) cli.Flag {
		return &cli.StringFlag{Name: name, Sources: cli.EnvVars(variable), Value: value, Usage: usage, Category: category, TakesFile: strings.Contains(usage, "`FILE`")}
	}
	return []cli.Flag{
		text("temporal", "TEMPORAL_ADDRESS", "127.0.0.1:7233", "the server's `HOST:PORT`"),
		text("namespace", "TEMPORAL_NAMESPACE", "default", "the namespace's `NAME`"),
		text("queue", "TOOLCANARY_QUEUE", "toolcanary", "the `NAME` that a schedule and its workers share"),
		&cli.BoolFlag{Name: "tls", Sources: cli.EnvVars("TEMPORAL_TLS"), Category: category, Usage: "use TLS, which an API key and the other --tls flags imply", HideDefault: true},
		text("tls-ca", "TEMPORAL_TLS_SERVER_CA_CERT_PATH", "", "trust the authority in this PEM `FILE`"),
		text("tls-cert", "TEMPORAL_TLS_CLIENT_CERT_PATH", "", "present the certificate in this PEM `FILE`"),
		text("tls-key", "TEMPORAL_TLS_CLIENT_KEY_PATH", "", "that certificate's key `FILE`"),
		text("tls-server-name", "TEMPORAL_TLS_SERVER_NAME", "", "expect this `NAME` in the server's certificate"),
	}
}

func withTemporal(ctx context.Context, c *cli.Command, use func(client.Client) error) error {
	server := cluster.Server{
		Address: c.String("temporal"), Namespace: c.String("namespace"), APIKey: strings.TrimSpace(os.Getenv("TEMPORAL_API_KEY")),
		TLS: c.Bool("tls"), CAFile: c.String("tls-ca"), CertFile: c.String("tls-cert"), KeyFile: c.String("tls-key"), ServerName: c.String("tls-server-name"),
	}
	connection, err := cluster.Dial(ctx, server, os.Stderr)
	if err != nil {
		return err
	}
	defer connection.Close()
	return server.Explain(use(connection))
}
