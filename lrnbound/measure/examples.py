"""From a test set's columns to each model's loss or score on each example."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from lrnbound import report
from lrnbound.arrays import Floats, Labels, Numbers
from lrnbound.cells import is_number, key, result_value
from lrnbound.errors import InputError, listed, marked, quoted
from lrnbound.evidence import UNIT, Range
from lrnbound.measure.cleaning import complete_rows, labels_in, numbers_in, spelled_alike
from lrnbound.measure.inputs import as_label_columns, as_labels, as_numbers
from lrnbound.measure.labels import Reading, are_positive, mistakes
from lrnbound.measure.matrices import dense
from lrnbound.measure.values import Values
from lrnbound.numerics.reals import Exact
from lrnbound.numerics.rounding import shown
from lrnbound.parameters import Array, Number, choice, exact, switch

_SUCCESS = re.compile(
    r"(is_)?(correct|pass|passed|success|resolved)|acc(_norm|uracy)?|exact_match|em|f1|score|reward"
)


class Scoring(NamedTuple):
    """How columns become losses or scores."""

    labels: Reading = Reading()
    metric: str | None = None
    clip: bool = False
    threshold: Exact | None = None
    fill_missing: Exact | None = None

    @staticmethod
    def of(
        labels: Reading,
        metric: str | None,
        clip: bool,
        threshold: Number | None,
        fill_missing: Number | None,
    ) -> "Scoring":
        return Scoring(
            labels,
            None if metric is None else choice("metric", metric),
            switch("clip", clip),
            exact("threshold", threshold),
            exact("fill_missing", fill_missing),
        )

    @property
    def is_numeric(self) -> bool:
        return self.metric in ("absolute", "squared")

    def assumptions(self, span: Range | None) -> list[str]:
        found = [f"{self.metric} error"] if self.is_numeric else []
        if self.clip:
            found.append(f"a loss above {shown((span or UNIT).high)} counts as that")
        if self.threshold is not None:
            found.append("predictions at or above the threshold are positive")
        if self.fill_missing is not None:
            found.append(f"a missing value counts as {shown(self.fill_missing)}")
        return found


class Columns(NamedTuple):
    """As the caller gave them."""

    truth: Array | None
    pred: Array | None
    losses: Array | None
    scores: Array | None

    def given(self) -> dict[str, Array]:
        return {name: data for name, data in self._asdict().items() if data is not None}


class Examples(NamedTuple):
    names: Sequence[str | None]  # of the models
    values: Sequence[Values]  # for each model
    are_mistakes: bool  # the values are 0 and 1 by their nature
    are_scores: bool  # higher is better
    beside: list[Labels]  # further columns, on the same rows


def examples_of(
    columns: Columns, scoring: Scoring, span: Range | None, beside: Sequence[Labels]
) -> Examples:
    """The columns `beside`, such as groups, must be complete too."""
    _check(columns, scoring, span)
    if columns.truth is None:
        return _from_values(columns, scoring, span or UNIT, beside)
    if scoring.is_numeric:
        return _from_distances(columns, scoring, span, beside)
    return _from_labels(columns, scoring, beside)


def _check(columns: Columns, scoring: Scoring, span: Range | None) -> None:
    given, labels = list(columns.given()), scoring.labels
    if given not in (["truth", "pred"], ["losses"], ["scores"]):
        raise InputError(
            f"give `truth` with `pred`, or `losses` or `scores` alone; got {marked(given)}."
        )
    has_truth, is_scores = columns.truth is not None, columns.scores is not None
    of_labels = has_truth and not scoring.is_numeric
    subject = f"`metric={scoring.metric}`" if has_truth and scoring.metric else marked(given)
    for name, is_set, fits in (
        ("metric", scoring.metric, has_truth),
        ("threshold", scoring.threshold is not None, of_labels),
        ("clip", scoring.clip, not (of_labels or is_scores)),
        ("fill_missing", scoring.fill_missing is not None, not has_truth),
        ("positive", labels.positive, has_truth or is_scores),
        ("negative", labels.negative, of_labels and scoring.threshold is None),
        ("exact_labels", labels.exact, has_truth or is_scores),
    ):
        if is_set and not fits:
            raise InputError(f"`{name}` means nothing for {subject}. Leave it out.")
    if of_labels and span not in (None, UNIT):
        raise InputError("`range` is for `metric=absolute` or squared; a mistake costs 1.")
    check_fill(scoring, span or UNIT)


def check_fill(scoring: Scoring, span: Range) -> None:
    fill = scoring.fill_missing
    if fill is not None and scoring.labels.drop_missing:
        raise InputError("`drop_missing` and `fill_missing` cannot be given together. Keep one.")
    if fill is not None and not span.low <= fill <= span.high:
        raise InputError(f"`fill_missing={shown(fill)}` lies outside the range {span}.")


def _from_values(
    columns: Columns, scoring: Scoring, span: Range, beside: Sequence[Labels]
) -> Examples:
    ((keyword, data),) = columns.given().items()
    are_scores = keyword == "scores"
    if scoring.labels.positive is None:
        numbers = as_numbers(
            data, keyword, partial(result_value, is_score=are_scores, ends_at_1=span.high == 1)
        )
    else:
        numbers = _ones(as_label_columns(data, keyword), scoring.labels)
    matrix = dense(numbers.matrix)
    for name in () if are_scores else numbers.names or ():
        if _SUCCESS.fullmatch(key(name).rpartition(".")[2]):
            report.warn(
                f"{quoted(name)} is read as a loss, where lower is better, but is named like a "
                "success. Use `scores` if higher is better, or else rename the column."
            )
    if scoring.fill_missing is not None:
        matrix = _filled(matrix, scoring.fill_missing, "values")
    numbers = numbers.replace(matrix=matrix)
    rows = complete_rows(
        [numbers, *beside], scoring.labels.drop_missing, may_fill=scoring.fill_missing is None
    )
    values = _within(
        numbers_in(numbers, rows), span, scoring.clip, "score" if are_scores else "loss"
    )
    return Examples(
        _names(numbers), values, False, are_scores, [labels_in(c, rows) for c in beside]
    )


def _from_labels(columns: Columns, scoring: Scoring, beside: Sequence[Labels]) -> Examples:
    reading, truth = scoring.labels, as_labels(columns.truth, "truth")
    if scoring.metric is None:
        _warn_if_continuous(truth)
    truth = spelled_alike(truth, reading.exact)
    if scoring.threshold is None:
        guesses = [spelled_alike(c, reading.exact) for c in as_label_columns(columns.pred, "pred")]
        rows = complete_rows([truth, *beside], reading.drop_missing, guesses)
        names: Sequence[str | None] = [guess.name for guess in guesses]
        wrong = mistakes(labels_in(truth, rows), [labels_in(g, rows) for g in guesses], reading)
    else:
        pred = as_numbers(columns.pred, "pred")
        rows = complete_rows([truth, *beside], reading.drop_missing, [pred])
        matrix, names = dense(pred.matrix)[slice(None) if rows is None else rows], _names(pred)
        positive = are_positive(labels_in(truth, rows), reading)
        if lacking := np.count_nonzero(np.isnan(matrix)):
            report.note(f"{lacking} of the predictions are missing; each is a mistake.")
        wrong = [np.isnan(x) | ((x >= float(scoring.threshold)) != positive) for x in matrix.T]
    values = [Values(flags.astype(float), 1) for flags in wrong]
    return Examples(names, values, True, False, [labels_in(c, rows) for c in beside])


def _from_distances(
    columns: Columns, scoring: Scoring, span: Range | None, beside: Sequence[Labels]
) -> Examples:
    reading, pred = scoring.labels, as_numbers(columns.pred, "pred")
    if reading.positive is None:
        truth = as_numbers(columns.truth, "truth")
    else:
        truth = _ones([as_labels(columns.truth, "truth")], reading)
    if truth.matrix.shape[1] != 1:
        raise InputError(f"`truth` must be one column, and it has {truth.matrix.shape[1]}.")
    rows = complete_rows([truth, *beside], reading.drop_missing, [pred])
    truth, pred = numbers_in(truth, rows), numbers_in(pred, rows)
    actual, guesses = dense(truth.matrix)[:, 0], dense(pred.matrix)
    are_probabilities = not any(((x < 0) | (x > 1)).any() for x in (actual, guesses))
    if span is None and not (scoring.metric == "squared" and are_probabilities):
        raise InputError(
            f"`metric={scoring.metric}` needs `range=0:HIGH`, the largest loss that can occur, as "
            "known before the data. With `clip`, a larger one counts as HIGH."
        )
    span, power, exact_truth = (
        span or UNIT,
        2 if scoring.metric == "squared" else 1,
        Values.of(actual),
    )
    losses = np.empty_like(guesses)
    for j, guess in enumerate(guesses.T):
        # From whole units if it can, so that 0.3 − 0.1 is 0.2.
        gaps, unit, _ = exact_truth.minus(Values.of(np.nan_to_num(guess)))
        losses[:, j] = np.where(
            np.isnan(guess), np.nan, np.abs(gaps) ** power / float(unit or 1) ** power
        )
    numbers = pred.replace(matrix=_filled(losses, span.high, "predictions' losses"))
    values = _within(numbers, span, scoring.clip, "loss")
    return Examples(_names(pred), values, False, False, [labels_in(c, rows) for c in beside])


def _names(numbers: Numbers) -> Sequence[str | None]:
    return numbers.names or [None] * numbers.matrix.shape[1]


def _ones(columns: Sequence[Labels], reading: Reading) -> Numbers:
    """1 for the labels that `positive` names, and 0 for the others."""
    assert reading.positive is not None
    columns = [spelled_alike(column, reading.exact) for column in columns]
    words = [word for column in columns for word in column.words]
    chosen = reading.named(list(dict.fromkeys(words)), reading.positive, "positive")
    coded = [
        np.array([w in chosen if w else np.nan for w in c.words], float)[c.codes] for c in columns
    ]
    names = [column.name for column in columns if column.name is not None]
    return Numbers(
        matrix=np.column_stack(coded),
        source=columns[0].source,
        place=lambda row, j: columns[j].place(row),
        names=names or None,
    )


def _filled(matrix: Floats, value: Exact, what: str) -> Floats:
    holes = np.isnan(matrix)
    if holes.any():
        report.note(f"{holes.sum()} of the {what} are missing; each counts as {shown(value)}.")
    return np.where(holes, float(value), matrix)


def _within(numbers: Numbers, span: Range, clip: bool, what: str) -> list[Values]:
    if clip:
        if above := np.count_nonzero(numbers.matrix > float(span.high)):
            report.note(f"{above} of the losses lie above {shown(span.high)}, and count as that.")
        numbers = numbers.replace(matrix=np.minimum(numbers.matrix, float(span.high)))
    check_range(numbers, span, what, may_clip=what == "loss")
    return [Values.of(column) for column in numbers.matrix.T]


def check_range(numbers: Numbers, span: Range, what: str = "loss", may_clip: bool = False) -> None:
    matrix = numbers.matrix
    if (outside := (matrix < float(span.low)) | (matrix > float(span.high))).any():
        row, column = np.argwhere(outside)[0]
        value = matrix[row, column]
        other = "; or add `clip`" if may_clip and value > float(span.high) else ""
        raise InputError(
            f"{numbers.place(row, column)}: the {what} {value:.12g} lies outside the range {span}. "
            f"Give `range=LOW:HIGH`, as known before the data{other}."
        )


def _warn_if_continuous(truth: Labels) -> None:
    words = truth.words[:1000]
    fractions = [w for w in words if is_number(w) and re.search(r"[.,]\d*[1-9]", w)]
    if len(fractions) > max(8, len(words) / 2):
        report.warn(
            f"the truth has many values, such as {listed(map(quoted, fractions[:2]))}, and only an "
            "equal prediction is right. For numbers use `metric=absolute` or squared; "
            "`metric=error` or accuracy confirms that they are labels."
        )
