"""Where to look for an unknown.

Every unknown is searched over whole numbers: itself, or its place among the decimals of twelve
digits. So an answer is exactly the number that gets printed, and it was seen to meet the target.
"""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from lrnbound.numerics.reals import LN2, WIDE, Exact, Magnitude, lower, settled, wide
from lrnbound.numerics.rounding import DOWN, MACHINE_DIGITS, UP
from lrnbound.theory.parameters import LEAST_SCALE, MOST_BITS, MOST_DIMENSIONS, MOST_SCALE

T = TypeVar("T", covariant=True)
U = TypeVar("U")
_FIRST: int = 10 ** (MACHINE_DIGITS - 1)
_DECADE = 9 * _FIRST  # places between two powers of ten; 1 is at place 0


class Search(NamedTuple, Generic[T]):
    value: Callable[[int], Exact | Magnitude]  # the unknown at a place
    build: Callable[[int], T]  # what is asked about, with the unknown at that place
    start: int
    step: int
    safest: int  # the place at which a target is easiest to meet
    boldest: int

    @property
    def direction(self) -> int:
        """The way to round an answer so that it still meets its target."""
        return DOWN if self.boldest > self.safest else UP

    def then(self, use: Callable[[T], U]) -> "Search[U]":
        return Search(self.value, lambda place: use(self.build(place)), *self[2:])


def most_count(build: Callable[[int], U], most: int) -> Search[U]:
    return Search(int, build, 0, most // 64 + 1, 0, most)


def least_count(build: Callable[[int], U], most: int) -> Search[U]:
    return Search(int, build, most, most // 64 + 1, most, 0)


def most_dimension(build: Callable[[int], U]) -> Search[U]:
    return Search(int, build, 1, 4, 1, MOST_DIMENSIONS)


def most_size(build: Callable[[Magnitude], U], least: int = 1) -> Search[U]:
    decades = int(MOST_BITS * LN2 / math.log(10)) - MACHINE_DIGITS
    return Search(
        _size, lambda i: build(_size(i)), least, 64, least, 10 * _FIRST + decades * _DECADE
    )


def least_delta(build: Callable[[Magnitude], U]) -> Search[U]:
    far = 10**17 * _DECADE
    return Search(_delta, lambda i: build(_delta(i)), _place(Fraction(1, 20)), _DECADE, far, -far)


def most_scale(build: Callable[[Exact], U], least: Exact | None = None) -> Search[U]:
    least = min(max(least or 0, LEAST_SCALE), MOST_SCALE)
    safest = _place(least) + (_fraction(_place(least)) < least)
    return Search(_fraction, lambda i: build(_fraction(i)), 0, _DECADE, safest, _place(MOST_SCALE))


def least_scale(build: Callable[[Exact], U], most: Exact | None = None) -> Search[U]:
    safest = _place(min(max(most or MOST_SCALE, LEAST_SCALE), MOST_SCALE))
    return Search(_fraction, lambda i: build(_fraction(i)), 0, _DECADE, safest, _place(LEAST_SCALE))


def _decimal(place: int) -> Decimal:
    exponent, offset = divmod(place, _DECADE)
    return WIDE.scaleb(Decimal(_FIRST + offset), exponent - MACHINE_DIGITS + 1)


def _place(x: Exact | Decimal) -> int:
    """The place of the last twelve-digit decimal that is not above `x`."""
    exponent = wide(x).adjusted()
    return exponent * _DECADE + int(WIDE.scaleb(wide(x), MACHINE_DIGITS - 1 - exponent)) - _FIRST


def _fraction(place: int) -> Fraction:
    return Fraction(_decimal(place))


def _delta(place: int) -> Magnitude:
    log, value = Magnitude.of(_fraction(place) if abs(place) < 400 * _DECADE else _decimal(place))
    return Magnitude(float(lower(log)), value)


def _size(place: int) -> Magnitude:
    """The size at this place in the search.

    Every whole number up to twelve digits, and twelve-digit decimals from there.
    """
    if place <= 10 * _FIRST:
        return Magnitude.of(place)
    return Magnitude.of(settled(_decimal(place - 10 * _FIRST + MACHINE_DIGITS * _DECADE)))
