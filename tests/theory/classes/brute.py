"""The patterns that a class makes on a few points, found by trying every labelling or cut."""

import math
from itertools import combinations, product

import numpy as np
from scipy.optimize import linprog


def labellings(m):
    return product((False, True), repeat=m)


def halfspaces(points, bias=True):
    rows = np.column_stack([points, np.ones(len(points))]) if bias else np.asarray(points, float)

    def separable(labels):
        signed = np.where(labels, -1, 1)[:, None] * rows
        return linprog(
            np.zeros(rows.shape[1]), signed, -np.ones(len(rows)), bounds=(None, None)
        ).success

    return set(filter(separable, labellings(len(points))))


def balls(points):
    """A ball is a halfspace of the lifted points whose last weight is negative."""
    lifted = np.column_stack([points, np.ones(len(points)), -(points**2).sum(axis=1)])
    limits = [(None, None)] * (lifted.shape[1] - 1) + [(0, None)]

    def inside(labels):
        signed = np.where(labels, -1, 1)[:, None] * lifted
        return linprog(np.zeros(len(limits)), signed, -np.ones(len(points)), bounds=limits).success

    return set(filter(inside, labellings(len(points))))


def boxes(points):
    def fits(labels):
        chosen = points[list(labels)]
        if not len(chosen):
            return True
        inside = ((points >= chosen.min(axis=0)) & (points <= chosen.max(axis=0))).all(axis=1)
        return tuple(inside) == labels

    return set(filter(fits, labellings(len(points))))


def thresholds(points):
    return {tuple(points[:, 0] >= t) for t in (*points[:, 0], np.inf)}


def stumps(points):
    one_way = set().union(*(thresholds(points[:, [j]]) for j in range(points.shape[1])))
    return one_way | {tuple(not x for x in pattern) for pattern in one_way}


def intervals(points, pieces):
    x = points[:, 0]
    cuts = [*np.unique(x), np.inf]
    ends = (c for k in range(pieces + 1) for c in combinations(cuts, 2 * k))
    return {tuple(np.searchsorted(c, x, side="right") % 2 == 1) for c in ends}


def triangles_on_a_circle(m):
    """Each side cuts off one run of points, so a pattern may leave out three runs at most."""
    return {p for p in labellings(m) if sum(p[i - 1] and not p[i] for i in range(m)) <= 3}


def complexity(vectors):
    """E sup <sigma, a> / m, over all sign vectors."""
    vectors = np.array(list(vectors), float)
    signs = np.array(list(product((-1, 1), repeat=vectors.shape[1])))
    return (signs @ vectors.T).max(axis=1).mean() / vectors.shape[1]


def as_signs(patterns):
    return 2 * np.array(list(patterns), int) - 1


def sauer(n, h):
    return sum(math.comb(n, i) for i in range(min(n, h) + 1))


def through_the_origin(points):
    """A point at the origin is always negative."""
    away = points.any(axis=1)
    found = set()
    for pattern in halfspaces(points[away], bias=False) if away.any() else [()]:
        labels = np.zeros(len(points), bool)
        labels[away] = pattern
        found.add(tuple(labels))
    return found


def samples(dim):
    """In general position, on a grid with repeats and lines, on one line, and all the same."""
    rng = np.random.default_rng(dim)
    grid = [rng.integers(-1, 2, (7, dim)).astype(float) for _ in range(2)]
    line = np.outer([3, 1, 0, 2, -1, 1], [1, 2, 3][:dim]).astype(float)
    return [rng.standard_normal((6, dim)), *grid, line, np.zeros((2, dim))]


def richest(patterns, m):
    """For each n, the most patterns on n points, and the first points that have so many."""
    for n in range(1, m + 1):
        counts = {
            s: len({tuple(p[i] for i in s) for p in patterns}) for s in combinations(range(m), n)
        }
        best = max(counts, key=counts.get)
        shattered = str(counts[best] == 2**n).lower()
        yield [str(n), str(counts[best]), shattered, " ".join(str(i + 1) for i in best)]
