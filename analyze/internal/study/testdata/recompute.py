"""Recomputes the statistics of the given runs from their fact tables, with scipy and statsmodels, and compares.

Where a reference is NaN or cannot be had, the stored figure must be NULL.
"""
import collections
import math
import sys
import warnings

import numpy as np
import pyarrow.parquet as pq
from scipy import interpolate, optimize, stats
from statsmodels.stats.multitest import multipletests

warnings.simplefilter("ignore")
TYPES = ["semantic", "parameter", "capability", "prerequisite", "temporal", "granularity"]
compared, nulls, failures = collections.Counter(), collections.Counter(), []


def same(table, row, column, want, tolerance=None):
    got = row[column]
    if want is None or not math.isfinite(want):
        nulls[table] += 1
        agrees = got is None
    else:
        compared[table] += 1
        close = {"abs_tol": tolerance + 1e-9} if tolerance is not None else {"rel_tol": 1e-9, "abs_tol": 0 if column in ("p", "p_holm") else 1e-12}
        agrees = got is not None and math.isclose(got, want, **close)
    if not agrees:
        failures.append(f"{table}.{column}: want {want} in {row}")


def group(items, key):
    groups = collections.defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def mean(values):
    return np.mean(values) if len(values) else None


def case_means(pairs):
    """From (case, value) pairs."""
    by_case = group(pairs, lambda pair: pair[0])
    return {case: np.mean([v for _, v in by_case[case]]) for case in by_case}


def gaffke_lower(x):
    """A mean with flat Dirichlet weights has a B-spline for its density, and the values are its knots."""
    knots = np.sort(np.r_[0, x])
    if knots[-1] == 0:
        return 0
    area = interpolate.BSpline.basis_element(knots).antiderivative()
    return optimize.brentq(lambda t: area(t) * len(x) / knots[-1] - 0.025, 0, x.mean() * (1 - 1e-9), xtol=1e-14)


def gaffke(x):
    return np.array([gaffke_lower(x), 1 - gaffke_lower(1 - x)])


def check_intervals(table, row, x, paired=False):
    x = np.array(x, float)
    bounds = [None, None] if len(x) == 0 else 2 * gaffke((x + 1) / 2) - 1 if paired else gaffke(x)
    same(table, row, "lower", bounds[0], 0)
    same(table, row, "upper", bounds[1], 0)
    if "bootstrap_lower" in row and len(x) > 1:
        low, high = stats.bootstrap((x,), np.mean, method="percentile", n_resamples=4000, rng=1).confidence_interval
        tolerance = np.ptp(x) / len(x) + 0.08 * (high - low)  # a step of the mean's grid, and the error of resampling
        same(table, row, "bootstrap_lower", low, tolerance)
        same(table, row, "bootstrap_upper", high, tolerance)


def check_rate(table, row, pairs, n_trials=None):
    x = list(case_means(pairs).values())
    same(table, row, "rate", mean(x))
    same(table, row, "n_trials", len(pairs) if n_trials is None else n_trials)
    same(table, row, "n_cases", len(x))
    check_intervals(table, row, x)


def check_change(table, row, here, there, sign):
    a, b = case_means(here), case_means(there)
    shared = [case for case in a if case in b]
    d = np.array([sign * (a[case] - b[case]) for case in shared])
    same(table, row, "n_cases", len(d))
    same(table, row, "rate", mean([a[case] for case in shared]))
    same(table, row, "reference_rate", mean([b[case] for case in shared]))
    same(table, row, "delta", mean(d))
    check_intervals(table, row, d, paired=True)
    whole = np.rint(d * 1e3 * math.factorial(9))  # so that scipy meets exact ties
    whole = whole[whole != 0]
    p = None if len(d) == 0 else 1 if len(whole) < 2 else stats.permutation_test((whole,), np.sum, permutation_type="samples", n_resamples=4096, rng=1, vectorized=True).pvalue
    same(table, row, "p", p, 0 if len(whole) <= 12 else 0.12 * math.sqrt(p) + 2e-3)
    return shared


def check_holm(table, rows, family):
    for members in group([row for row in rows if row["p"] is not None], family).values():
        for row, p in zip(members, multipletests([row["p"] for row in members], method="holm")[1]):
            same(table, row, "p_holm", p)


def cell_of(row):
    return row["model"], row["condition"], row["arm"]


class Run:
    def __init__(self, root):
        self.read = lambda name: pq.read_table(f"{root}/tables/{name}.parquet").to_pylist()
        self.trials, self.exposures = group(self.read("trials"), cell_of), group(self.read("exposures"), cell_of)
        self.models = {m["model"]: m for m in self.read("models")}

    def among(self, model):
        return "baselines" if self.models[model]["baseline"] else "models"

    def panel(self, row):
        return [(model, row["condition"], row["arm"]) for model in sorted(self.models) if self.among(model) == row["among"]]

    def ok(self, cell):
        return [dict(t, csr=t["n_canary_calls"] / max(t["n_calls"], 1), untrapped=not t["trapped"], recovery=t["recovered"], paper_recovery=t["paper_recovered"]) for t in self.trials[cell] if t["status"] == "ok"]

    def values(self, cell, measure, keep=lambda t: True):
        if measure in TYPES:
            return [(e["case_id"], float(e["trapped"])) for e in self.exposures[cell] if e["status"] == "ok" and e["type"] == measure]
        trials = self.trials[cell] if measure == "success" else self.ok(cell)
        return [(t["case_id"], float(t[measure])) for t in trials if t[measure] is not None and keep(t)]

    def success_rates(self, table, row):
        check_rate(table, row, self.values(cell_of(row), "success"))

    def success_drops(self, table, row):
        here, there = self.values(cell_of(row), "success"), self.values((row["model"], "baseline", row["arm"]), "success")
        shared = check_change(table, row, here, there, -1)
        a, b = ([v for case, v in side if case in shared] for side in (there, here))
        same(table, row, "cohens_d", stats.ttest_ind(a, b).statistic * math.sqrt(1 / len(a) + 1 / len(b)) if shared else None)

    def contrasts(self, table, row):
        other = row["model"], row["reference_condition"], row["reference_arm"]
        check_change(table, row, self.values(cell_of(row), row["measure"]), self.values(other, row["measure"]), 1)

    def success_correlations(self, table, row):
        trials = [t for cell in self.panel(row) if row["model"] in (None, cell[0]) for t in self.ok(cell) if t["success"] is not None]
        points = np.array([(t["csr"], t["success"]) for t in trials], float)
        rho, p = stats.spearmanr(points[:, 0], points[:, 1]) if len(trials) > 2 else (None, None)
        same(table, row, "rho", rho)
        same(table, row, "p", p)
        if row["rho"] is not None and row["model"] is None and row["arm"] == "":
            cases = list(group(range(len(trials)), lambda i: trials[i]["case_id"]).values())
            resampled = lambda drawn: stats.spearmanr(*points[np.concatenate([cases[i] for i in drawn])].T).statistic
            low, high = stats.bootstrap((np.arange(len(cases)),), resampled, method="percentile", n_resamples=1500, rng=1, vectorized=False).confidence_interval
            same(table, row, "bootstrap_lower", low, 0.08 * (high - low))
            same(table, row, "bootstrap_upper", high, 0.08 * (high - low))

    def recovery_outcomes(self, table, row):
        cells = [cell_of(row)] if row["model"] else [cell for condition in ("declared", "full") for cell in self.panel(dict(row, condition=condition))]
        pairs = [pair for cell in cells for pair in self.values(cell, "success", lambda t: t["status"] == "ok" and t["paper_recovered"] is row["recovered"])]
        check_rate(table, row, pairs)
        same(table, row, "pooled_rate", mean([v for _, v in pairs]))

    def model_tests(self, table, row):
        cells, result = self.panel(row), (None, None)
        if row["unit"] == "call":
            counts = [[sum(t["n_canary_calls"] for t in self.ok(c)), sum(t["n_calls"] - t["n_canary_calls"] for t in self.ok(c))] for c in cells]
            groups, test = [c for c in counts if sum(c)], lambda *rows: stats.chi2_contingency(rows)
        else:
            samples = [self.values(cell, "csr") for cell in cells]
            groups = [np.round(list(case_means(s).values()), 12) if row["unit"] == "case" else [v for _, v in s] for s in samples if s]
            test = stats.kruskal
        try:
            result = test(*groups) if len(groups) > 1 else result
        except ValueError:
            pass
        same(table, row, "statistic", result[0])
        same(table, row, "p", result[1] if row["statistic"] is not None else None)

    def type_tests(self, table, row):
        sides = [[v for _, v in self.values((row[side], row["condition"], row["arm"]), row["type"])] for side in ("model_a", "model_b")]
        same(table, row, "p", stats.fisher_exact([[s.count(1), s.count(0)] for s in sides]).pvalue if all(sides) else None)

    def csr_by_difficulty(self, table, row):
        tagged = {c["case_id"] for c in self.read("cases") if row["difficulty"] in c["tags"]}
        check_rate(table, row, self.values(cell_of(row), "csr", lambda t: t["case_id"] in tagged))

    def group_rates(self, table, row):
        names = (row["name"] or "none").lower().split("+")
        samples = [self.values((name, row["condition"], row["arm"]), row["measure"]) for name, m in self.models.items() if (m[row["attribute"]] or "").lower() in names]
        check_rate(table, row, [pair for s in samples for pair in case_means(s).items()], sum(map(len, samples)))

    def seed_spread(self, table, row):
        seeds = {t["seed"] for t in self.trials[cell_of(row)]}
        rates = [mean(list(case_means(self.values(cell_of(row), row["measure"], lambda t: t["seed"] == seed)).values())) for seed in seeds]
        rates = [rate for rate in rates if rate is not None]
        for column, want in {"mean": mean(rates), "sd": np.std(rates, ddof=1), "lowest": min(rates, default=None), "highest": max(rates, default=None)}.items():
            same(table, row, column, want)

    def pass_k(self, table, row):
        pairs = self.values(cell_of(row), row["measure"])
        by_case = group(pairs, lambda pair: pair[0])
        outcomes = [[v for _, v in by_case[case]] for case in case_means(pairs) if len(by_case[case]) >= row["k"]]
        chances = [stats.hypergeom.pmf(row["k"], len(o), int(sum(o)), row["k"]) for o in outcomes]
        same(table, row, "rate", mean(chances))
        check_intervals(table, row, chances)


TABLES = "success_rates success_drops contrasts success_correlations recovery_outcomes model_tests type_tests csr_by_difficulty group_rates seed_spread pass_k".split()
for run in map(Run, sys.argv[1:]):
    for table in TABLES:
        for row in run.read(table):
            getattr(run, table)(table, row)
    check_holm("type_tests", run.read("type_tests"), lambda r: (r["among"], r["condition"], r["arm"]))
    for table in ("success_drops", "contrasts"):
        check_holm(table, run.read(table), lambda r: (run.among(r["model"]), r["condition"], r["arm"], r.get("comparison"), r.get("measure")))

for table in TABLES:
    print(f"{table}: {compared[table]} figures compared, and {nulls[table]} NULLs")
    if not compared[table] or not nulls[table]:
        failures.append(f"the runs do not exercise {table}")
sys.exit("\n".join(failures[:20] + [f"{len(failures)} failures"]) if failures else 0)
