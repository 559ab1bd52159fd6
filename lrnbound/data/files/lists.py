"""Cells that hold a list of scores, of which only the place of the largest is kept."""

import math
import re
from collections.abc import Sequence

from lrnbound.data.arrays import Indices
from lrnbound.data.cells import is_missing
from lrnbound.data.files.table import Table
from lrnbound.errors import InputError, quoted

_DECIMAL_COMMA = re.compile(r"\d,\d")


def holds_lists(table: Table, column: int) -> bool:
    """Whether the first rows have lists there, as such or as text."""
    if table.names and table.has_nulls:  # a format with nested values, whose paths are columns
        name = table.names[column]
        if f"{name}.0" in table.names or f"{name}.0.0" in table.names:
            return True
    return any("".join(row[column : column + 1]).lstrip().startswith("[") for row in table.sample)


class Largest:
    """Finds the place of the largest score in each list of a column, and the first in a tie."""

    def __init__(self, table: Table, column: int) -> None:
        self._table, self._column = table, column
        self.length = 0  # of every list

    def places(self, cells: Sequence[str], lines: Indices) -> list[str]:
        """Each place as text, which is empty if the list or one of its scores is missing."""
        return list(map(self._place, cells, lines.tolist()))

    def _place(self, cell: str, line: int) -> str:
        text = cell.strip()
        try:
            scores = list(map(float, text.strip("[]").replace(",", " ").split()))
        except ValueError:
            scores = self._with_gaps(text, line)
        if text[:1] != "[" or text[-1] != "]" or not scores:
            if is_missing(text.strip("[]")):
                return ""
            raise self._no_list(text, line)
        if ", " in text and _DECIMAL_COMMA.search(text):
            raise self._no_list(text, line)
        self.length = self.length or len(scores)
        if len(scores) != self.length:
            raise InputError(
                f"{self._table.place(line, self._column)}: the list has {len(scores)} scores, and "
                f"the first has {self.length}. Give a score for each class in every row."
            )
        return "" if any(map(math.isnan, scores)) else str(scores.index(max(scores)))

    def _with_gaps(self, text: str, line: int) -> list[float]:
        items = text.strip("[]").replace(",", " ").split()
        try:
            return [math.nan if is_missing(x) or x == "None" else float(x) for x in items]
        except ValueError:
            if is_missing(text):
                return []
            raise self._no_list(text, line) from None

    def _no_list(self, text: str, line: int) -> InputError:
        return InputError(
            f"{self._table.place(line, self._column)}: {quoted(text)} is no list of numbers, such "
            "as [0.2, 0.8]. Mend the cell."
        )
