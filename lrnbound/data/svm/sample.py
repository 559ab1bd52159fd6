"""A labelled sample, and the random parts of it that are set aside."""

import math
from typing import NamedTuple

import numpy as np

from lrnbound import notices
from lrnbound.data.arrays import Floats, Indices, Matrix, dense, squared_norms
from lrnbound.errors import InputError
from lrnbound.numerics.reals import Exact
from lrnbound.numerics.rounding import shown

_MOST_TO_CENTRE = 2 * 10**7  # entries of a sparse sample, which centring fills in


class Hyperplane(NamedTuple):
    weights: Floats
    bias: float


class Scaling(NamedTuple):
    """Features are (raw - shift) / scale."""

    shift: Floats
    scale: Floats

    def from_raw(self, plane: Hyperplane) -> Hyperplane:
        weights, bias = plane
        return Hyperplane(weights * self.scale, bias + float(weights @ self.shift))

    def to_raw(self, plane: Hyperplane) -> Hyperplane:
        weights = plane.weights / self.scale
        return Hyperplane(weights, plane.bias - float(weights @ self.shift))

    def upper_drift(self, plane: Hyperplane, sizes: Floats | float) -> Floats:
        """The most by which a scaled point's score can differ from the one that the raw weights
        give the raw point. `sizes` has each scaled point's Σ|w_j·x_j|, or more."""
        shifts = 2 * np.abs(plane.weights) @ np.abs(self.shift / self.scale)
        return upper_rounding(plane, sizes + shifts)


def upper_rounding(plane: Hyperplane, sizes: Floats | float) -> Floats:
    """The most by which a score is off, in whatever order its terms of these `sizes` are summed."""
    return np.asarray(2.3e-16 * (np.count_nonzero(plane.weights) + 4) * (sizes + abs(plane.bias)))


class TrainingSet(NamedTuple):
    points: Matrix
    y: Floats
    scaling: Scaling | None = None

    def part(self, rows: Indices) -> "TrainingSet":
        return TrainingSet(self.points[rows], self.y[rows], self.scaling)


def held_out(y: Floats, share: Exact, seed: int) -> tuple[Indices, Indices]:
    """The rows to test on, and those to train on."""
    count = math.floor(share * len(y))
    if not count:
        raise InputError(
            f"`hold_out={shown(share)}` of {len(y)} rows leaves none to test on. Raise it."
        )
    return _split(y, count, seed, "hold_out")


def standardized(sample: TrainingSet, seed: int) -> TrainingSet:
    """Scaled by a random tenth of the rows. Those are dropped: a bound needs a fixed scaling."""
    m = len(sample.y)
    if m < 20:
        raise InputError(
            f"`standardize` sets a tenth of the rows aside, so it needs 20; there are {m}."
        )
    aside, rest = _split(sample.y, m // 10, seed, "standardize")
    notices.note(f"{len(aside)} rows were set aside to scale the features, and do not count in m.")
    return scaled(sample, aside, rest)


def _split(y: Floats, count: int, seed: int, keyword: str) -> tuple[Indices, Indices]:
    order = np.argsort(np.random.PCG64(seed).random_raw(len(y)), kind="stable")
    aside, rest = np.sort(order[:count]), np.sort(order[count:])
    if y[rest].min() == y[rest].max():
        raise InputError(f"`{keyword}` set aside every row of one class. Try another `seed`.")
    return aside, rest


def scaled(sample: TrainingSet, by: Indices, rows: Indices) -> TrainingSet:
    """These `rows`, in units of the means and deviations of the rows `by`."""
    points, y = sample.points, sample.y
    m, dim = points.shape
    if isinstance(points, np.ndarray) or m * dim <= _MOST_TO_CENTRE:
        points = dense(points)
        shift, scale = points[by].mean(axis=0), points[by].std(axis=0)
        scale[scale <= 1e-12 * np.abs(shift) + 1e-50] = 1
        return TrainingSet((points[rows] - shift) / scale, y[rows], Scaling(shift, scale))
    notices.note("the features were scaled but not centred, so that they stay sparse.")
    scale = np.sqrt(squared_norms(points[by], 0) / len(by))
    scale[scale <= 1e-50] = 1
    points = points[rows]
    points.data /= scale[points.indices]
    return TrainingSet(points, y[rows], Scaling(np.zeros(dim), scale))
