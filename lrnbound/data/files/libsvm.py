"""LIBSVM text: `label index:value ...` on each line. It stays sparse."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from lrnbound.data.arrays import Labels, Matrix
from lrnbound.data.files import limits
from lrnbound.data.files.loading import kept_rows
from lrnbound.data.files.table import Loaded, Table, Wanted
from lrnbound.data.files.text.sheet import SEVERAL_LABELS
from lrnbound.data.files.text.sniff import Hints
from lrnbound.errors import InputError, Way, limit, quoted
from lrnbound.theory.parameters import MOST_DIMENSIONS

_VALUE = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_PAIR = rf"[0-9]{{1,10}}:{_VALUE}"
_BATCH = 200_000  # pairs held as text before they are turned into arrays
_BASES = (
    Way("they count from 0", add={"zero_based": None}),
    Way("they count from 1", add={"one_based": None}),
)


@cache
def _row_pattern() -> re.Pattern[str]:
    return re.compile(rf"(?:(?>{_PAIR})(?:\s+|\Z))*+")


def _declared_first_index(head: Sequence[str]) -> int | None:
    """The first index, if the comment that scikit-learn writes gives it."""
    said = re.search(r"^# Column indices are (zero|one)-based", "".join(head), re.MULTILINE)
    return int(said[1] == "one") if said else None


class Libsvm(Table):
    own_label = True

    def __init__(self, name: str, head: Sequence[str], lines: Iterable[str], hints: Hints) -> None:
        self._is_told = hints.first_index is not None
        declared = hints.first_index if self._is_told else _declared_first_index(head)
        self._queries: list[str] = []
        self._matrix, self._labels, self._lines, self.lowest_index = _read(
            name, lines, declared, self._queries
        )
        self.name, self.width = name, self._matrix.shape[1] + 1
        self.first_index = min(1, self.lowest_index) if declared is None else declared
        self._is_guessed = declared is None and self.lowest_index > 0
        if self.lowest_index == 0 and not self._is_told and self._is_kernel():
            raise InputError(
                f"{name} holds a precomputed kernel, whose feature 0 numbers the rows.",
                Way("it is a kernel", do="give the features themselves, and `kernel`"),
                Way("these are features", add={"zero_based": None}),
            )

    def _is_kernel(self) -> bool:
        m, width = self._matrix.shape
        serials = np.sort(self._matrix[:, [0]].toarray().ravel())
        return bool(width > m > 2 and (serials == np.arange(1, m + 1)).all())

    def check_base(self, option: str, by_position: bool = True) -> None:
        """Refuses an option whose meaning turns on where the indices start, if that is open."""
        if self._is_guessed:
            raise InputError(
                f"{self.name} has no index 0, so its features may count from 1, or from 0 as "
                f"scikit-learn writes them, and that changes {option}.",
                *_BASES,
            )
        if by_position and self.lowest_index > self.first_index == 0 and not self._is_told:
            raise InputError(
                f"{self.name} says that it starts at index 0, which it never has, so position 1 of "
                f"{option} is that empty feature.",
                *_BASES,
            )

    def late_columns(self) -> list[Labels]:
        """The query that each row belongs to, if the file says."""
        if not any(self._queries):
            return []
        return [Labels.of_words(self._queries).replace(name="qid", source="qid", typed="qid")]

    def is_numeric(self, column: int) -> bool:
        return column < self.width - 1

    def column_name(self, column: int) -> str:
        return f"feature {column + self.first_index}" if self.is_numeric(column) else "the label"

    def typed(self, column: int) -> str:
        return super().typed(column) if self.is_numeric(column) else "label"

    def load(self, wanted: Wanted) -> Loaded:
        matrix, labels, lines = self._matrix, self._labels, self._lines
        if not isinstance(kept := kept_rows(self, self._as_labels), slice):
            matrix, lines = matrix[kept], [lines[row] for row in kept]
            labels = Labels.of_words([labels.words[code] for code in labels.codes[kept]])
            self._queries = [self._queries[row] for row in kept]
        if len(wanted.numbers) < matrix.shape[1]:
            matrix = matrix[:, np.asarray(wanted.numbers)]
        return Loaded(matrix, [labels] * len(wanted.labels), lines)

    def _as_labels(self, column: int) -> Labels:
        if not self.is_numeric(column):
            return self._labels
        return Labels.of_numbers(self._matrix[:, [column]].toarray().ravel())


def _read(
    name: str, lines: Iterable[str], first_index: int | None, queries: list[str]
) -> tuple[Matrix, Labels, list[int], int]:
    """The features, the labels, each row's line, and the lowest index. Adds to `queries`."""
    from scipy.sparse import csr_array

    vocabulary: dict[str, int] = {}
    codes, line_numbers, ends = [], [], [0]
    pending: list[str] = []
    parts = []
    for number, line in enumerate(lines, 1):
        if max(ends[-1], number) > limits.MOST_NUMBERS:
            raise limits.too_large(name)
        words = line.partition("#")[0].split(None, 1)
        if not words or words[0].startswith("```"):
            continue
        pairs = words[1] if len(words) > 1 else ""
        query = ""
        if pairs.startswith("qid:"):
            query, *rest = pairs.split(None, 1)
            pairs = "".join(rest)
        queries.append(query)
        if "," in words[0] and SEVERAL_LABELS.fullmatch(words[0]):
            raise InputError(
                f"{name}, line {number} has several labels, {words[0][:60]}. Write a file for each "
                "label, with one label a row."
            )
        if ":" in words[0] or not _row_pattern().fullmatch(pairs):
            raise _malformed(name, number, words[0], pairs)
        codes.append(vocabulary.setdefault(words[0], len(vocabulary)))
        line_numbers.append(number)
        ends.append(ends[-1] + pairs.count(":"))
        pending += pairs.replace(":", " ").split()
        if len(pending) > _BATCH:
            parts.append(np.array(pending, dtype=float))
            pending = []
    flat = np.concatenate([*parts, np.array(pending, dtype=float)])
    indices, values = flat[::2].astype(np.int64), flat[1::2].copy()
    if not len(indices):
        raise InputError(f"{name} has labels but no index:value pairs.")
    lowest = int(indices.min())  # scikit-learn counts features from 0, LIBSVM from 1
    base = min(1, lowest) if first_index is None else first_index

    def refuse(entry: int, fault: str) -> InputError:
        line = line_numbers[int(np.searchsorted(ends, entry, side="right")) - 1]
        return InputError(f"{name}, line {line}, feature {indices[entry]}: {fault}.")

    if lowest < base:
        raise refuse(int(indices.argmin()), "indices were said to start at 1. Use --zero-based")
    if indices.max() > MOST_DIMENSIONS:
        raise refuse(int(indices.argmax()), f"the limit on dimensions is {limit(MOST_DIMENSIONS)}")
    if math.isinf(np.abs(values).max()):
        raise refuse(int(np.abs(values).argmax()), "the value is not finite")
    dim = int(indices.max()) + 1 - base
    matrix = csr_array((values, indices - base, ends), shape=(len(codes), dim))
    if not matrix.has_canonical_format:
        matrix.sort_indices()
        indices = matrix.indices.astype(np.int64) + base
        twice = np.setdiff1d(np.flatnonzero(np.diff(indices) == 0) + 1, ends)
        if len(twice):
            raise refuse(int(twice[0]), "it is given twice. Keep one value")
    return matrix, Labels(codes=np.array(codes), words=list(vocabulary)), line_numbers, lowest


def _malformed(name: str, line: int, label: str, pairs: str) -> InputError:
    if ":" in label:
        return InputError(
            f"{name}, line {line}, column 1: the label is missing before {quoted(label)}."
        )
    column, word = next(
        (i, word) for i, word in enumerate(pairs.split(), 2) if not re.fullmatch(_PAIR, word)
    )
    return InputError(
        f"{name}, line {line}, column {column}: {quoted(word)} is not index:value with a finite "
        "value, as in 3:0.5. Mend it."
    )
