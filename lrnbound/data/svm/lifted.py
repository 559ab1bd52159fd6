"""Examples that a kernel lifts. Rows of its matrix are worked out as they are needed."""

import math
from collections import OrderedDict

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg
from scipy.spatial.distance import cdist

from lrnbound import notices
from lrnbound.data.arrays import Floats, Indices, Matrix, dense, squared_norms, trimmed
from lrnbound.data.measure.kernels import KernelFunction, check_size
from lrnbound.data.svm.space import ROUNDOFF, Step, balance, solve_gram
from lrnbound.errors import InputError
from lrnbound.theory.parameters import MOST_NUMBERS

MOST_ROWS = 50_000
_CACHED = 7 * 10**7  # entries of the kernel matrix
_MOST_TO_FACTOR = 5000  # free examples
_FEW_ROWS, _LOW_RANK = 1500, 600  # either makes coordinates cheap
_BLOCK = 32
_FAR = 200.0  # gamma |x|² from which inner products lose too many digits of a distance


def check_rows(m: int) -> None:
    if m > MOST_ROWS:
        raise InputError(
            f"the data have {m:,} rows, and the limit for a kernel SVM is {MOST_ROWS:,}. "
            "Use a random sample of them, or the linear kernel."
        )


def stored_by_content(points: Matrix) -> Matrix:
    """Dense or sparse as the numbers suggest, and without empty features. The two forms round a
    kernel differently, and a certified count must not depend on how a file stored its data."""
    if isinstance(points, np.ndarray) and points.all():
        return points
    points = csr_array(points, copy=True)
    points.eliminate_zeros()
    points = trimmed(points)[0]
    m, dim = points.shape
    is_full = dim <= 64 or 16 * points.nnz >= m * dim
    return dense(points) if is_full and m * dim <= MOST_NUMBERS else points


class Lifted:
    def __init__(self, points: Matrix, kernel: KernelFunction) -> None:
        self._kernel, self._gamma = kernel, float(kernel.gamma)
        is_dense, is_rbf = isinstance(points, np.ndarray), kernel.name == "rbf"
        terms = 6 + (points.shape[1] if is_dense else int(np.diff(points.indptr).max()))
        centred = points - points.mean(axis=0) if is_dense and is_rbf else points
        self._squares = self._gamma * squared_norms(centred)
        reach = float(self._squares.max())
        self._by_differences = is_dense and is_rbf and (reach > _FAR or terms < 16)
        self._points = points if self._by_differences else centred
        # An entry of the matrix is off by at most this, times the lengths of its two examples.
        if is_rbf:
            self.diagonal = np.ones(points.shape[0])
            self._error = ROUNDOFF * (8 + terms * (1 if self._by_differences else 4 * reach))
        else:
            with np.errstate(over="ignore"):
                self.diagonal = (self._squares + 1) ** kernel.degree
            check_size(self.diagonal)
            self._error = ROUNDOFF * (8 + terms * kernel.degree)
        self.lengths = np.sqrt(self.diagonal) * (1 + (ROUNDOFF if is_rbf else self._error))
        self._rows: OrderedDict[int, Floats] = OrderedDict()
        self._all = self._side(slice(None))

    def _side(self, columns: Indices | slice) -> tuple[Matrix, Floats]:
        """Some examples, laid out for `_block`."""
        points = self._points[columns]
        if not self._by_differences:
            points = points.T.copy() if isinstance(points, np.ndarray) else points.T.tocsr()
        return points, self._squares[columns]

    def _block(self, rows: Indices | slice, side: tuple[Matrix, Floats]) -> Floats:
        others, squares = side
        if self._by_differences:
            block = cdist(self._points[rows], others, "sqeuclidean")
            block *= -self._gamma
        elif self._kernel.name == "rbf":
            block = dense(self._points[rows] * (2 * self._gamma) @ others)
            block -= squares
            block -= self._squares[rows, None]
            np.minimum(block, 0, out=block)
        else:
            return (dense(self._points[rows] * self._gamma @ others) + 1) ** self._kernel.degree
        np.maximum(block, -200, out=block)  # far within `_error`, and subnormal numbers are slow
        return np.asarray(np.exp(block, out=block))

    def row(self, i: int) -> Floats:
        if i in self._rows:
            self._rows.move_to_end(i)
        else:
            if len(self._rows) * len(self.lengths) >= _CACHED:
                self._rows.popitem(last=False)
            self._rows[i] = self._block(slice(i, i + 1), self._all)[0]
        return self._rows[i]

    def suits_pairs(self, free: int) -> bool:
        """Whether the rows of so many free weights stay cached, or are too many to factor."""
        return free * len(self.lengths) <= _CACHED or free > _MOST_TO_FACTOR

    def _times(self, weights: Floats, rows: Indices, side: tuple[Matrix, Floats]) -> Floats:
        total = np.zeros(len(side[1]))
        for start in range(0, len(rows), _BLOCK):
            part = slice(start, start + _BLOCK)
            total += weights[part] @ self._block(rows[part], side)
        return total

    def combined(self, duals: Floats) -> Floats:
        return duals

    def scores(self, weights: Floats) -> Floats:
        used, total = np.flatnonzero(weights), np.zeros(len(weights))
        is_worth_caching = len(used) * len(weights) <= _CACHED
        for start in range(0, len(used), _BLOCK):
            rows = used[start : start + _BLOCK]
            if is_worth_caching:
                total += weights[rows] @ np.array([self.row(i) for i in rows.tolist()])
            else:
                total += weights[rows] @ self._block(rows, self._all)
        return total

    def inner(self, other: Floats, weights: Floats, scores: Floats) -> float:
        return float(other @ scores)

    def variance(self) -> float:
        shares = np.full(len(self.diagonal), 1 / len(self.diagonal))
        return max(0.0, float(shares @ (self.diagonal - self.scores(shares))))

    def coordinates(self) -> Floats | None:
        """Points whose inner products are the kernel's to 14 digits; None if they need too many.

        They come from Cholesky's method with pivots, a row at a time. A matrix of low rank is the
        hard case for a solver that works with the kernel itself.
        """
        m, left = len(self.diagonal), self.diagonal.copy()
        columns, pivots = np.empty((m if m <= _FEW_ROWS else _LOW_RANK, m)), list[int]()
        with notices.task("Factoring the kernel", len(columns)) as advance:
            for rank, column in enumerate(columns):
                i = int(left.argmax())
                row = self._block(slice(i, i + 1), self._all)[0]
                column[:] = (row - columns[:rank, i] @ columns[:rank]) / math.sqrt(left[i])
                column[pivots] = 0
                pivots.append(i)
                left -= column**2
                left[i] = 0
                if left.max() <= 1e-14 * self.diagonal.max():
                    return columns[: rank + 1].T.copy()
                advance(1)
        return None

    def newton(self, free: Indices, stiffness: float, pull: Floats, push: float) -> Step:
        side, used, count = self._side(free), np.flatnonzero(pull), len(free)
        pulled, effort = self._times(pull[used], used, side), 1.0
        if count <= _MOST_TO_FACTOR:
            gram = np.empty((count, count))
            for start in range(0, count, _BLOCK):
                gram[start : start + _BLOCK] = self._block(free[start : start + _BLOCK], side)
            along, level = solve_gram(
                gram, 1 / stiffness, np.column_stack([pulled, np.ones(count)])
            ).T
            change, bias = balance(along, level, push)
        else:

            def times(v: Floats) -> Floats:
                return self._times(v, free, side) + v / stiffness

            def centred(v: Floats) -> Floats:
                nonlocal effort
                effort += 0.5
                product = times(v - v.mean())
                return np.asarray(product - product.mean())

            # Among changes that sum to `push`, the bias drops out.
            change = np.full(count, push / count)
            left = pulled - times(change)
            system = LinearOperator((count, count), centred, dtype=float)
            change += cg(system, left - left.mean(), rtol=1e-4, maxiter=50)[0]
            bias = float((times(change) - pulled).mean())
        weights = pull.copy()
        weights[free] -= change
        return Step(weights, bias, effort)

    def upper_rounding(self, weights: Floats) -> Floats:
        used = int(np.count_nonzero(weights))
        summing = ROUNDOFF * (min(used, _BLOCK) + used // _BLOCK + 2)
        return np.asarray((self._error + summing) * (np.abs(weights) @ self.lengths) * self.lengths)

    def upper_norm(self, weights: Floats, scores: Floats) -> float:
        slack = self.upper_rounding(weights) + ROUNDOFF * (len(scores) + 4) * np.abs(scores)
        return float(np.sqrt(max(0.0, float(weights @ scores + np.abs(weights) @ slack))))

    def upper_distance(self, weights: Floats, duals: Floats) -> float:
        return float(np.abs(weights - duals) @ self.lengths) * (1 + 1e-6)
