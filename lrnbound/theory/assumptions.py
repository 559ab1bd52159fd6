"""What a row assumes: its phrases, the text of the column `assumes`, and the reader of that text.

Released CSVs hold these words, so a phrase that `read_assumes` knows must not change.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from lrnbound.theory.evidence import Range

INDEPENDENT = "i.i.d. examples"
FIXED_FIRST = "the class and delta fixed before the data"
PREDICTORS = "predictors chosen before the data"
ZERO_ONE_LOSS = "0-1 loss"
TWO_CLASSES = "two classes"
EVERY_MARGIN = "every example has this margin"
_BETWEEN, _RANGE, _BY_DEFAULT, _METRIC = "; ", "range ", " by default", "the metric is "


class Phrase(NamedTuple):
    """An assumption with values in it. A summary of many rows joins those of one template."""

    template: str  # with {} for each value
    values: tuple[int | Fraction | str | Range, ...]  # text here is a number, as it is to be shown
    is_aside: bool = False  # it asks nothing of the user, so a summary may leave it out

    def __str__(self) -> str:
        return self.template.format(*self.values)


Assumption = str | Phrase


def range_of_loss(span: Range, by_default: bool = False) -> Phrase:
    return Phrase(_RANGE + "{}" + _BY_DEFAULT * by_default, (span,))


def about_metric(name: str) -> str:
    return _METRIC + name


def write_assumes(assumptions: Iterable[Assumption]) -> str:
    """The cell of the column `assumes`."""
    return _BETWEEN.join(map(str, assumptions))


class Assumed(NamedTuple):
    """What a cell of the column `assumes` says."""

    phrases: tuple[str, ...]
    zero_one: bool  # the error is a share of mistakes
    every_margin: bool  # no error was given, so every example was taken to have the margin
    range: str | None  # of the loss, as LOW:HIGH, if it was declared
    metric: str | None


def read_assumes(cell: str) -> Assumed:
    """The facts in a cell that `write_assumes` wrote, in this release or an earlier one."""
    phrases = tuple(cell.split(_BETWEEN)) if cell else ()

    def after(start: str) -> list[str]:
        return [phrase.removeprefix(start) for phrase in phrases if phrase.startswith(start)]

    return Assumed(
        phrases,
        zero_one=ZERO_ONE_LOSS in phrases,
        every_margin=EVERY_MARGIN in phrases,
        range=next((span for span in after(_RANGE) if " " not in span), None),
        metric=next(iter(after(_METRIC)), None),
    )
