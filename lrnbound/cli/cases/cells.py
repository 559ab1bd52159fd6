"""From a cell of a --cases file to an option's value."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from lrnbound.cli.options import OPTIONS, flag
from lrnbound.cli.request import read_text
from lrnbound.data.cells import is_missing, may_be_grouped
from lrnbound.data.files.table import Table
from lrnbound.errors import InputError, quoted
from lrnbound.theory.parameters import RULES, Parameter

_SWITCH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_MOST_REMEMBERED = 20_000  # cells of one column whose values are kept


def cell_reader(table: Table, option: Parameter, column: int) -> Callable[[int, list[str]], Any]:
    known: dict[str, Any] = {}
    rule = RULES.get(option.name)

    def parse(line: int, cell: str) -> Any:
        digits = cell.isascii() and cell.isdigit()
        if digits and rule and len(cell) < 16 and rule.allows(value := int(cell)):
            return value
        if is_missing(cell):
            raise InputError(
                f"{table.place(line, column)}: the cell is missing. Fill it in, or give "
                f"{flag(option.name)} on the command line."
            )
        # A leading quote is what keeps a spreadsheet from running a cell such as -1:3.
        text = table.number_text(cell, line, column).removeprefix("'")
        if rule and rule.whole and may_be_grouped(text):
            raise table.doubtful_point(cell, line, column)
        try:
            if option.placeholder:
                return read_text(option, text)
            if text.lower() not in _SWITCH:
                raise InputError(f"{flag(option.name)} must be true or false, got {quoted(cell)}.")
            return _SWITCH[text.lower()]
        except InputError as error:
            raise error.at(table.place(line, column)) from None

    def read(line: int, cells: list[str]) -> Any:
        cell = cells[column]
        if cell not in known:
            if len(known) > _MOST_REMEMBERED:
                known.clear()
            known[cell] = parse(line, cell)
        return known[cell]

    return read


def share_reader(table: Table, column: int, m_column: int) -> Callable[[int, list[str]], Any]:
    """A reader of lrnbound's own `error` column, which restores the share k/m.

    A printed error is rounded up, so that 1/3 of 3 examples would come back as 2 mistakes.
    """
    read_share = cell_reader(table, OPTIONS["error_rate"], column)
    read_m = cell_reader(table, OPTIONS["m"], m_column)

    def read(line: int, cells: list[str]) -> Any:
        share, m = read_share(line, cells), read_m(line, cells)
        exact = Fraction(share * m // 1, m)
        return exact if (share - exact) * 10**11 < share and share * m < 10**10 else share

    return read
