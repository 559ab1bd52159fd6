"""What is measured may change with a swept option, though it is printed among the inputs."""

import shutil

import pytest

from tests.harness import ROOT, rows


@pytest.mark.parametrize(
    ("asked", "values"),
    [
        ("svm-margin --data points.csv --hold-out", ["0.5", "0.4", "0.1", "0.2"]),
        ("svm-margin --data points.csv --kernel poly -C 1 --gamma", ["0.5", "1", "2", "3"]),
        (
            "compare --data scores.csv --truth y --pred p --baseline q --threshold",
            ["0.3", "0.4", "0.5", "0.6"],
        ),
    ],
)
def test_a_sweep_on_data_has_the_rows_of_its_settings(folder, asked, values):
    shutil.copy(ROOT / "docs" / "examples" / "points.csv", folder)
    lines = (f"{i % 2},{i * 37 % 100 / 100},{i * 61 % 100 / 100}\n" for i in range(200))
    (folder / "scores.csv").write_text("y,p,q\n" + "".join(lines))
    alone = [line for value in values for line in rows(f"{asked} {value}")]
    assert rows(f"{asked} {','.join(values)}") == alone
