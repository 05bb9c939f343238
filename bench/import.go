package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"toolcanary/internal/util/fault"
)

const importLimit = 500 // MB

// unnestedCalls is the peer's work: the calls of the log, without their results or anything else that was said.
const unnestedCalls = `(SELECT c.id, c.function.name AS tool, c.function.arguments AS arguments FROM (
	SELECT unnest(m.tool_calls) AS c FROM (SELECT unnest(messages) AS m FROM read_json('log.jsonl'))))`

// importing compares ingest --from, which also scores the traces and writes every table, with DuckDB finding the same calls.
func (b *bench) importing(ctx context.Context) ([]row, error) {
	if _, err := exec.LookPath("duckdb"); err != nil {
		return nil, fault.Input("duckdb", "is not on the PATH", "scripts/install-tools.sh installs it.")
	}
	ingest, err := filepath.Abs(filepath.Join(b.bin, "toolcanary-ingest"))
	if err != nil {
		return nil, err
	}
	dir, err := b.folder("import", nil)
	if err != nil {
		return nil, err
	}
	log := newChatLog()
	if err := log.write(filepath.Join(dir, "log.jsonl"), b.importMegabytes*1e6); err != nil {
		return nil, err
	}
	// tally has DuckDB count a table's calls, and fails unless they are those that were written.
	tally := func(table string) (usage, error) {
		query := "COPY (SELECT count(tool), sum(strlen(arguments)) FROM " + table + ") TO 'tally.csv' (HEADER false)"
		used, err := program{Args: []string{"duckdb", "-c", query}, Dir: dir}.measure(ctx)
		if err != nil {
			return used, err
		}
		got, err := os.ReadFile(filepath.Join(dir, "tally.csv"))
		if want := fmt.Sprint(log.calls, ",", log.argumentBytes); err == nil && strings.TrimSpace(string(got)) != want {
			err = fmt.Errorf("the calls and bytes of arguments in %s are %s, and in the log %s", table, got, want)
		}
		return used, err
	}

	var ours, theirs, oursCPU, theirsCPU rates
	var peak, peerPeak int64
	for range b.rounds {
		if err := os.RemoveAll(filepath.Join(dir, "run")); err != nil {
			return nil, err
		}
		used, err := program{Args: []string{ingest, "--run", "run", "--from", "log.jsonl"}, Dir: dir}.measure(ctx)
		if err != nil {
			return nil, err
		}
		peer, err := tally(unnestedCalls)
		if err != nil {
			return nil, err
		}
		ours, oursCPU, peak = append(ours, used.Wall.Seconds()), append(oursCPU, used.CPU.Seconds()), max(peak, used.PeakBytes)
		theirs, theirsCPU, peerPeak = append(theirs, peer.Wall.Seconds()), append(theirsCPU, peer.CPU.Seconds()), max(peerPeak, peer.PeakBytes)
	}
	if _, err := tally("'run/events/*.parquet' WHERE type = 'call'"); err != nil {
		return nil, err
	}

	goal := atMost(3)
	goal.text += fmt.Sprintf(", and under %d MB", importLimit)
	goal.otherwiseMissed = megabytes(peak) >= importLimit
	show := func(seconds rates, peak int64) string {
		return fmt.Sprintf("%s s, %s MB", number(seconds.median()), number(megabytes(peak)))
	}
	return []row{{
		measure: fmt.Sprintf("Importing %s MB of chat JSON lines", count(b.importMegabytes)),
		ours:    show(ours, peak), beside: show(theirs, peerPeak) + " (DuckDB's read_json)", ratio: ours.median() / theirs.median(), target: goal,
		note: fmt.Sprintf("%s made-up conversations, in which both found %s calls. toolcanary writes every message and table, in %s s of CPU; DuckDB only unnests and counts the calls, in %s s.",
			count(log.conversations), count(log.calls), number(oursCPU.median()), number(theirsCPU.median())),
	}}, nil
}
