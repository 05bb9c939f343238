"""Reads counts and samples as JSON, and answers with scipy's one-sided bounds and confidence sequences."""
import json
import sys

import numpy as np
from scipy import optimize, stats


def bounds(wins, n, alpha):
    def interval(side):
        return stats.binomtest(wins, n, alternative=side).proportion_ci(1 - alpha, method="exact")

    return {"Lower": interval("greater").low, "Upper": interval("less").high}


def sequence(x, alpha=0.05):
    t = np.arange(1, len(x) + 1)
    mu = (0.5 + np.cumsum(x)) / (t + 1)
    v = np.r_[0.25, (0.25 + np.cumsum((x - mu) ** 2)) / (t + 1)][:-1]
    lam = np.sqrt(2 * np.log(2 / alpha) / (t * np.log(1 + t) * v))

    def up(m):
        return np.log1p(np.minimum(lam, 0.5 / m) * (x - m)).sum() - np.log(2 / alpha)

    def down(m):
        return np.log1p(-np.minimum(lam, 0.5 / (1 - m)) * (x - m)).sum() - np.log(2 / alpha)

    low, high = 1e-13, 1 - 1e-13
    lower = optimize.brentq(up, low, high) if up(low) > 0 else 0
    upper = optimize.brentq(down, low, high) if down(high) > 0 else 1
    return {"Lower": min(lower, x.mean()), "Upper": max(upper, x.mean())}


asked = json.load(sys.stdin)
json.dump({
    "Bounds": [bounds(c["Wins"], c["N"], c["Alpha"]) for c in asked["Counts"]],
    "Sequences": [sequence(np.array(x)) for x in asked["Samples"]],
}, sys.stdout)
