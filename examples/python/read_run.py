"""Reads a run from Python, in two ways. Needs pyarrow, and toolcanary on PATH.

    python3 examples/python/read_run.py runs/example
"""

import collections
import contextlib
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq


def query(run, sql):
    """Yields the rows a batch at a time, so the result need not fit in memory."""
    command = ["toolcanary", "query", "--run", run, "--format", "arrow", sql]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        # A query that fails leaves no stream, or a part of one, which may look whole.
        with contextlib.suppress(pa.ArrowInvalid):
            yield from pa.ipc.open_stream(process.stdout)
            if process.wait() == 0:
                return
    raise RuntimeError(f"no whole result: query exited with status {process.returncode}")


def main(run):
    # Each table is one Parquet file, with the columns of its view apart from run.
    trials = pq.read_table(f"{run}/tables/trials.parquet", columns=["model", "condition", "arm", "n_calls"],
                           filters=[("status", "==", "ok")])
    cells = trials.group_by(["model", "condition", "arm"]).aggregate([("n_calls", "count"), ("n_calls", "sum")])
    for cell in cells.to_pylist():
        print(f"{cell['model']} {cell['condition']} {cell['arm'] or '-'}: {cell['n_calls_count']} trials, {cell['n_calls_sum']} calls")

    called = collections.Counter()
    for batch in query(run, "SELECT tool FROM calls WHERE status = 'ok' AND kind = 'canary'"):
        called.update(batch["tool"].to_pylist())
    for tool, n in called.most_common(5):
        print(f"canary {tool}: {n} calls")


if __name__ == "__main__":
    main(sys.argv[1])
