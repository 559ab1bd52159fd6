"""Dense ARFF, as Weka reads it.

SciPy's reader drops a row's extra cells in silence, and fails on string attributes, on values
outside ASCII, on comments after a row, and on quotes if the first row has none.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

from lrnbound.data.files.table import CellRow, Table
from lrnbound.data.files.text.header import is_numeric_column
from lrnbound.data.files.text.records import NumberedLines
from lrnbound.data.files.text.sniff import ragged
from lrnbound.errors import InputError, quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_CODE = re.compile(rf"(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*+")  # what precedes a comment
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_TYPE = re.compile(r"numeric|real|integer|string|date", re.IGNORECASE)
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*((?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)\s*")
_BETWEEN_SPACES = re.compile(rf"{_QUOTED}|[^\s,]+")
_NEEDS_CARE = re.compile(r"""['"%\s?{]""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_SAMPLE_ROWS = 300


class Arff(Table):
    names: list[str]
    has_nulls = True

    def __init__(self, name: str, text: Iterator[str]) -> None:
        self.name, self.names = name, []
        self._nominal: dict[int, set[str]] = {}  # the values that a column may have
        self._textual: set[int] = set()  # of the type string or date
        stripped = enumerate(map(_without_comment, text), 1)
        lines = ((number, line) for number, line in stripped if line)
        self._read_header(lines)
        self.width = len(self.names)
        rows = ((number, self._cells(number, line)) for number, line in lines)
        first = list(islice(rows, _SAMPLE_ROWS))
        self.sample, self._rows = [cells for _, cells in first], chain(first, rows)

    def is_numeric(self, column: int) -> bool:
        return column not in self._textual and is_numeric_column(self.sample, column)

    def rows(self) -> Iterator[CellRow]:
        return self._rows

    def _read_header(self, lines: NumberedLines) -> None:
        for number, line in lines:
            if line.lower() == "@data" and self.names:
                return
            if not line.lower().startswith("@relation"):
                self._add_attribute(number, line)
        raise InputError(f"{self.name} is cut short: its ARFF header has no @data line.")

    def _add_attribute(self, number: int, line: str) -> None:
        match = _ATTRIBUTE.fullmatch(line)
        if match and (values := re.fullmatch(r"\{(.*)\}", match[2])):
            either = [*_BETWEEN_COMMAS.findall(values[1]), *_BETWEEN_SPACES.findall(values[1])]
            self._nominal[len(self.names)] = {"", *map(_value, either)}
        elif not match or not _TYPE.match(match[2]):
            raise InputError(
                f"{self.row_place(number)}: {quoted(line)} is no attribute of type numeric, "
                "string, date or {a,b}. Mend it, or save the rows as CSV."
            )
        elif match[2].lower().startswith(("string", "date")):
            self._textual.add(len(self.names))
        self.names.append(_value(match[1]))

    def _cells(self, number: int, line: str) -> list[str]:
        cells = self._split(number, line) if _NEEDS_CARE.search(line) else line.split(",")
        if len(cells) != self.width:
            raise ragged(self.name, number, len(cells), self.width)
        for i, values in self._nominal.items():
            if cells[i] not in values:
                raise InputError(
                    f"{self.place(number, i)}: {quoted(cells[i])} is not among the values that "
                    "its attribute declares. Mend the cell, or declare it."
                )
        return cells

    def _split(self, number: int, line: str) -> list[str]:
        if line.startswith("{"):
            raise InputError(
                f"{self.row_place(number)} is sparse ARFF, which is not read. Save it dense, or as "
                "LIBSVM text."
            )
        if re.search(r"[,\s]\{\s*[-+.\deE]+\s*\}$", line):
            raise InputError(
                f"{self.row_place(number)} ends in a weight, but a bound needs examples that "
                "count alike. Save the rows without weights."
            )
        cells = _BETWEEN_COMMAS.findall(line)
        if len(cells) != self.width and len(spaced := _BETWEEN_SPACES.findall(line)) == self.width:
            cells = spaced
        return list(map(_value, cells))


def _without_comment(line: str) -> str:
    code = _CODE.match(line) if "%" in line else None
    return (code[0] if code else line).strip()


def _value(token: str) -> str:
    """A value without its quotes and escapes. A bare ? is a missing one."""
    token = token.strip()
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])
    return "" if token == "?" else token
