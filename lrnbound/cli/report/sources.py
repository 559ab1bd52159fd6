"""Reads a table that lrnbound wrote, however it has been saved since."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from lrnbound.ask.keywords import Given
from lrnbound.cli.data import hints
from lrnbound.data.cells import PREFIX, key, stem
from lrnbound.data.files.columns import find_columns
from lrnbound.data.files.formats import open_table
from lrnbound.data.files.source import no_rows
from lrnbound.data.files.table import Table
from lrnbound.errors import InputError
from lrnbound.numerics.rounding import DOWN, UP
from lrnbound.output.formats import undo_defusing
from lrnbound.theory.assumptions import read_assumes
from lrnbound.theory.parameters import RULES

Cells = dict[str, str]
# Any other column may have been given or solved for, and so keeps all of its digits.
DIRECTIONS = {
    **dict.fromkeys(("epsilon", "bound", "upper", "growth", "log_growth", "log_size"), UP),
    **dict.fromkeys(("log_sauer", "log_sauer_exp", "rademacher", "expected_gap"), UP),
    **dict.fromkeys(("covering", "log_covering", "error"), UP),
    **dict.fromkeys(("lower", "covering_lower", "geometric_margin", "score", "gain"), DOWN),
}
FLAGS = ("vacuous", "best", "selected", "exact", "separable", "passed")
_NUMBERS = {*RULES, *DIRECTIONS, "target"}
_RESULTS = {"bound", "lower", "upper", "selected", "solved", "claim", "passed"}
_OWN = {*_NUMBERS, *FLAGS, "method", "assumes", "solved", "claim"}
UNKNOWNS = [name for name in RULES if name not in DIRECTIONS]
_HEADLINES = ("growth", "log_covering", "rademacher", "log_size")
_GIVEN = ("m", "dim", "counted_as", "base_vc_dim")  # inputs that stand among a capacity's results


def read_own(path: str, values: Given) -> list[Cells]:
    said = hints(values)._replace(wanted=_OWN, header=True, one_row=True, streamed=True)
    with open_table(path, said) as table:
        ignored = find_columns(table, values.get("ignore"), "--ignore")
        records = list(table.rows())
        table.finish()
    if not records:
        raise no_rows(table.name)
    names = enumerate(_names(table.names or ()))
    columns = {name: i for i, name in names if i not in ignored}
    return [
        {name: _text(table, cells[i], line, i, name) for name, i in columns.items()}
        for line, cells in records
    ]


def is_necessary(row: Mapping[str, str]) -> bool:
    return row.get("method", "").startswith("necessary-")


def solved_for(rows: list[Cells]) -> str | None:
    """The name of the column that was solved for, if any.

    A file of version 0.2.0 does not name it. But an input has one value in a setting, which has one
    best row, so a column with more values was solved for.
    """
    if any(map(is_necessary, rows)):
        return "m"
    if rows[0].get("solved") in rows[0]:
        return rows[0]["solved"]
    settings = sum(row.get("best", "").casefold() == "true" for row in rows)
    names = (name for name in rows[0] if name in UNKNOWNS and settings)
    return next((n for n in names if len({row[n] for row in rows} - {""}) > settings), None)


def capacities(row: Cells) -> list[str]:
    """The columns of a row from --capacity that are results, the headline first."""
    names = [] if "method" in row and "best" in row else list(row)
    starts = [i for i, name in enumerate(names) if name in _HEADLINES]
    if "vc_dim" in names and names[names.index("vc_dim") + 1 :][:1] in (["exact"], ["margin"]):
        starts.append(names.index("vc_dim"))
    return [name for name in names[min(starts, default=len(names)) :] if name not in _GIVEN]


def target_column(row: Cells) -> str | None:
    """The column that a solved row's target limits: the one that comes nearest to it. None if the
    row does not show which, as where the bound is epsilon."""
    limit = "bound" if "bound" in row else "lower"
    try:
        target, gap, reached = (float(row.get(name, "")) for name in ("target", "epsilon", limit))
    except ValueError:
        return "epsilon" if row.get("target") and row.get("epsilon") else None
    return (
        None
        if gap == reached
        else limit
        if abs(target - reached) < abs(target - gap)
        else "epsilon"
    )


def subject(row: Cells) -> str:
    """What a row bounds, in words."""
    if is_necessary(row):
        return "a sample size that is necessary"
    metric = read_assumes(row.get("assumes", "")).metric
    kind = "a gain" if "gain" in row else "a score" if "score" in row else "a risk"
    kind = "a quantile" if row.get("method") == "wilks" else metric or kind
    has_both = {"bound", "lower"} <= row.keys() or "upper" in row
    claim = row.get("claim") or ("two-sided" if has_both else "one-sided")
    return "an excess risk" if claim == "excess" else f"{kind} ({claim})"


def _names(header: Sequence[str]) -> list[str]:
    """The name by which each column of the file is known.

    Results get their own names. A column that --cases carried along with such a name gets `case_`,
    as it may hold an earlier run's result.
    """
    words = [stem(key(text)) for text in header]
    start = _start_of_results(words)
    names: list[str] = []
    for i, (text, word) in enumerate(zip(header, words, strict=True)):
        is_taken = word in words[i + 1 :] and (word in _OWN or PREFIX + word in map(key, header))
        is_result = word in _RESULTS or (word == "target" and words[i - 1] == "solved")
        if is_taken or word == "source" or (i < start and is_result):
            name = f"case_{word}"
        else:
            name = word if word in _OWN or word != key(text) else undo_defusing(text).strip()
        while name in names:
            name += "_2"
        names.append(name)
    return names


def _start_of_results(words: list[str]) -> int:
    """The position at which a bound's results start.

    Bounds end in a fixed run of columns, from epsilon on. It is 0 for a file with other columns, or
    in another order.
    """
    if "epsilon" not in words:
        return 0
    start = len(words) - 1 - words[::-1].index("epsilon")
    tail = {*words[start:]}
    return start if tail >= {"vacuous", "best"} and tail & {"bound", "lower"} else 0


def _text(table: Table, cell: str, line: int, column: int, name: str) -> str:
    if name in _NUMBERS:  # pandas writes 1000.0 in a column that has gaps
        return undo_defusing(table.number_text(cell, line, column)).removesuffix(".0")
    if table.is_numeric(column):
        with suppress(InputError):  # a user's own column may stay text
            return undo_defusing(table.number_text(cell, line, column))
    return cell.strip() if name in _OWN else undo_defusing(cell)
