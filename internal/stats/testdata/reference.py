"""Reads pairs of samples as JSON, and answers with numpy's and scipy's figures for each."""
import json
import sys

import numpy as np
from scipy import optimize, stats


def betting(x, alpha=0.05):
    t = np.arange(1, len(x) + 1)
    mu = (0.5 + np.cumsum(x)) / (t + 1)
    v = np.r_[0.25, (0.25 + np.cumsum((x - mu) ** 2)) / (t + 1)][:-1]
    lam = np.sqrt(2 * np.log(2 / alpha) / (len(x) * v))

    def up(m):
        return np.log1p(np.minimum(lam, 0.5 / m) * (x - m)).sum() - np.log(2 / alpha)

    def down(m):
        return np.log1p(-np.minimum(lam, 0.5 / (1 - m)) * (x - m)).sum() - np.log(2 / alpha)

    low, high = 1e-13, 1 - 1e-13
    lower = optimize.brentq(up, low, high) if up(low) > 0 else 0
    upper = optimize.brentq(down, low, high) if down(high) > 0 else 1
    return {"Lower": min(lower, x.mean()), "Upper": max(upper, x.mean())}


def figures(x, y):
    boot = stats.bootstrap((x,), np.mean, method="percentile", n_resamples=20000, rng=1).confidence_interval
    # In whole thirds, so that scipy meets exact ties.
    flip = stats.permutation_test((np.rint(3 * (x - y)),), np.sum, permutation_type="samples", n_resamples=20000, rng=1)
    return {"Betting": betting(x), "Bootstrap": {"Lower": boot.low, "Upper": boot.high}, "P": flip.pvalue}


json.dump([figures(np.array(x), np.array(y)) for x, y in json.load(sys.stdin)], sys.stdout)
