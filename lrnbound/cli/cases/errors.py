"""The observed error in a --cases file: it is carried over as what it is, or not at all."""

import re
from collections.abc import Iterator, Mapping

from lrnbound.cli.request import Request
from lrnbound.data.cells import is_missing, key, label, stem
from lrnbound.data.files.columns import find_columns
from lrnbound.data.files.table import CellRow, Table
from lrnbound.errors import InputError, Way, quoted
from lrnbound.theory.assumptions import read_assumes
from lrnbound.theory.bounds import svm_margin
from lrnbound.theory.bounds.hoeffding import Predictors
from lrnbound.theory.bounds.margin import LargeMargin
from lrnbound.theory.classes.base import HypothesisClass, RealClass
from lrnbound.theory.classes.binary import BinaryClass
from lrnbound.theory.parameters import OBSERVATIONS


def carries_over(cls: type[HypothesisClass], given: set[str], row: Mapping[str, str]) -> bool:
    """Whether the `error` in a row of lrnbound's own output is this question's --error-rate."""
    if cls is LargeMargin:  # the share of margins below the row's own margin
        methods = [method.name for method in svm_margin.METHODS]
        same_margin = "margin" in row or "norm" in row
        return row.get("method") in methods and same_margin and not given & {"margin", "norm"}
    takes_counts = issubclass(cls, BinaryClass | Predictors) and not given & {
        "margin",
        "range",
        "loss",
    }
    return takes_counts and read_assumes(row.get("assumes", "")).zero_one


def checked_errors(
    request: Request,
    table: Table,
    cls: type[HypothesisClass],
    columns: Mapping[str, int],
    rows: Iterator[CellRow],
) -> Iterator[CellRow]:
    """The rows, if each one's error is used as it was meant, or is not meant at all."""
    keys = [key(name) for name in table.names or ()]
    if (
        "range" in request.command.options
        and "range" not in {*request.given, *columns}
        and "assumes" in keys
    ):
        rows = (_check_range(table, row, keys.index("assumes")) for row in rows)
    if request.given & {*OBSERVATIONS, "capacity", "necessary"}:
        return rows
    if "kept" in request.command.options:  # it takes only a count, and refuses to go without one
        return rows
    ignored = find_columns(table, request.values.get("ignore"), "--ignore")
    found = [i for i, k in enumerate(keys) if stem(k) in ("error", "loss") and i not in ignored]
    if cls is LargeMargin and not found and not columns.keys() & {*OBSERVATIONS}:
        for i, name in enumerate(keys):
            if (
                re.search("err(or|$)|mistake|wrong|loss|accura|correct|score", name)
                and i not in ignored
            ):
                raise InputError(
                    f"the column {quoted(name)} is not used, so every example would be taken to "
                    "have the margin.",
                    Way(
                        "it tells how many examples are below the margin",
                        do=f"give it as `errors=@{name}` or `error_rate=@{name}`",
                    ),
                    Way("every example has the margin", add={"ignore": table.typed(i)}),
                )
    carried = columns.get("error_rate") in found
    if not found or (columns.keys() & {*OBSERVATIONS} and not carried):
        return rows

    def check(record: CellRow) -> CellRow:
        line, cells = record
        own = carries_over(cls, request.given, dict(zip(keys, cells, strict=True)))
        if carried and not own:
            raise InputError(
                f"{table.place(line, columns['error_rate'])}: this error is of another kind than "
                "the first row's. Ask about each kind apart."
            )
        if carried:
            return record
        for column in found:
            if not is_missing(cells[column]) and not (own and label(cells[column]) == "0"):
                _not_used(request, table, cls, line, column, cells[column])
        return record

    return map(check, rows)


def _not_used(
    request: Request, table: Table, cls: type[HypothesisClass], line: int, column: int, cell: str
) -> None:
    name, typed = (table.names or [])[column], table.typed(column)
    ignore = Way("it is not meant", add={"ignore": typed})
    if cls is not LargeMargin:
        kinds = {"loss": "the mean of a loss from 0 to 1", "error_rate": "a share of mistakes"}
        if "loss" not in request.command.options:
            del kinds["loss"]
        elif issubclass(cls, RealClass) and "margin" not in request.given:
            del kinds["error_rate"]
        ways = [Way(f"it is {what}", add={option: f"@{typed}"}) for option, what in kinds.items()]
        raise InputError(f"the column {quoted(name)} may be of any loss.", *ways, ignore)
    if label(cell) != "0":  # which is the default, so that the answer would be the same
        raise InputError(
            f"{table.row_place(line)}: svm-margin needs the share of examples whose margin is too "
            f"small, and the column {quoted(name)} may count only mistakes.",
            Way("it is that share", add={"error_rate": f"@{typed}"}),
            ignore,
        )


def _check_range(table: Table, row: CellRow, column: int) -> CellRow:
    """Refuses a row of lrnbound's own about another range than 0:1, which no column carries."""
    line, cells = row
    declared = read_assumes(cells[column]).range
    if declared and declared != "0:1":
        raise InputError(
            f"{table.row_place(line)} is about the range {quoted(declared)[1:-1]}, which does "
            "not carry over. Give --range."
        )
    return row
