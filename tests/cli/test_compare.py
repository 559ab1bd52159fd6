"""Pairing two models' results, the verdict, the gates, and what is refused."""

import pytest

from tests.harness import refusal, row, rows, run

NEW = [1] * 9 + [0] * 2 + [1] * 20 + [0] * 9
OLD = [0] * 9 + [1] * 2 + [1] * 20 + [0] * 9
COUNTS = "compare -m 40 --better 9 --worse 2 --method best"
RUNS = "compare --data new.csv --baseline-data old.csv --score-column s --method best"
WIDE = "compare --data wide.csv --ignore c --method best"


def write(path, header, lines):
    path.write_text("\n".join([header, *(",".join(map(str, line)) for line in lines)]) + "\n")


@pytest.fixture(autouse=True)
def _results(folder):
    write(folder / "new.csv", "id,s", enumerate(NEW))
    write(folder / "old.csv", "id,s", list(enumerate(OLD))[::-1])
    write(folder / "short.csv", "id,s", list(enumerate(OLD))[1:])
    write(folder / "twice.csv", "id,s", [*enumerate(OLD), *enumerate(OLD)])
    both = [("new", *x) for x in enumerate(NEW)] + [("old", *x) for x in enumerate(OLD)][::-1]
    write(folder / "long.csv", "model,id,s", both)
    wide = [(1, a, b, i % 2, i // 2) for i, (a, b) in enumerate(zip(NEW, OLD, strict=True))]
    write(folder / "wide.csv", "y,new,old,g,c", wide)


@pytest.mark.parametrize(
    "command",
    [
        f"{RUNS} --id id",
        f"{RUNS.replace('old.csv', 'twice.csv')} --id id",
        f"{WIDE} --truth y --pred new --baseline old --exact-labels",
        f"{WIDE} --score-column new --baseline old",
        f"{WIDE} --loss-column old --baseline new",
        "compare --data long.csv --where model=new --baseline-where model=old --id id "
        "--score-column s --method best",
    ],
)
def test_every_layout_gives_the_result_of_its_counts(command):
    found, counted = row(command), row(COUNTS)
    for column in ("m", "better", "worse", "gain", "lower"):
        assert found[column] == counted[column]


def test_a_filled_gap_counts_as_that_score():
    found = row(f"{RUNS.replace('old.csv', 'short.csv')} --id id --fill-missing 1")
    assert (found["m"], found["better"], found["worse"]) == ("40", "8", "2")


def test_groups_and_candidates_divide_delta_and_clusters_count_once():
    groups = rows(f"{WIDE} --score-column new --baseline old --by g")
    alone = row("compare -m 20 --better 5 --worse 1 --delta 0.025 --method best")
    assert (len(groups), groups[0]["lower"]) == (2, alone["lower"])
    first, _ = rows(f"{WIDE} --score-column new,y --baseline old")
    assert first["lower"] == row(f"{COUNTS} --delta 0.025")["lower"]
    assert row(f"{WIDE} --score-column new --baseline old --cluster c")["m"] == "20"


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        ("--better 29 --worse 5", "better"),
        ("--better 12 --worse 8 --fail-below -1%", "no worse than"),
        ("--better 5 --worse 29 --two-sided", "worse"),
        ("--better 5 --worse 29", "undecided"),
    ],
)
def test_the_verdict(counts, verdict):
    found = row(f"compare -m 600 {counts} --method best --columns verdict")
    assert found["verdict"].startswith(verdict)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--better 16 --worse 2 --fail-below 0", 0),
        ("--better 12 --worse 8 --fail-below 0", 1),
        ("--better 0 --worse 0 --fail-below 0", 1),
        ("--better 12 --worse 8 --fail-below -1%", 0),
    ],
)
def test_gates(options, status):
    assert run(f"compare -m 899 {options}").status == status


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (RUNS, "--id"),
        (f"{RUNS.replace('old.csv', 'short.csv')} --id id", "--fill-missing"),
        (f"{RUNS.replace('old.csv', 'twice.csv')} --id id --anytime", "--anytime"),
        (f"{WIDE} --score-column new --baseline old --cluster c --anytime", "--cluster"),
        (f"{WIDE} --score-column new --baseline old --by g --anytime", "--size"),
        (f"{WIDE} --score-column new", "--baseline"),
        ("compare -m 10 --better 9 --worse 2", "--better"),
        ("compare --better 9 --worse 2 --at-least 0", "--better-rate"),
        ("compare --better-rate 70% --worse-rate 40% --at-least 0", "--worse-rate"),
        ("compare -m 50 --better 9 --worse 2 --anytime --method gaffke", "--anytime"),
        ("hoeffding -m 50 --errors 2 --anytime --excess", "--excess"),
        ("hoeffding --loss 0.1 --risk 0.2 --power 90%", "a mean"),
        ("hoeffding --score 0.9 --at-least 0.8 --power 90%", "a mean"),
        ("hoeffding --errors 3 --risk 0.2 --power 90%", "--error-rate"),
        ("hoeffding --error-rate 1% --risk 2% --power 90", "90%"),
    ],
)
def test_refusals_name_their_cause(command, cause):
    assert cause in refusal(command)
