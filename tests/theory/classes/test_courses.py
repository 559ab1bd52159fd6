"""Votes, polynomials, small trees and --shatter, against brute force on small cases."""

import json
import math
from decimal import Decimal
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from mpmath import log, mpf
from sklearn.preprocessing import PolynomialFeatures

import lrnbound as lb
from tests.harness import npy, number, refusal, row, rows, run
from tests.oracle import assert_upper
from tests.theory.classes import brute
from tests.theory.classes.brute import richest, samples, sauer, through_the_origin


def runs(points, leaves):
    """The labellings of a line that change at most leaves − 1 times."""
    values, places = np.unique(points[:, 0], return_inverse=True)
    every = brute.labellings(len(values))
    return {tuple(np.array(p)[places]) for p in every if np.diff(p).sum() < leaves}


LISTED = [
    ("thresholds", 1, brute.thresholds),
    ("intervals --pieces 2", 1, lambda x: brute.intervals(x, 2)),
    ("stumps", 3, brute.stumps),
    ("trees --leaves 2", 2, brute.stumps),
    ("trees --leaves 4", 1, lambda x: runs(x, 4)),
    ("trees --leaves 1", 2, lambda x: runs(x, 1)),
    *(("boxes", dim, brute.boxes) for dim in (1, 2)),
    *(("halfspaces", dim, brute.halfspaces) for dim in (1, 2)),
    *(("halfspaces --no-bias", dim, through_the_origin) for dim in (1, 2)),
]


@pytest.mark.parametrize(("cls", "dim", "patterns"), LISTED)
def test_shatter_finds_what_trying_every_subset_does(cls, dim, patterns):
    for points in samples(dim):
        every = patterns(points)
        expected, asked = list(richest(every, len(points))), f"vc {cls} --data - --shatter"
        assert [list(r.values()) for r in rows(asked, npy(points))] == expected
        assert number(asked, npy(points)) == sum(line[2] == "true" for line in expected)
        assert number(f"growth {cls} --data - --capacity", npy(points)) == len(every)


@pytest.mark.parametrize(("m", "width"), [(8, 200), (22, 9)])
def test_shatter_on_a_table_of_classifiers(m, width):
    """Up to 20 points have all their subsets counted at once, and more go size by size."""
    table = np.random.default_rng(m).random((m, width)) < 0.3
    found = [list(r.values()) for r in rows("growth finite --data - --shatter", npy(table))]
    expected = richest({*map(tuple, table.T)}, m)
    assert len(found) == m
    assert found[:4] == [next(expected) for _ in range(4)]
    assert found[-1][1] == str(len({*map(tuple, table.T)}))


@pytest.mark.parametrize(("cls", "dim", "patterns"), LISTED[6:])
def test_the_measured_complexity_is_that_of_the_patterns(cls, dim, patterns):
    for points in samples(dim):
        truth = brute.complexity(brute.as_signs(patterns(points)))
        found = number(f"rademacher {cls} --data - --capacity", npy(points))
        assert float(found) == pytest.approx(truth, abs=1e-11)


@pytest.mark.parametrize("cls", ["halfspaces", "boxes"])
def test_fifty_points_on_a_line_have_the_complexity_that_a_scan_finds(cls):
    x = np.random.default_rng(0).permutation(50) + 0.5
    alike = {"halfspaces": "stumps", "boxes": "intervals"}[cls]
    listed = row(f"rademacher {cls} --data - --capacity", npy(np.column_stack([x, 2 * x])))
    scanned = row(f"rademacher {alike} --data - --capacity", npy(x[:, None]))
    assert float(listed["estimate"]) == pytest.approx(float(scanned["estimate"]), rel=1e-10)


def test_a_search_that_stops_says_so_and_claims_no_more():
    cube = np.array(list(product((0, 1), repeat=5))).T
    asked = "vc finite --data - --shatter --format table"
    assert "on these points is 5." in run(asked, npy(np.vstack([0 * cube] * 4 + [cube]))).out
    table = np.vstack([0 * cube] * 100 + [cube])
    result = run(asked, npy(table))
    assert "on these points is at least 2." in result.out
    assert "stopped at n = 2" in result.err
    assert "at least 2" in run("vc finite --data - --shatter -q", npy(table)).err


def test_shatter_in_python_in_json_and_in_a_sweep():
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1.0]])
    result = lb.vc(lb.Halfspaces(), data=square, shatter=True)
    assert [r.growth for r in result] == [2, 4, 8, 14]
    assert (result.best.n, result.best.rows) == (3, "1 2 3")
    text = run("growth halfspaces --data - --shatter --format json", npy(square)).out
    assert json.loads(text) == result.to_dicts()
    line = npy(np.arange(5.0)[:, None] ** 2 / 7)
    assert run("vc intervals --pieces 1..3 --data - --shatter -q", line).out == "2\n4\n5\n"
    swept = rows("vc intervals --pieces 1,2 --data - --shatter", line)
    assert [(r["pieces"], r["vc_dim"]) for r in swept[4:6]] == [("1", "2"), ("2", "4")]


@pytest.mark.parametrize(
    ("asked", "shape", "cause"),
    [
        ("vc balls --shatter", (15, 2), "14 distinct points"),
        ("vc halfspaces --shatter", (15, 3), "14 distinct points"),
        ("vc halfspaces --shatter --degree 2", (15, 2), "14 distinct points"),
        ("rademacher halfspaces --degree 2", (5, 2), "--degree"),
        ("vc trees --leaves 3 --shatter", (5, 2), "two leaves"),
        ("vc stumps --shatter --votes 2", (5, 2), "--votes"),
        ("vc stumps --shatter --capacity", (5, 2), "together"),
        ("vc stumps --shatter --fail-above 0.1", (5, 2), "no bounds"),
        ("rademacher boxes", (61, 2), "60 distinct points"),
        ("rademacher halfspaces", (151, 2), "150 distinct points"),
        ("vc intervals --pieces 40 --shatter", (300, 1), "too many"),
    ],
)
def test_what_cannot_be_listed_is_refused(asked, shape, cause):
    assert cause in refusal(f"{asked} --data -", npy(np.random.default_rng(0).random(shape)))


@pytest.mark.parametrize(("dim", "degree", "bias"), [(1, 3, True), (2, 2, True), (2, 2, False)])
def test_polynomials_are_halfspaces_of_their_monomials(dim, degree, bias):
    points = np.random.default_rng(0).standard_normal((7, dim))
    lifted = PolynomialFeatures(degree, include_bias=False).fit_transform(points)
    cls = f"halfspaces --dim {dim} --degree {degree}" + " --no-bias" * (not bias)
    assert number(f"growth {cls} -m 7 --capacity") == len(brute.halfspaces(lifted, bias))
    assert number(f"vc {cls} --capacity") == lifted.shape[1] + bias
    flat = f"halfspaces --dim {lifted.shape[1]}" + " --no-bias" * (not bias)
    assert number(f"rademacher {cls} -m 1e4") == number(f"rademacher {flat} -m 1e4")


def test_a_degree_has_the_limit_of_a_dimension_and_belongs_to_halfspaces():
    assert number("vc halfspaces --dim 1 --degree 1e9 --capacity") == 10**9 + 1
    for shape in ("--dim 1e9 --degree 1e9", "--dim 1e9 --degree 2", "--dim 30 --degree 30"):
        assert "monomials" in refusal(f"vc halfspaces {shape} -m 100")
    assert "means nothing" in refusal("vc stumps --dim 2 --degree 2 -m 100")
    assert "--data" in refusal("rademacher kernel --degree 2 -m 100")
    assert "--data" in refusal("svm-margin --margin 0.1 --degree 2 -m 100")
    dim = number("vc halfspaces --degree 2 -m 1e5 -e 0.1 --solve dim")
    assert number(f"vc halfspaces --degree 2 --dim {dim} -m 1e5") <= Decimal("0.1")
    assert number(f"vc halfspaces --degree 2 --dim {dim + 1} -m 1e5") > Decimal("0.1")
    plane = lb.Halfspaces(dim=2)
    assert lb.vc(plane, degree=2, m=99) == lb.vc(plane.replace(degree=2), m=99)


@pytest.mark.parametrize("cls", ["halfspaces --degree 2", "stumps --votes 3"])
def test_on_data_a_vote_or_a_polynomial_uses_its_formula(cls):
    result = run(f"growth {cls} --data - --capacity", npy(np.random.default_rng(0).random((30, 2))))
    formula = row(f"growth {cls} --dim 2 -m 30 --capacity")["growth"]
    assert (result.rows[0]["growth"], result.rows[0]["exact"]) == (formula, "false")
    assert "stands in" in result.err


@pytest.mark.parametrize("leaves", [1, 2, 3, 5])
def test_trees_on_one_feature_are_exact(leaves):
    found = row(f"growth trees --leaves {leaves} --dim 1 -m 8 --capacity")
    count = len(runs(np.arange(8)[:, None], leaves))
    assert (found["growth"], found["exact"], found["vc_dim"]) == (str(count), "true", str(leaves))


@pytest.mark.parametrize("dim", [1, 2, 100])
def test_a_tree_of_two_leaves_is_a_stump(dim):
    for asked in ("growth {} -m 9 --capacity", "vc {} --capacity", "vc {} -m 999 --errors 3"):
        tree, stump = (asked.format(f"{c} --dim {dim}") for c in ("trees --leaves 2", "stumps"))
        assert number(tree) == number(stump)


def voted(members, votes):
    """Small whole weights make every threshold function of up to three inputs."""
    weights = np.array(list(product(range(-2, 3), repeat=votes)))
    found = set()
    for voters in combinations_with_replacement(brute.as_signs(members), votes):
        sums = weights @ np.array(voters)
        for constant in range(-3, 4):
            found |= {*map(bytes, sums + constant > 0)}
    return found


@pytest.mark.parametrize("votes", [1, 2, 3])
@pytest.mark.parametrize(
    ("cls", "dim", "patterns", "m"),
    [("thresholds", 1, brute.thresholds, 16), ("stumps --dim 2", 2, brute.stumps, 6)],
)
def test_no_vote_has_more_patterns_than_its_formula(cls, dim, patterns, m, votes):
    count = len(voted(patterns(np.random.default_rng(0).random((m, dim))), votes))
    assert count <= number(f"growth {cls} --votes {votes} -m {m} --capacity") <= 2**m
    assert count < 2**m or number(f"vc {cls} --votes {votes} --capacity") >= m
    assert count > 2 * m - 1


@pytest.mark.parametrize(
    ("h", "votes", "m"), [(1, 2, 300), (3, 4, 10**4), (40, 7, 10**6), (2, 900, 10**7)]
)
def test_a_vote_follows_its_formula_in_exact_integers(h, votes, m):
    def count(n):
        return math.comb(sauer(n, h) + votes - 1, votes) * 2 * sauer(n - 1, votes)

    found = row(f"growth -d {h} --votes {votes} -m {m} --capacity")
    dimension = int(found["vc_dim"])
    assert count(dimension) >= 2**dimension
    assert count(dimension + 1) < 2 ** (dimension + 1)
    truth = count(m) if dimension > 1000 else min(count(m), sauer(m, dimension))
    assert_upper(Decimal(found["log_growth"]), log(mpf(truth)))
    assert found["base_vc_dim"] == str(h)


def test_a_vote_inherits_its_bases_assumptions_and_nothing_else():
    asked = "--votes 3 -m 1e4 --errors 10 --method all"
    methods = {r["method"] for c in ("cdf", "finite --size 99") for r in rows(f"vc {c} {asked}")}
    assert "moment" in methods
    assert not methods & {"dkw", "binomial"}
    assert "on the boundary" in rows(f"vc halfspaces --dim 2 --no-bias {asked}")[0]["assumes"]
    assert "exactly" in refusal("vc thresholds --votes 3 -e 0.01 --necessary")
    assert "--votes" in refusal("growth --entropy-2m 30 --votes 3 -m 100")
    swept = rows("vc -d 2,3 --votes 1,2 --capacity")
    assert [(r["base_vc_dim"], r["votes"]) for r in swept] == list(product("23", "12"))


def test_a_column_of_votes_is_never_passed_over_or_silently_counted_twice():
    for asked in ("rademacher stumps --dim 5", "covering -d 5"):
        assert "one member" in refusal(f"{asked} -m 1e5 --cases -", "votes,errors\n200,0\n")
    capacity, asked = run("vc -d 3 --votes 5").out, "vc --cases - -m 1e4 --strict"
    assert "twice" in refusal(asked, capacity)
    assert number(f"{asked} --ignore votes", capacity) == number("vc -d 109 -m 1e4")
