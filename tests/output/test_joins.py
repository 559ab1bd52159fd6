"""`report` on solved sizes, on capacities, beside measurements, and on a release's own files."""

import csv
from decimal import Decimal
from pathlib import Path

import pytest

from lrnbound.output import chart
from tests.harness import number, refusal, rows, run

RELEASE = Path(__file__).with_name("release")  # as version 0.2.0 wrote them
FAMILIES = {
    "a": "hoeffding --size 1000",
    "b": "vc -d 10",
    "c": "growth intervals",
    "d": "rademacher l2-ball --norm 3",
    "e": "svm-margin --margin 0.2",
    "f": "covering linf-ball --dim 10",
}


def written(commands):
    for name, asked in commands.items():
        assert run(f"{asked} -o {name}.csv").status == 0
    return " ".join(f"{name}.csv" for name in commands)


@pytest.mark.parametrize("method", ["", "--method best"])
def test_six_families_at_three_targets_make_one_table(method, folder):
    targets = ("0.2", "0.1", "0.05")
    files = written({n: f"{q} -e {','.join(targets)} {method}" for n, q in FAMILIES.items()})
    sizes = [[str(number(f"{q} -e {t}")) for t in targets] for q in FAMILIES.values()]
    assert [[r[t] for t in targets] for r in rows(f"report {files} --pivot target")] == sizes
    text = run(f"report {files} --pivot target --format table").out
    body = text.split("─\n")[1].split("\n\n")[0].splitlines()
    assert [line.split() for line in body] == [
        [n, *x] for n, x in zip(FAMILIES, sizes, strict=True)
    ]
    assert "b: vc_dim = 10." in text
    assert "b, by moment, assumes: 0-1 loss; two classes." in text
    assert "different things" not in text


def test_one_target_for_all_adds_no_column_to_a_pivot(folder):
    files = written({"a": "vc -d 5,9 -e 0.1 --two-sided", "b": "rademacher -d 5,9 -e 0.1"})
    assert list(rows(f"report {files} --pivot source")[0]) == ["delta", "vc_dim", "a", "b"]


def test_growth_functions_stand_side_by_side(folder):
    classes = {"t": "thresholds", "i": "intervals", "h": "halfspaces --dim 2"}
    files = written({n: f"growth {c} -m 1..7 --capacity" for n, c in classes.items()})
    found = [[int(x) for x in r.values()] for r in rows(f"report {files} --pivot source")]
    assert found == [[m, m + 1, m * (m + 1) // 2 + 1, m * m - m + 2] for m in range(1, 8)]


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("vc -d 5 -m 900 --errors 9 --two-sided", "a risk (two-sided) in 'b'"),
        ("vc -d 5 -m 900 --excess", "an excess risk in 'b'"),
        ("hoeffding -m 900 --correct 800", "a score (one-sided) in 'b'"),
        ("compare -m 900 --better 9 --worse 2", "a gain (one-sided) in 'b'"),
        ("vc -d 5 -e 0.1 --necessary", "necessary in 'b'"),
        ("hoeffding --data y --truth y --pred p --metric fpr", "fpr (one-sided) in 'b'"),
    ],
)
def test_report_says_when_sources_bound_different_things(other, words, folder):
    (folder / "y").write_text("y,p\n" + "0,0\n1,1\n0,1\n" * 9)
    files = written({"a": "vc -d 5 -m 900 --errors 9", "b": other})
    assert words in run(f"report {files}").err
    assert words in " ".join(run(f"report {files} --format table").out.split())
    assert not run("report a.csv").err


def test_a_second_column_is_drawn_once_whichever_files_have_it(folder, monkeypatch):
    drawn, picture = [], chart.picture
    monkeypatch.setattr(chart, "picture", lambda c, canvas: drawn.append(c) or picture(c, canvas))
    (folder / "runs.csv").write_text("m,errors,seen\n100,1,0.04\n1000,20,0.03\n")
    files = written({"a": "vc -d 3 --cases runs.csv", "b": "vc -d 9 --cases runs.csv"})
    plain = written({"c": "vc -d 3 -m 100,1000 --errors 1"})
    for asked, labels in ((files, ["a", "b", "seen"]), (f"{plain} runs.csv", ["c", "seen"])):
        assert run(f"report {asked} --y bound,seen --plot p.svg").status == 0
        (lines,) = drawn[-1].panels.values()
        assert list(lines) == labels
        assert lines["seen"].points == [(100, Decimal("0.04")), (1000, Decimal("0.03"))]
    assert "--plot" in refusal(f"report {files} --y bound,seen")


@pytest.mark.parametrize("path", sorted(RELEASE.glob("*.csv")), ids=lambda path: path.name)
def test_a_csv_from_the_release_opens_whole(path):
    with path.open(encoding="utf-8") as file:
        saved = [{"source": path.stem, **line} for line in csv.DictReader(file)]
    assert rows(f"report '{path}' --method all") == saved


def test_the_unknown_of_a_csv_from_the_release_is_still_found():
    assert run(f"report '{RELEASE}/sizes.csv' -q").out == "5423\n26657\n"
    assert "its column target" in refusal(f"report '{RELEASE}/sizes.csv' --pivot target")


def test_sources_keep_their_rows_and_say_what_their_targets_limit(folder):
    files = written({"a": "vc -d 10 -e 10%,5%", "b": "vc -d 10 --error-rate 1% --risk 3%,2%"})
    result = run(f"report {files} --pivot target")
    assert [r["source"] for r in result.rows] == ["a", "b"]
    assert "epsilon in 'a'; bound in 'b'" in result.err
    assert not run(f"report b.csv {written({'c': 'vc -d 5 --errors 0 --risk 3%'})}").err


def test_an_earlier_runs_target_is_not_taken_for_this_ones():
    earlier = run("hoeffding --errors 0 --risk 1%,2% --method best").out
    bounds = rows("report -", run("vc -d 3 --cases -", earlier).out)[0]
    assert ("target" in bounds, bounds["case_target"]) == (False, "0.01")
    again = rows("vc -d 3 --cases - --risk 5%,10% --pivot target", earlier)[0]
    assert again["0.05"] == str(number("vc -d 3 --errors 0 --risk 5%"))


def test_by_makes_a_table_of_models_by_data_sets(folder):
    sets = {"a": "small,900,1000\nlarge,950,1000\n", "b": "large,450,500\nhuge,470,500\n"}
    lower = {}
    for name, lines in sets.items():
        written = run("hoeffding --cases -", f"model,correct,m\n{lines}")
        (folder / f"{name}.csv").write_text(written.out)
        lower |= {(line["model"], name): line["lower"] for line in written.rows}
    asked = "report a.csv b.csv --pivot source"
    assert rows(f"{asked} --by model") == [
        {"model": model, **{name: lower.get((model, name), "") for name in sets}}
        for model in ("small", "large", "huge")
    ]
    assert "a: m = 1000" in run(f"{asked} --by model --format table").out
    assert "2 rows of 'a'" in refusal(f"{asked} --by delta")
    assert "Did you mean model?" in refusal(f"{asked} --by modl")
    assert "cannot name source" in refusal(f"{asked} --by source")
    assert "needs --pivot" in refusal("report a.csv --by model")
