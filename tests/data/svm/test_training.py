"""Training and certifying, against scikit-learn and against the formulas."""

import math
import tracemalloc

import numpy as np
import pytest
from scipy.optimize import minimize, minimize_scalar
from scipy.stats import norm
from sklearn.svm import SVC

from tests import oracle
from tests.data.svm.samples import capacity, data, sample
from tests.harness import number, refusal, row, rows, run

# What format 1 looks like. Every later release must go on reading it.
FORMAT_1 = """# lrnbound weights, format 1
# 2 weights and then the bias; the class is +1 where w.x + bias > 0
0.4
0.8
-2.2
"""


def kernel_margin(model, gram):
    dual = model.dual_coef_[0]
    return 1 / math.sqrt(dual @ gram[np.ix_(model.support_, model.support_)] @ dual)


@pytest.mark.parametrize(("m", "dim"), [(120, 1), (120, 4), (200, 30), (30, 200)])
@pytest.mark.parametrize("seed", range(3))
def test_the_hard_margin_agrees_with_scikit_learn(seed, m, dim):
    x, y = sample(seed, m, dim)
    model, found = SVC(kernel="linear", C=1e6, tol=1e-8).fit(x, y), capacity(x, y)
    assert float(found["geometric_margin"]) == pytest.approx(1 / np.linalg.norm(model.coef_), 1e-4)
    with_bias = np.linalg.norm([*model.coef_[0], *model.intercept_])
    assert float(found["margin"]) == pytest.approx(1 / with_bias, 1e-3)
    assert float(found["radius"]) == pytest.approx(math.sqrt((x**2).sum(axis=1).max() + 1))
    assert (int(found["support_vectors"]), found["separable"]) == (len(model.support_), "true")


@pytest.mark.parametrize(
    ("kernel", "gamma", "m"), [("rbf", 0.5, 80), ("rbf", 8, 700), ("poly", 0.2, 25)]
)
def test_kernel_margins_agree_with_scikit_learn(kernel, gamma, m):
    from sklearn.metrics import pairwise_kernels

    x, y = sample(0, m, gap=0)
    gram = pairwise_kernels(x, metric=kernel, gamma=gamma)
    model = SVC(kernel="precomputed", C=1e9, tol=1e-8).fit(gram, y)
    found = capacity(x, y, f"--kernel {kernel} --gamma {gamma}")
    assert float(found["geometric_margin"]) == pytest.approx(kernel_margin(model, gram), 2e-3)
    assert int(found["support_vectors"]) == len(model.support_)


@pytest.mark.parametrize("cost", [0.01, 1, 100])
def test_a_soft_margin_is_as_good_as_scikit_learns(cost, folder):
    x, y = sample(1, gap=0)
    found = capacity(x, y, f"-C {cost} --save-weights w")
    model = SVC(kernel="linear", C=cost, tol=1e-8).fit(x, y)

    def objective(*weights):
        *w, b = weights
        return np.dot(w, w) / 2 + cost * np.maximum(0, 1 - y * (x @ w + b)).sum()

    assert objective(*np.loadtxt("w")) <= objective(*model.coef_[0], *model.intercept_) * (1 + 1e-5)
    assert (found["separable"], found["margin"]) == ("false", "")


def test_the_tuned_soft_margin_is_no_worse_than_a_grid_of_costs():
    text, asked = data(*sample(2, 600, gap=0)), "svm-margin --data - --method best"
    grid = rows("svm-margin --data - --method pac-bayes --delta 0.025 -C 1e-3..100:x10", text)
    assert float(row(asked, text)["bound"]) <= min(float(r["bound"]) for r in grid) * 1.005


def test_the_smallest_ball():
    x, y = sample(3, 60, 3)
    inside = {"type": "ineq", "fun": lambda v: v[3] - ((x - v[:3]) ** 2).sum(axis=1)}
    least = minimize(lambda v: v[3], [2, 2, 2, 50], constraints=inside, tol=1e-12).fun
    assert 1 - 1e-9 <= float(capacity(x, y)["ball_radius"]) / math.sqrt(least) <= 1 + 1e-6


def test_bounds_for_given_weights_follow_their_formulas(folder):
    x, y = sample(4, 3000, 2, gap=0)
    x, w, m = x - 2, np.array([1.5, 0.1, 0.4]), 3000
    np.save("w.npy", w)
    found = {r["method"]: r for r in rows("svm-margin --data - --weights w.npy", data(x, y))}
    lifted = np.column_stack([x, np.ones(m)])
    margins, lengths = y * (lifted @ w) / np.linalg.norm(w), np.linalg.norm(lifted, axis=1)
    trained = min(
        np.clip(1 - 1.1**j * margins, 0, 1).mean()
        + 2 * 1.1**j * np.linalg.norm(lengths) / m
        + 3 * math.sqrt(math.log(20 * j * (j + 1)) / (2 * m))
        for j in range(1, 80)
    )

    def through_gibbs(delta, shift):
        def at(mu):
            budget = (mu**2 / 2 + math.log(2 * math.sqrt(m) / delta)) / m
            gibbs = norm.cdf(shift - mu * margins / lengths).mean()
            return float(oracle.kl_inverse(gibbs, budget, 50)) / norm.cdf(shift)

        return minimize_scalar(at, bounds=(2, 60), options={"xatol": 1e-3}).fun

    def shifted(delta):
        return min(through_gibbs(delta / 7, t / 2) for t in range(7))

    assert list(found) == ["trained-margin", "pac-bayes", "shifted", "moment", "combined"]
    assert float(found["combined"]["error"]) == pytest.approx((margins <= 0).mean())
    assert trained <= float(found["trained-margin"]["bound"]) <= trained * (1 + 1e-9)
    bounds = [
        float(found[name]["bound"]) for name in ("pac-bayes", "shifted", "moment", "combined")
    ]
    asked = f"vc halfspaces --dim 2 -m {m} --errors {(margins <= 0).sum()} --method moment --delta"
    whole, half = (float(number(f"{asked} {delta}")) for delta in (0.05, 0.025))
    expected = [through_gibbs(0.05, 0), shifted(0.05), whole, min(half, shifted(0.025))]
    assert bounds == pytest.approx(expected, 1e-6)


def test_given_weights_get_no_compression_bound_even_if_they_are_the_svm(folder):
    text = data(*sample(5))
    trained = rows("svm-margin --data - --save-weights w", text)
    given = rows("svm-margin --data - --weights w", text)
    assert [r["method"] for r in trained][3:] == ["moment", "compression", "combined", "stable"]
    assert [r["method"] for r in given][2:] == ["shifted", "moment", "combined"]
    assert [r["best"] for r in given] == ["false"] * 4 + ["true"]
    assert float(given[1]["bound"]) == pytest.approx(float(trained[1]["bound"]))
    assert float(given[-1]["bound"]) > float(trained[-2]["bound"])


def test_format_1_is_read_and_format_2_written(folder):
    points = "1,1,neg\n2,3,pos\n"
    (folder / "old").write_text(FORMAT_1)
    found = row("svm-margin --data - --capacity --weights old", points)
    assert float(found["geometric_margin"]) == pytest.approx(math.sqrt(5) / 2)
    assert row("svm-margin --data - --capacity --save-weights new", points)["vc_dim"] == "2"
    assert (folder / "new").read_text().startswith("# lrnbound weights, format 2\n")
    assert np.loadtxt("new") == pytest.approx([0.4, 0.8, -2.2])


def test_standardizing_sets_a_tenth_aside_and_weights_stay_in_raw_units(folder):
    x, y = sample(6, 1000, 3, gap=0)
    x = x * [1e-3, 1, 1e3] + 500
    asked, text = "svm-margin --data - --method best", data(x, y)
    assert "--standardize may help" in run(asked, text).err
    scaled = row(f"{asked} --standardize --save-weights w", text)
    assert scaled["m"] == "900"
    assert float(scaled["bound"]) < 0.7
    *w, b = np.loadtxt("w")
    assert (y * (x @ w + b) <= 0).mean() == pytest.approx(float(scaled["error"]), abs=0.02)
    asked = "svm-margin --data - --method pac-bayes --standardize"
    again = row(f"{asked} --weights w", text)
    assert float(again["bound"]) == pytest.approx(float(row(asked, text)["bound"]), 1e-6)


@pytest.mark.parametrize(
    "text",
    ["0,0,a\n1,1,a\n0,1,b\n1,0,b\n", "1,a\n1,b\n", "0,a\n0,b\n0,b\n", "1,a\n2,b\n2,a\n3,b\n"],
)
def test_samples_that_no_line_separates(text):
    assert row("svm-margin --data - --capacity", text)["separable"] == "false"
    assert row("svm-margin --data - --method best", text)["bound"] == "1"


def test_a_sparse_file_with_a_huge_index_stays_small():
    tracemalloc.start()
    found = row("svm-margin --data - --capacity", "+1 1:1 900000000:1\n-1 1:-1 900000000:-1\n")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3e8
    assert found["dim"] == "900000000"
    assert float(found["geometric_margin"]) == pytest.approx(math.sqrt(2))


@pytest.mark.parametrize(
    ("options", "text", "message"),
    [
        ("", "1,a\n2,b\n3,c\n", "--positive"),
        ("", "1,a\n2,a\n", "one class"),
        ("--positive d", "1,a\n2,b\n", "no row has the label 'd'"),
        ("--weights w", "1,2,3,a\n2,3,4,b\n", "3 features need 4"),
        ("--weights w --kernel rbf", "1,2,a\n2,3,b\n", "linear model"),
        ("--standardize", "1,a\n2,b\n", "needs 20"),
        ("--kernel rbf", "1,a\n2,b\n" * 25_001, "50,000"),
    ],
)
def test_refusals(options, text, message, folder):
    (folder / "w").write_text(FORMAT_1)
    assert message in refusal(f"svm-margin --data - {options}", text)


def test_named_weights_must_end_with_the_bias(folder):
    asked, points = "svm-margin --data - --capacity --weights w", "1,1,neg\n2,3,pos\n"
    (folder / "w").write_text("term,estimate\nx,0.4\ny,0.8\n(Intercept),-2.2\n")
    assert row(asked, points)["error"] == "0"
    (folder / "w").write_text("(Intercept),x,y\n-2.2,0.4,0.8\n")
    assert "bias last" in refusal(asked, points)
