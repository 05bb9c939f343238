"""Prints seeded inputs as JSON, with scipy's one-sided tests and statsmodels' Holm correction for each."""
import json
import sys

import numpy as np
from scipy import stats
from statsmodels.stats.multitest import multipletests

random = np.random.default_rng(1)


def example():
    thirds = random.integers(-3, 3, size=random.integers(2, 13))
    flip = stats.permutation_test((thirds.astype(float),), np.sum, permutation_type="samples", alternative="less", n_resamples=np.inf)
    n = int(random.integers(1, 60))
    before, after = (int(hits) for hits in random.integers(0, n + 1, size=2))
    p = np.round(random.random(random.integers(1, 9)) ** 3, 3)
    return {
        "Differences": list(thirds / 3),
        "SignFlip": flip.pvalue,
        "Stratum": {"Before": before, "After": after, "N": n},
        "Fisher": stats.fisher_exact([[after, n - after], [before, n - before]], alternative="less").pvalue,
        "P": list(p),
        "Holm": list(multipletests(p, method="holm")[1]),
    }


json.dump([example() for _ in range(40)], sys.stdout)
