package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"toolcanary/internal/util/fault"
)

// guarded stands in for a Temporal that wants a key, which the development server cannot be told to.
type guarded struct {
	workflowservice.UnimplementedWorkflowServiceServer
}

func (guarded) GetSystemInfo(ctx context.Context, _ *workflowservice.GetSystemInfoRequest) (*workflowservice.GetSystemInfoResponse, error) {
	if given := metadata.ValueFromIncomingContext(ctx, "authorization"); !slices.Equal(given, []string{"Bearer right"}) {
		return nil, status.Errorf(codes.Unauthenticated, "not %s", given)
	}
	return &workflowservice.GetSystemInfoResponse{}, nil
}

func TestDialPresentsACertificateAndAKeyOverTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	pair, dir := lender.TLS.Certificates[0], t.TempDir()
	certFile, keyFile := filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	key, keyErr := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err := cmp.Or(err, keyErr, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), 0o600),
		os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600)); err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(grpc.Creds(credentials.NewTLS(&tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAnyClientCert})))
	workflowservice.RegisterWorkflowServiceServer(server, guarded{})
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()

	right := Server{Address: listener.Addr().String(), CAFile: certFile, CertFile: certFile, KeyFile: keyFile, APIKey: "right"}
	c, err := Dial(t.Context(), right, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	c.Close()
	wrongKey, untrusted := right, right
	wrongKey.APIKey, untrusted.CAFile = "hunter2", ""
	for want, wrong := range map[string]Server{"refused the credentials": wrongKey, "--tls-ca": untrusted} {
		_, err := Dial(t.Context(), wrong, io.Discard)
		if fault.ExitStatus(err) != fault.StatusBadInput || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
