"""Rows such as Total or Mean at the end of a table, which are no examples."""

import re
from collections.abc import Sequence
from itertools import islice

from lrnbound.data.cells import label
from lrnbound.errors import Way

TAIL = slice(-7, None)  # the last rows that are looked at
SUMMARY_WAYS = (
    Way("it sums up the other rows", do="delete it"),
    Way("it is a row like the others", do="move it up"),
)
_OPENING = re.compile(r"(grand |sub)?totals?|sum|mean|average|avg|overall|all|(macro|weighted) avg")
_FOLLOWING = re.compile(r"std(ev| dev)?|sd|sem|variance|median|min|max|count")


def first_cell(cells: Sequence[str]) -> str:
    """The one that names the row: the first with anything in it, but for an index before it."""
    filled = list(islice(filter(str.strip, cells), 2)) or [""]
    return filled[-1] if filled[0].isdigit() else filled[0]


def is_summary(cell: str, opening: bool = False) -> bool:
    """Whether a row that starts so may be a summary. An `opening` one needs no other above it."""
    word = cell.strip().rstrip(":.").casefold()
    return bool(_OPENING.fullmatch(word) or (not opening and _FOLLOWING.fullmatch(word)))


def summary_rows(tail: Sequence[tuple[int, str]], sample: Sequence[Sequence[str]]) -> int:
    """How many of the last rows are summaries. `tail` has their lines and first cells.

    A word that starts other rows too, here or in the `sample` of first rows, is a label.
    """
    cells = [cell for _, cell in tail]
    start = len(cells)
    while start > 1 and is_summary(cells[start - 1]):
        start -= 1
    while start < len(cells) and not is_summary(cells[start], opening=True):
        start += 1
    if start == len(cells):
        return 0
    word, firsts = label(cells[start]), [label(first_cell(row)) for row in sample]
    # The sample of a short table holds the summary itself.
    ends_alike = firsts[start - len(cells) :] == list(map(label, cells[start:]))
    is_label = firsts.count(word) > ends_alike or list(map(label, cells)).count(word) > 1
    return 0 if is_label else len(cells) - start
