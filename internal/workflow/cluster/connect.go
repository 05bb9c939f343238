// Package cluster runs a sweep over many machines, as a Temporal workflow. The
// workflow passes only the names of things: what is to be run, and all that
// comes of it, stays in the run directory.
package cluster

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log/slog"
	"os"
	"strings"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"toolcanary/internal/util/fault"
)

// Server says how to reach Temporal.
type Server struct {
	Address, Namespace string
	// TLS is implied by each field after it.
	TLS                       bool
	CAFile, CertFile, KeyFile string
	ServerName                string
	APIKey                    string
}

// Dial connects to the server. The client's own errors go to out.
func Dial(ctx context.Context, server Server, out io.Writer) (client.Client, error) {
	secure, err := server.tlsConfig()
	if err != nil {
		return nil, err
	}
	options := client.Options{
		HostPort: server.Address, Namespace: server.Namespace, ConnectionOptions: client.ConnectionOptions{TLS: secure},
		Logger: log.NewStructuredLogger(slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{Level: slog.LevelWarn}))),
	}
	if server.APIKey != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(server.APIKey)
	}
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, server.Explain(err)
	}
	return c, nil
}

// Explain gives an error of Temporal's its place and its fix. It leaves nil, and errors that have them, alone.
func (s Server) Explain(err error) error {
	if _, known := errors.AsType[*fault.Error](err); known || err == nil {
		return err
	}
	place, problem := "Temporal at "+s.Address, err.Error()
	if s.APIKey != "" {
		problem = strings.ReplaceAll(problem, s.APIKey, "[key]")
	}
	_, denied := errors.AsType[*serviceerror.PermissionDenied](err)
	_, noNamespace := errors.AsType[*serviceerror.NamespaceNotFound](err)
	_, invalid := errors.AsType[*serviceerror.InvalidArgument](err)
	switch {
	case denied || status.Code(err) == codes.Unauthenticated:
		return fault.Input(place, "refused the credentials: "+problem, "Check TEMPORAL_API_KEY, or --tls-cert and --tls-key.")
	case noNamespace:
		return fault.Input(place, problem, "Create the namespace, or name another with --namespace.")
	case invalid:
		return fault.Input(place, problem, "Check --cron, --time-zone and --queue.")
	case strings.Contains(problem, "tls: "):
		return fault.Input(place, problem, "Check that the server speaks TLS, and --tls-ca, --tls-cert and --tls-server-name.")
	}
	return fault.Incomplete(place+": "+problem, "Check that the server is up, and --temporal and --tls. To start one here: temporal server start-dev")
}

func (s Server) tlsConfig() (*tls.Config, error) {
	if !s.TLS && s.CAFile+s.CertFile+s.KeyFile+s.ServerName+s.APIKey == "" {
		return nil, nil
	}
	secure := &tls.Config{ServerName: s.ServerName, MinVersion: tls.VersionTLS12}
	if s.CAFile != "" {
		content, err := os.ReadFile(s.CAFile)
		if secure.RootCAs = x509.NewCertPool(); err != nil || !secure.RootCAs.AppendCertsFromPEM(content) {
			return nil, fault.Input("--tls-ca", "no certificate can be read from "+s.CAFile, "Name a PEM file.")
		}
	}
	if s.CertFile != "" || s.KeyFile != "" {
		pair, err := tls.LoadX509KeyPair(s.CertFile, s.KeyFile)
		if err != nil {
			return nil, fault.Input("--tls-cert and --tls-key", err.Error(), "Give both: a PEM certificate, and its key.")
		}
		secure.Certificates = []tls.Certificate{pair}
	}
	return secure, nil
}
