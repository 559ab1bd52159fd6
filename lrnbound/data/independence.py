"""Whether rows are one model's test examples, each once, by the columns that no option uses."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lrnbound.data import names
from lrnbound.data.arrays import Labels, Numbers, joint_codes
from lrnbound.data.cells import are_measurements, as_written, is_missing, is_word, label, tidy
from lrnbound.errors import InputError, Way, listed, quoted

_LEAST_VALUES = 20  # with fewer, independent draws come out even too often
_MOST = 0.9  # the share of values or of cells that makes a pattern
_RESAMPLE = re.compile(r"\s*(fold|repeat|bootstrap)[ _]?\d+(\.rep\d+)?\s*", re.IGNORECASE)
_TRAINING = ("train", "training")
_HELD_OUT = ("test", "eval", "validation", "valid", "val", "dev")
# What a Python caller does in place of each option.
_IN_PYTHON = {
    "cluster": "pass that as `cluster`",
    "by": "pass that as `by`",
    "where": "pass only those rows",
    "ignore": "pass arrays, which have no index and no name",
}


class Rows(NamedTuple):
    """The columns that bear on what a sample's rows are."""

    unused: Sequence[Labels]
    grouping: Sequence[Labels] = ()  # those of the next three that may raise a doubt too
    by: Sequence[Labels] = ()
    clusters: Sequence[Labels] = ()
    ids: Sequence[Labels] = ()  # which pair the rows of a comparison
    truth: Labels | Numbers | None = None
    pred: Sequence[Labels] = ()
    offers: Collection[str] = ()  # of cluster, by and baseline_where: those that would work
    whole: "Rows | None" = None  # before the rows without a result were left out

    @property
    def units(self) -> Sequence[Labels]:
        """Rows that agree in these columns are one example."""
        return self.clusters or self.ids

    def with_results(self, results: Labels | Numbers) -> "Rows":
        """Without the rows that have no result, and so are no examples."""
        if isinstance(results, Labels):
            rows = results.filled()
        else:
            rows = ~np.isnan(results.matrix).any(axis=1)
        if rows.all() or not rows.any():
            return self
        fields = ("unused", "grouping", "by", "clusters", "ids", "pred")
        parts = {name: [column.part(rows) for column in getattr(self, name)] for name in fields}
        truth = None if self.truth is None else _as_labels(self.truth).part(rows)
        return Rows(**parts, truth=truth, offers=self.offers, whole=self)

    def may_group_by(self, columns: Sequence[Labels]) -> bool:
        """Whether `by` would take them. The rows of a pair must lie in one group."""
        splits_pairs = self.ids and any(varies_within(column, self.ids) for column in columns)
        return "by" in self.offers and not splits_pairs


class _Doubt(NamedTuple):
    cause: str
    ways: Sequence[Way]
    waiver: Way  # for a user who knows better


def is_named_suspect(name: str) -> bool:
    """Whether a column is worth reading for its name, however deep it lies in a row."""
    tests = (names.is_id, names.is_predictor, names.is_epoch, names.is_task)
    return any(test(name) for test in tests)


def check_test_rows(rows: Rows, place: str, known_repeats: Collection[str] = ()) -> None:
    """Refuses rows of training, of several predictors, or of repeated examples.

    One message names every such column. The `known_repeats` have been judged elsewhere.
    """
    every = [*rows.unused, *rows.grouping]
    splits = [column for column in every if _has_training_rows(column)]
    models = [column for column in every if _names_predictors(column, rows)]
    others = [c for c in rows.unused if c not in models and c.name not in known_repeats]
    doubts = [*_of_training(splits, rows), *_of_models(models, rows), *_of_repeats(others, rows)]
    _raise(doubts, place)


def check_repeats(rows: Rows, place: str) -> None:
    """Refuses a training set whose examples repeat."""
    _raise(list(_of_repeats(rows.unused, rows)), place)


def _raise(doubts: Sequence[_Doubt], place: str) -> None:
    if doubts:
        ways = [*(way for doubt in doubts for way in doubt.ways), *(d.waiver for d in doubts)]
        raise InputError(f"in {place}, {'; and '.join(d.cause for d in doubts)}.", *ways)


def _of_training(columns: Sequence[Labels], rows: Rows) -> Iterator[_Doubt]:
    if not columns:
        return
    found = _splits(columns[0])
    training = next(found[word] for word in _TRAINING if word in found)
    held_out = [found[word] for word in _HELD_OUT if word in found]
    ways = [_keeping(f"the model never saw {quoted(w)}", columns[0], w, rows) for w in held_out]
    yield _Doubt(
        f"{_subject(columns)} {quoted(training)} beside {quoted(held_out[0])}, and training rows "
        "prove nothing about new ones",
        ways,
        _waiver("the model was trained on none of these rows", columns),
    )


def _of_models(columns: Sequence[Labels], rows: Rows) -> Iterator[_Doubt]:
    if not columns:
        return
    values = [as_written(word) for word in columns[0].used() if not is_missing(word)]
    ways = [_keeping(f"only {quoted(values[0])} matters", columns[0], values[0], rows)]
    if rows.may_group_by(columns):
        ways.insert(0, _naming("each value is to have its own bound", "by", columns))
    yield _Doubt(
        f"{_subject(columns)} values such as {listed(map(quoted, values[:2]))}, so the rows may "
        "pool several models, which proves nothing about any",
        ways,
        _waiver("one model made all these rows, and was trained on none", columns),
    )


def _of_repeats(unused: Sequence[Labels], rows: Rows) -> Iterator[_Doubt]:
    columns = [column for column in unused if _repeats_examples(column, rows)]
    if not columns:
        return
    ways = [way for column in columns for way in _merging(column, rows)]
    if not ways:
        ways = [Way("rows that share a value belong together", do="keep one row of each")]
    fault = "values that span several examples" if rows.units else "repeated values"
    yield _Doubt(
        f"{_subject(columns)} {fault}, so the examples may not be independent",
        ways,
        _waiver("they are independent all the same", columns),
    )


def _merging(ids: Labels, rows: Rows) -> Iterator[Way]:
    """The ways to make one example of the rows that share an id."""
    tasks = [c for c in rows.unused if c is not ids and names.is_task(c.name or "")]
    for task in tasks:
        # Clusters by such an id alone would mix different examples.
        if joint_codes([*rows.by, task, ids], len(ids.codes)).max() + 1 == len(ids.codes):
            if rows.may_group_by([task]):
                yield _naming(f"each {_called(task)} is to have its own bound", "by", [task])
            if "cluster" in rows.offers and not rows.units:
                yield _naming(
                    f"the ids start again in each {_called(task)}", "cluster", [task, ids]
                )
            return
    if "cluster" not in rows.offers:
        return
    way = _naming(f"rows that agree in {_called(ids)} belong together", "cluster", [ids])
    if not rows.units:
        yield way
    elif not varies_within(ids, rows.units):  # each example lies within one of its values
        yield way._replace(drop={"cluster": None}) if way.add and rows.clusters else way


def _subject(columns: Sequence[Labels]) -> str:
    return f"{listed(column.source for column in columns)} {'have' if columns[1:] else 'has'}"


def _called(column: Labels) -> str:
    is_named = column.typed is not None and column.typed.isidentifier()
    return str(column.typed) if is_named else column.source


def _naming(condition: str, option: str, columns: Sequence[Labels]) -> Way:
    """The way that gives these columns to an option."""
    if columns[0].typed is None:
        return Way(condition, do=_IN_PYTHON[option])
    return Way(condition, add={option: ",".join(str(column.typed) for column in columns)})


def _waiver(condition: str, columns: Sequence[Labels]) -> Way:
    return _naming(condition, "ignore", columns)


def _keeping(condition: str, column: Labels, value: str, rows: Rows) -> Way:
    """The way that keeps the rows with one value."""
    if column.typed is None:
        return Way(condition, do=_IN_PYTHON["where"])
    option = "baseline_where" if "baseline_where" in rows.offers else "where"
    if (earlier := column.filters.get(column.name or "")) and not earlier.barred:
        return Way(condition, do=f"let `{option}` name that value alone")  # as each = adds rows
    return Way(condition, add={option: f"{column.typed}={value}"})


def _splits(column: Labels) -> dict[str, str]:
    """The column's words for parts of a data set, each with its spelling, if they fill it."""
    counts = np.bincount(column.codes)
    common = np.argpartition(counts, -min(30, len(counts)))[-30:]
    found, cells = {}, 0
    for code in common[counts[common] > 0].tolist():
        if (word := label(column.words[code])) in (*_TRAINING, *_HELD_OUT):
            found[word] = as_written(column.words[code])
            cells += counts[code]
    return found if cells >= _MOST * len(column.codes) else {}


def _has_training_rows(column: Labels) -> bool:
    found = _splits(column).keys()
    return not found.isdisjoint(_TRAINING) and not found.isdisjoint(_HELD_OUT)


def _names_predictors(column: Labels, rows: Rows) -> bool:
    """Whether some group has rows of several models, by the column's name or by its cells."""
    name = column.name or ""
    # Epochs may be repeats of one model's run, if other columns name the examples.
    are_repeats = bool(rows.units) and all(unit.name != name for unit in rows.units)
    is_named = names.is_predictor(name) or (names.is_epoch(name) and not are_repeats)
    if not (is_named or _numbers_resamples(column)):
        return False
    # Case and spaces do not tell models apart, but 3.1 and 3.10, or a and A, may.
    spelled = [label(w) if is_word(w) and len(tidy(w)) > 2 else tidy(w) for w in column.words]
    known, column = column.filled(), Labels.of_words(spelled).part(column.codes)
    by = [group.part(known) for group in rows.by]
    return bool(known.any()) and varies_within(column.part(known), by)


def _numbers_resamples(column: Labels) -> bool:
    if not any(map(_RESAMPLE.fullmatch, column.words[:20])):
        return False
    matches = np.array([bool(_RESAMPLE.fullmatch(word)) for word in column.words])
    return bool(matches[column.codes].mean() >= _MOST)


def _repeats_examples(column: Labels, rows: Rows) -> bool:
    is_id = names.is_id(column.name or "") or _acts_as_id(column, rows.truth)
    if not is_id and (whole := rows.whole):  # a few missing results make even repeats uneven
        is_id = any(_acts_as_id(c, whole.truth) for c in whole.unused if c.words is column.words)
    if not is_id:
        return False
    return not _codes_classes(column, rows) and _ties_rows(column, rows.by, rows.units)


def _acts_as_id(column: Labels, truth: Labels | Numbers | None) -> bool:
    """Whether its many values each occur equally often, and always with the same truth.

    Independent draws almost never come out so even. A few values with many rows each are batches
    or groups, and not examples.
    """
    counts = np.bincount(column.codes)
    if len(counts) < _LEAST_VALUES or 2 * (counts == 1).sum() > np.count_nonzero(counts):
        return False
    if names.is_class(column.name or "") or are_measurements(column.words[:300]):
        return False
    known = column.filled()
    tally = np.bincount(np.bincount(column.codes[known]), minlength=2)[1:]  # of values, by count
    values, repeats = tally.sum(), tally.argmax() + 1
    if values < _LEAST_VALUES or not 2 <= repeats < values or tally.max() < _MOST * values:
        return False
    if truth is None:
        return True
    truth = _as_labels(truth)
    known &= truth.filled()
    meanings = Labels.of_words(list(map(label, truth.words)))
    meanings = meanings.part(truth.codes[known])
    return bool(known.any()) and not varies_within(meanings, [column.part(known)])


def _as_labels(column: Labels | Numbers) -> Labels:
    return column if isinstance(column, Labels) else Labels.of_numbers(column.matrix[:, 0])


def _codes_classes(ids: Labels, rows: Rows) -> bool:
    """Whether it is the truth or a prediction under another name."""
    columns = [c for c in (rows.truth, *rows.pred) if isinstance(c, Labels)]
    is_few = 2 * len(ids.words) < len(ids.codes)
    return is_few and any(
        not varies_within(ids, [other]) and not varies_within(other, [ids]) for other in columns
    )


def varies_within(column: Labels, groups: Sequence[Labels]) -> bool:
    """Whether some rows that agree in all of the `groups` differ in this column."""
    length = len(column.codes)
    return bool(joint_codes([*groups, column], length).max() > joint_codes(groups, length).max())


def _ties_rows(ids: Labels, by: Sequence[Labels], units: Sequence[Labels]) -> bool:
    """Whether some group has an id in several of its examples, and another id beside it.

    Rows that agree in the `units` are one example. An id that varies inside most such examples is
    crossed with them, as a run's is with the questions, and ties nothing.
    """
    length = len(ids.codes)
    if np.bincount(ids.codes).max() == 1 or not (known := ids.filled()).any():
        return False
    groups, values = joint_codes(by, length)[known], joint_codes([*by, ids], length)[known]
    if units:
        examples = joint_codes([*by, *units], length)[known]
        firsts = np.unique(examples * length + values, return_index=True)[1]
        if 2 * (np.bincount(examples[firsts]) > 1).sum() > (np.bincount(examples) > 1).sum():
            return False
        groups, values = groups[firsts], values[firsts]
    distinct = np.bincount(groups[np.unique(values, return_index=True)[1]])
    return bool(((distinct > 1) & (distinct < np.bincount(groups))).any())
