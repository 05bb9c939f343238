package cluster

import (
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
)

// metrics count a worker's work. They hold no scores: a repeated trial counts here twice, and in the tables once.
type metrics struct {
	registry               *prometheus.Registry
	trials, tokens, chunks *prometheus.CounterVec
	running, lastTrial     *prometheus.GaugeVec
	latency                *prometheus.HistogramVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(prometheus.WrapRegistererWithPrefix("toolcanary_worker_", registry))
	counter := func(name, help, label string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"model", label})
	}
	gauge := func(name, help string) *prometheus.GaugeVec {
		return with.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, []string{"model"})
	}
	return &metrics{
		registry:  registry,
		trials:    counter("trials_total", "Attempts at trials, by how they ended.", "ended"),
		tokens:    counter("tokens_total", "Tokens that the server counted, in prompts and in replies.", "kind"),
		chunks:    counter("chunks_total", "Attempts at chunks, finished or failed.", "outcome"),
		running:   gauge("chunks_running", "Chunks in progress."),
		lastTrial: gauge("last_trial_timestamp_seconds", "When a trial last finished."),
		latency: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "reply_seconds", Help: "How long the server took over a reply.", Buckets: prometheus.ExponentialBuckets(0.025, 2, 14),
		}, []string{"model"}),
	}
}

// expect makes a model's series start at zero, so that a rate sees the first failure.
func (m *metrics) expect(model string) {
	m.running.WithLabelValues(model)
	m.chunks.WithLabelValues(model, "finished")
	m.chunks.WithLabelValues(model, "failed")
	m.trials.WithLabelValues(model, string(event.EndedInfra))
}

func (m *metrics) beginChunk(model string) (ended func(error)) {
	m.running.WithLabelValues(model).Inc()
	return func(err error) {
		outcome := "finished"
		if err != nil {
			outcome = "failed"
		}
		m.running.WithLabelValues(model).Dec()
		m.chunks.WithLabelValues(model, outcome).Inc()
	}
}

func (m *metrics) observe(attempt event.Attempt) {
	model := attempt.Model
	m.trials.WithLabelValues(model, string(attempt.End().Ended)).Inc()
	if attempt.Finished() {
		m.lastTrial.WithLabelValues(model).SetToCurrentTime()
	}
	for i := range attempt.Events {
		if e := &attempt.Events[i]; e.Type == event.Reply && e.ReplySource == event.FromServer {
			m.latency.WithLabelValues(model).Observe(orZero(e.LatencyMillis) / 1000)
			m.tokens.WithLabelValues(model, "prompt").Add(orZero(e.PromptTokens))
			m.tokens.WithLabelValues(model, "reply").Add(orZero(e.CompletionTokens))
		}
	}
}

// orZero reads a count that a server may leave out, or get wrong. A counter panics at a negative one.
func orZero[T int64 | float64](count *T) float64 {
	if count == nil {
		return 0
	}
	return max(float64(*count), 0)
}

// serve answers at /metrics until stop is called.
func (m *metrics) serve(address string) (url string, stop func(), err error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "", nil, fault.Input("--metrics", err.Error(), "Name a free address, such as 127.0.0.1:9464.")
	}
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return "http://" + listener.Addr().String() + "/metrics", func() { _ = server.Close() }, nil
}
