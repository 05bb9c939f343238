"""Reads pairs of samples as JSON, and answers with numpy's and scipy's figures for each."""
import json
import sys

import numpy as np
from scipy import interpolate, optimize, stats


def gaffke_lower(x, alpha=0.025):
    """A mean with flat Dirichlet weights has a B-spline for its density, and the values are its knots."""
    knots = np.sort(np.r_[0, x])
    area = interpolate.BSpline.basis_element(knots).antiderivative()
    return optimize.brentq(lambda t: area(t) * len(x) / knots[-1] - alpha, 0, x.mean(), xtol=1e-14)


def figures(x, y):
    boot = stats.bootstrap((x,), np.mean, method="percentile", n_resamples=20000, rng=1).confidence_interval
    # In whole thirds, so that scipy meets exact ties.
    flip = stats.permutation_test((np.rint(3 * (x - y)),), np.sum, permutation_type="samples", n_resamples=20000, rng=1)
    gaffke = {"Lower": gaffke_lower(x), "Upper": 1 - gaffke_lower(1 - x)}
    return {"Gaffke": gaffke, "Bootstrap": {"Lower": boot.low, "Upper": boot.high}, "P": flip.pvalue}


json.dump([figures(np.array(x), np.array(y)) for x, y in json.load(sys.stdin)], sys.stdout)
