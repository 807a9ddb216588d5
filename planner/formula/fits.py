"""Derives the coefficients in functions.formula, and prints each fit with its largest error."""
import math

import numpy as np
from numpy.polynomial.polynomial import polyval, polyvander

erf, erfc = np.vectorize(math.erf), np.vectorize(math.erfc)


def points(end):
    return end * (1 - np.cos(np.linspace(0.001, np.pi, 2000))) / 2


def horner(coefficients):
    first, *rest = (str(np.float32(c)) for c in coefficients)
    return first if not rest else f"{first} + s * ({horner(coefficients[1:])})"


def fit(name, s, wanted, weight, above, below=0):
    """Finds P(s) / Q(s) of those degrees. Reweighting least squares levels the weighted error."""
    emphasis, q = np.ones_like(s), np.ones(1)
    for _ in range(200):
        rows = weight * np.sqrt(emphasis) / polyval(s, q)
        terms = np.hstack([polyvander(s, above), -wanted[:, None] * polyvander(s, below)[:, 1:]]) * rows[:, None]
        sizes = np.abs(terms).max(axis=0)
        found = np.linalg.lstsq(terms / sizes, wanted * rows, rcond=None)[0] / sizes
        p, q = found[: above + 1], np.append(1, found[above + 1 :])
        error = np.abs(polyval(s, p) / polyval(s, q) - wanted) * weight
        emphasis = emphasis * np.sqrt(error) / (emphasis * np.sqrt(error)).max() + 1e-12
    print(f"{name}: {error.max():.1e}\n  {horner(p / q[-1])}\n  {horner(q / q[-1])}")


x = points(3.92)
fit("erf(x) / x, of x * x", x * x, erf(x) / x, x / erf(x), 5, 5)
x = points(10.1)
fit("erfc(x) * exp(x * x)", x, erfc(x) * np.exp(x * x), 1 / (erfc(x) * np.exp(x * x)), 4, 5)
x = points(5.6)
tail = erfc(x / math.sqrt(2)) / 2
fit("the normal tail's log odds / x, of x * x", x * x, np.log(tail / (1 - tail)) / x, x * tail * (1 - tail), 6)
x = points(1.59)
fit("-2 * sin(x) / x, of x * x", x * x, -2 * np.sin(x) / x, x / np.sin(x) / 2, 4)
x = points(1)
fit("atan(x) / x, of x * x", x * x, np.arctan(x) / x, x / np.arctan(x), 2, 3)
