"""Refuses a row of a --cases file that says it is about another class, or about no mean."""

import re
from collections.abc import Callable, Collection, Iterator

from lrnbound.cli.request import Request
from lrnbound.data.cells import is_missing, key, label
from lrnbound.data.files.columns import find_columns
from lrnbound.data.files.table import CellRow, Table
from lrnbound.errors import InputError, Way, quoted
from lrnbound.theory.bounds.margin import LargeMargin
from lrnbound.theory.classes.base import HypothesisClass
from lrnbound.theory.metrics import METRICS
from lrnbound.theory.parameters import METRIC_SYNONYMS

_CLASS_COUNT = re.compile(r"classes|(n|nb|num|number_of)_?(class(es)?|labels?)")
_QUANTILE = re.compile(r"p\d\d[.\d]*|median|quantile.*|percentile.*")


def is_of_two_classes(
    request: Request, cls: type[HypothesisClass], supplied: Collection[str]
) -> bool:
    """Whether the command's bounds are for two classes, as no option or column says more."""
    given = {*request.given, *supplied}
    if "classes" in given or "layers" in supplied or request.values.get("layers", (1,))[-1] > 1:
        return False
    margins = ("margin", "norm") if cls is LargeMargin else ("margin",)
    return cls.most_labels == 2 or not given.isdisjoint(margins)


def checked_subjects(
    request: Request, table: Table, of_two_classes: bool, rows: Iterator[CellRow]
) -> Iterator[CellRow]:
    """The rows, if each is about what the command bounds."""
    ignored = find_columns(table, request.values.get("ignore"), "--ignore")
    others = {*map(key, request.command.classes)} - {key(request.values.get("cls", ""))}
    for column, name in enumerate(map(key, table.names or ())):
        if column in ignored:
            continue
        if name == "class":
            rows = _unless(lambda cell: key(cell) in others, _other_class, table, column, rows)
        elif of_two_classes and _CLASS_COUNT.fullmatch(name):
            rows = _unless(_is_above_two, _many_classes, table, column, rows)
        elif name == "metric":
            rows = _unless(_is_no_mean, _no_mean, table, column, rows)
        elif name == "quantile":
            rows = _unless(lambda cell: not is_missing(cell), _no_mean, table, column, rows)
    return rows


def _unless(
    is_wrong: Callable[[str], bool],
    doubt: Callable[[str, str], InputError],
    table: Table,
    column: int,
    rows: Iterator[CellRow],
) -> Iterator[CellRow]:
    for line, cells in rows:
        if is_wrong(cells[column]):
            raise doubt(cells[column], table.typed(column)).at(table.place(line, column))
        yield line, cells


def _is_no_mean(cell: str) -> bool:
    """Whether a word of the cell names a quantile or such a metric, as in `eval_f1`."""
    words = [METRIC_SYNONYMS.get(word, word) for word in re.split("[_/]", key(cell))]
    return any(word in (*METRICS, "balanced") or _QUANTILE.fullmatch(word) for word in words)


def _is_above_two(cell: str) -> bool:
    count = label(cell)
    return count.isdecimal() and count not in ("0", "1", "2")


def _many_classes(cell: str, column: str) -> InputError:
    return InputError(
        f"this bound is for two classes, and the row has {label(cell)}.",
        Way("the model tells so many apart", do=f"ask vc or growth, with `classes=@{column}`"),
        Way("the column means something else", add={"ignore": column}),
    )


def _other_class(cell: str, column: str) -> InputError:
    return InputError(
        f"{quoted(cell)} is not the class that the command names, which every row is about.",
        Way("the rows are about different classes", do="ask about each class apart"),
        Way("the column means something else", add={"ignore": column}),
    )


def _no_mean(cell: str, column: str) -> InputError:
    return InputError(
        f"{quoted(cell)} stands for no mean over all the examples, and a case is bounded as one.",
        Way(
            "you have each example's result",
            do="give those to hoeffding as `data`, with `metric` or `quantile`",
        ),
        Way("each row's value is a mean over its m examples", add={"ignore": column}),
    )
