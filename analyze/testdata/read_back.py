"""Checks what pyarrow reads from the files that TestInteropPyarrow left in a folder."""
import datetime
import decimal
import math
import sys

import pyarrow.ipc
import pyarrow.parquet

folder = sys.argv[1]
for read in (
    lambda name: pyarrow.ipc.open_stream(f"{folder}/{name}.arrow").read_all(),
    lambda name: pyarrow.parquet.read_table(f"{folder}/{name}.parquet"),
):
    [row] = read("values").to_pylist()
    assert math.isnan(row.pop("nan"))
    assert row == {
        "run": "night",
        "big": 2**53 + 1,
        "nested": [{"HUGEINT": 2**53 + 1}],
        "exact": decimal.Decimal("1.10"),
        "missing": None,
        "time": datetime.datetime(2026, 3, 4, 23, 30),
        "label": "HUGEINT",
        "n": 1,
        "n_1": 2,
    }, row
    assert read("many").to_pylist() == [{"i": i % 3, "e": str(i % 3)} for i in range(10000)]
    empty = read("empty")
    assert (empty.num_rows, empty.schema.types) == (0, [pyarrow.string(), pyarrow.float64()]), empty
    types = read("types")
    assert types["ubigint"].to_pylist() == [0, 2**64 - 1, None], types
    assert types["bit"][1].as_py() == "10101", types
