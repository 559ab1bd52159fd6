import math
import random
import subprocess
import sys
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from mpmath import mpf

from lrnbound.numerics import gaffke, many_values, sampling
from lrnbound.numerics.gaffke import Gaffke
from tests import oracle
from tests.numerics.samples import SHAPES, centred, merged_and_whole, small_sample
from tests.oracle import real


@pytest.fixture(params=["as it comes", "integral", "arrays"])
def route(request, monkeypatch):
    """Forces a route that only samples too large for an exact tail take by themselves."""
    if request.param == "integral":
        monkeypatch.setattr(gaffke, "_MOST_TERMS", 0)
        monkeypatch.setattr(gaffke, "_MOST_EXAMPLES", 0)
    if request.param == "arrays":
        monkeypatch.setattr(sampling, "FEW", 0)
        monkeypatch.setattr(many_values, "_LOOP_UP_TO", 0)


def clock_tail(deviations, counts, room, gap, number=Fraction):
    """Of exponential clocks with means a and b, the second rings first with chance a/(a + b)."""
    values = [v for v, n in zip(deviations, counts, strict=True) for _ in range(n)] + [room]
    above = [number(v) - number(gap) for v in values if v > gap]
    below = [number(gap) - number(v) for v in values if v < gap]
    wins = [number(0)] * len(below)
    for a in above:
        later = number(1)
        for j, b in enumerate(below):
            later = wins[j] = (a * later + b * wins[j]) / (a + b)
    return real(wins[-1] if below else int(bool(above)))


def line_tail(deviations, counts, room, gap):
    """The inversion integral on a vertical line, for samples whose terms decay like a normal's."""
    terms = [(mpf(v) - gap, n) for v, n in [*zip(deviations, counts, strict=True), (room, 1)]]

    def log(s):
        return -mpmath.fsum(n * mpmath.log(1 - a * s) for a, n in terms) - mpmath.log(s)

    def falling(s):
        return mpmath.fsum(n * a / (1 - a * s) for a, n in terms) < 1 / s

    with mpmath.workdps(40):
        c = oracle.bisect(falling, mpf(0), 1 / terms[-1][0], steps=70)
        curvature = mpmath.fsum(n * (a / (1 - a * c)) ** 2 for a, n in terms) + 1 / c**2
        step, peak = 1 / mpmath.sqrt(curvature) / 6, log(c)
        heights = [mpmath.exp(log(mpmath.mpc(c, i * step)) - peak) for i in range(1, 100)]
        assert abs(heights[-1]) < 1e-20
        return mpmath.exp(peak) * step * (0.5 + mpmath.fsum(heights).real) / mpmath.pi


def assert_least(gap, tail, log_delta):
    """`gap` holds, and one smaller by a relative 1e-10 does not."""
    assert tail(gap) <= mpmath.exp(log_delta) < tail(gap - abs(gap) * 1e-10)


@pytest.mark.parametrize("seed", range(30))
def test_against_the_exact_recurrence(seed, route):
    case, log_delta = small_sample(seed)
    bound = Gaffke(*case)
    gap = bound.upper_gap(log_delta)
    if case[2] == 0:
        assert gap == 0
        return
    assert_least(gap, lambda g: clock_tail(*case, g), log_delta)
    if gap < case[2]:
        truth = mpmath.log(clock_tail(*case, gap))
        assert 0 <= bound.upper_log_tail(gap) - truth < 1e-11 * (1 - truth)
        assert 0 <= bound.upper_log_tail(gap, against=1.0) - truth < 2e-4


@pytest.mark.parametrize(
    ("delta", "expected"), [(0.05, 0.0084347764228698275), (1e-60, 0.29274852532584381)]
)
def test_skewed_values(delta, expected, route):
    case = centred([0.0, 0.001, 0.003], [202, 101, 97], 1.0)
    gap = Gaffke(*case).upper_gap(math.log(delta))
    assert_least(gap, lambda g: clock_tail(*case, g, mpf), math.log(delta))
    assert gap - case[0][0] == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("seed", range(30))
def test_zeros_and_ones_give_the_binomial_bound(seed, route):
    rng = random.Random(seed)
    m = round(10 ** rng.uniform(0, 15))
    k = min(round(m ** rng.random()) - 1, m - 1, 3000)
    k = rng.choice([k, m - 1 - k])
    log_delta = rng.choice([-1.5, -3.0, -3.0, -138.0, -5e6, -1e15])
    low = -k / m
    room = low + 1
    gap = Gaffke([low, room], [m - k, k], room).upper_gap(log_delta)

    def tail(g):
        p = (mpf(g) - low) / (mpf(room) - low)
        return mpmath.exp(oracle.log_binomial_tail(k, m, p))

    assert_least(gap, tail, log_delta)


@pytest.mark.parametrize("m", [10**4, 10**15])
@pytest.mark.parametrize("log_delta", [-3.0, -700.0])
def test_three_values_in_large_samples(m, log_delta, route):
    case = centred([-1, 0, 1], [m // 7, m - m // 7 - m // 9, m // 9], 1)
    assert_least(Gaffke(*case).upper_gap(log_delta), lambda g: line_tail(*case, g), log_delta)


def test_counts_need_not_be_whole():
    case = centred([-1, 0, 1], [140.5, 700.25, 99.75], 1)
    assert_least(Gaffke(*case).upper_gap(-3.0), lambda g: line_tail(*case, g), -3.0)


@pytest.mark.parametrize("power", [1, 12])
@pytest.mark.parametrize("log_delta", [-3.0, -138.0])
def test_a_hundred_distinct_values(power, log_delta):
    case = centred(np.random.default_rng(power).random(100) ** power, [1] * 100, 1.0)
    gap = Gaffke(*case).upper_gap(log_delta)
    assert_least(gap, lambda g: clock_tail(*case, g, mpf), log_delta)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("copies", [1, 10**10])
def test_merging_only_raises_the_bound_and_hardly(shape, copies, monkeypatch):
    merged, whole = merged_and_whole(Gaffke, shape, copies, monkeypatch)
    for log_delta in (-3.0, -138.0, -5000.0 * copies):
        gap = merged.upper_gap(log_delta)
        assert whole.upper_log_tail(gap) <= log_delta * (1 - 1e-13)
        assert whole.upper_log_tail(gap * (1 - 1e-10)) > log_delta


@pytest.mark.parametrize("log_delta", [-3.0, -30.0])
def test_the_remainder_covers_coarse_merging(log_delta, monkeypatch):
    for name, value in (("_MERGE_ABOVE", 0), ("_BIN_RATIO", 3.0), ("_EVEN_BINS", 2)):
        monkeypatch.setattr(many_values, name, value)
    case = centred(np.random.default_rng(2).random(120), [1] * 120, 1.0)
    gap = Gaffke(*case).upper_gap(log_delta)
    assert 0.9 < clock_tail(*case, gap, mpf) / mpmath.exp(log_delta) <= 1


def test_the_gap_falls_from_the_room_to_the_least_value(route):
    deviations, counts, room = centred([0.0, 0.2, 0.5, 0.9], [0, 30, 8, 2], 1.0)
    bound = Gaffke(deviations, counts, room)
    logs = [-math.inf, *(-(10.0**e) for e in range(15, -16, -3)), 0.0, 5.0]
    gaps = [bound.upper_gap(log) for log in logs]
    assert gaps == sorted(gaps, reverse=True)
    assert (gaps[1], gaps[-2]) == (room, deviations[1])
    assert (bound.upper_log_tail(room), bound.upper_log_tail(deviations[1])) == (-math.inf, 0)


def test_a_sample_at_the_top_has_no_gap(route):
    assert Gaffke([0.0], [7], 0.0).upper_gap(-3.0) == 0


@pytest.mark.parametrize("size", [5, 9000])
def test_order_and_units_do_not_matter(size):
    values, counts, room = centred(np.random.default_rng(3).random(size), [2] * size, 1.0)
    gap = Gaffke(values, counts, room).upper_gap(-3.0)
    assert Gaffke(values[::-1], counts, room).upper_gap(-3.0) == gap
    for unit in (2.0**-900, 2.0**1000):
        scaled = Gaffke([v * unit for v in values], counts, room * unit).upper_gap(-3.0)
        assert scaled / unit == pytest.approx(gap, rel=1e-11)


def test_a_few_values_need_no_numpy():
    code = (
        "import sys; from lrnbound.numerics.gaffke import Gaffke;"
        "Gaffke(range(-15, 16), [3] * 31, 20).upper_gap(-3); sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
