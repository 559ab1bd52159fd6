import math
import random
import subprocess
import sys
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from mpmath import mpf

from lrnbound.numerics import many_values, sampling
from lrnbound.numerics.mixture import Mixture
from lrnbound.numerics.ratios import upper_mixture_gap
from tests import oracle
from tests.numerics.samples import SHAPES, centred, merged_and_whole, small_sample


@pytest.fixture(params=["lists", "arrays"])
def route(request, monkeypatch):
    """Forces a route that only samples too large to multiply out take by themselves."""
    if request.param == "arrays":
        monkeypatch.setattr(sampling, "FEW", 0)
        monkeypatch.setattr(many_values, "_LOOP_UP_TO", 0)


def expanded_log_wealth(deviations, counts, room, gap):
    """Multiplies the factors out in powers of c and 1 - c, whose integrals are beta functions."""
    terms = [mpf(1)]
    for v, n in zip(deviations, counts, strict=True):
        payoff = (mpf(room) - v) / (mpf(room) - gap)
        for _ in range(n):
            terms = [a + payoff * b for a, b in zip([*terms, 0], [0, *terms], strict=True)]
    m = len(terms) - 1
    return mpmath.log(mpmath.fsum(t / math.comb(m, i) for i, t in enumerate(terms)) / (m + 1))


def integrated_log_wealth(deviations, counts, room, gap):
    slopes = [(gap - mpf(v)) / (mpf(room) - gap) for v in deviations]
    terms = list(zip(slopes, counts, strict=True))

    def log(c):
        return mpmath.fsum(n * mpmath.log1p(c * b) for b, n in terms)

    def rising(c):
        return mpmath.fsum(n * b / (1 + c * b) for b, n in terms) > 0

    with mpmath.workdps(35):
        peak = oracle.bisect(rising, mpf(0), mpf(1), steps=70)
        width = mpmath.fsum(n * (b / (1 + peak * b)) ** 2 for b, n in terms) ** -0.5
        cuts = sorted({min(max(peak + i * width, 0), 1) for i in (-60, -12, -4, 0, 4, 12, 60)})
        height = log(peak)
        area = mpmath.quad(lambda c: mpmath.exp(log(c) - height), cuts, method="gauss-legendre")
        return height + mpmath.log(area)


def assert_least(case, log_wealth, log_delta):
    """The gap holds, and one smaller by a relative 1e-10 does not."""
    gap = Mixture(*case).upper_gap(log_delta)
    assert gap == case[2] or log_wealth(*case, gap) >= -log_delta
    assert log_wealth(*case, gap - abs(gap) * 1e-10) < -log_delta


@pytest.mark.parametrize("seed", range(30))
def test_against_the_expanded_polynomial(seed, route):
    case, log_delta = small_sample(seed)
    if case[2] == 0:
        assert Mixture(*case).upper_gap(log_delta) == 0
    else:
        assert_least(case, expanded_log_wealth, min(log_delta, -0.1))


@pytest.mark.parametrize("m", [10**4, 10**15])
@pytest.mark.parametrize("log_delta", [-3.0, -700.0])
def test_three_values_in_large_samples(m, log_delta, route):
    case = centred([-1, 0, 1], [m // 7, m - m // 7 - m // 9, m // 9], 1)
    assert_least(case, integrated_log_wealth, log_delta)


@pytest.mark.parametrize("delta", [0.05, 1e-60])
def test_skewed_values(delta):
    case = centred([0.0, 0.001, 0.003], [101, 50, 48], 1.0)
    assert_least(case, expanded_log_wealth, math.log(delta))


@pytest.mark.parametrize("seed", range(30))
def test_zeros_and_ones_give_the_bound_from_counts(seed, route):
    rng = random.Random(seed)
    m = 2 ** rng.randrange(50)  # so that the deviations are exact
    k = round(m ** rng.random()) - 1
    k = rng.choice([k, m - 1 - k])
    log_delta = rng.choice([40.0, 0.0, -0.5, -3.0, -3.0, -138.0, -5e6, -1e15])
    gap = Mixture([-k / m, 1 - k / m], [m - k, k], 1 - k / m).upper_gap(log_delta)
    expected = float(upper_mixture_gap(Fraction(k, m), m, log_delta))
    assert gap == pytest.approx(expected, rel=5e-11, abs=0)


def test_a_known_paired_comparison():
    gap = Mixture(*centred([-1, 0, 1], [13, 134, 3], 1)).upper_gap(math.log(0.05))
    assert 10 / 150 - gap == pytest.approx(-0.0044215939349652103, rel=1e-9)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("copies", [1, 10**10])
def test_merging_only_raises_the_bound_and_hardly(shape, copies, monkeypatch):
    merged, whole = merged_and_whole(Mixture, shape, copies, monkeypatch)
    for log_delta in (-3.0, -138.0, -5000.0 * copies):
        gap = merged.upper_gap(log_delta)
        assert whole.lower_log_wealth(gap) >= -log_delta * (1 - 1e-13)
        assert whole.lower_log_wealth(gap * (1 - 1e-10)) < -log_delta


@pytest.mark.parametrize("log_delta", [-3.0, -30.0])
def test_the_remainder_covers_coarse_merging(log_delta, monkeypatch):
    for name, value in (("_MERGE_ABOVE", 0), ("_BIN_RATIO", 1.5), ("_EVEN_BINS", 2)):
        monkeypatch.setattr(many_values, name, value)
    case = centred(np.random.default_rng(2).random(120), [1] * 120, 1.0)
    gap = Mixture(*case).upper_gap(log_delta)
    assert 0 <= expanded_log_wealth(*case, gap) + log_delta < 0.1


def test_the_gap_falls_from_the_room_to_the_least_value(route):
    deviations, counts, room = centred([0.0, 0.2, 0.5, 0.9], [0, 30, 8, 2], 1.0)
    bound = Mixture(deviations, counts, room)
    logs = [-math.inf, -1e15, -1e3, -30.0, -1.0, -1e-9, 0.0, 1.0, 50.0]
    gaps = [bound.upper_gap(log) for log in logs]
    assert gaps == sorted(gaps, reverse=True)
    assert gaps[1] == room
    assert gaps[-1] == pytest.approx(deviations[1], rel=1e-14)


def test_a_few_values_need_no_numpy():
    code = (
        "import sys; from lrnbound.numerics.mixture import Mixture;"
        "Mixture(range(-15, 16), [3] * 31, 20).upper_gap(-3); sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("k", [0, 1, 2])
def test_the_steepest_curves_that_are_integrated_to_the_end(k):
    for m in range(30, 130, 4):
        for gap in (0.02, 0.1, 0.3, 0.45, 0.7):
            case = ([0.0, 1.0], [m - k, k], 1.0)
            above = -mpmath.expm1(oracle.log_binomial_tail(k, m + 1, gap))
            at = math.comb(m, k) * mpf(gap) ** k * (1 - mpf(gap)) ** (m - k)
            truth = mpmath.log(above / (at * (m + 1) * gap))
            assert 0 <= truth - Mixture(*case).lower_log_wealth(gap) < 1e-11
