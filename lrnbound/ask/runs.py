"""Answers one question for many samples, as long sweeps and files of cases need.

That takes a tenth of the time that a question for each row would.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from lrnbound.ask.bounds import Bounds
from lrnbound.ask.questions import Setting
from lrnbound.ask.rows import Answer
from lrnbound.errors import InputError
from lrnbound.theory.evidence import Count, Evidence, Observed
from lrnbound.theory.method import Distances, Method
from lrnbound.theory.statement import Form

BATCH = 2048  # samples from which importing SciPy pays for itself
Batched = Mapping[Method[Any], Iterator[Distances | None]]


class Run(NamedTuple):
    """One question, and the samples to answer it for."""

    question: Bounds[Any]
    samples: Sequence[Evidence]
    settings: Sequence[Setting]


def resampled(
    question: Bounds[Any],
    sizes: Sequence[int],
    counts: Sequence[int] | None,
    settings: Sequence[Setting],
) -> Run:
    """The same question at other values of m, and perhaps of `errors`, each of them checked."""
    seen = question.seen
    if question.goal or not (counts is None or isinstance(seen, Count)):
        raise InputError("this question is about one sample only.")
    if counts is None:
        samples = list(map(seen.with_m, sizes))
    else:
        samples = [Count(m, k, seen.range) for m, k in zip(sizes, counts, strict=True)]
    question.check_samples(samples)
    return Run(question, samples, settings)


def answer_runs(runs: Sequence[Run], with_capacity: bool) -> Iterator[Answer]:
    """The rows of the runs. In long ones, a method that can works out all its gaps at once."""
    first = runs[0].question
    shape = (first.methods, first.statement.form)
    alike = all((run.question.methods, run.question.statement.form) == shape for run in runs)
    count = sum(len(run.samples) for run in runs)
    is_long = alike and count >= BATCH and not first.statement.is_excess
    batched = {m: _at_once(m, runs) for m in first.methods if is_long and m.aids.batch}
    return chain.from_iterable(_rows(run, batched, is_long, with_capacity) for run in runs)


def _rows(run: Run, batched: Batched, is_long: bool, with_capacity: bool) -> Iterator[Answer]:
    question = run.question
    if len(question.methods) == 1 and not (question.doubtful or with_capacity):
        return _rows_without_rivals(run, batched, is_long)
    known = ({method: next(stream) for method, stream in batched.items()} for _ in run.samples)
    each = zip(run.samples, run.settings, known, strict=True)
    return chain.from_iterable(
        question.rows_for(seen, setting, with_capacity, own, is_long) for seen, setting, own in each
    )


def _rows_without_rivals(run: Run, batched: Batched, is_long: bool) -> Iterator[Answer]:
    """The rows of a question's only method, for which nothing need be ranked."""
    (problem, _, statement), (method,) = run.question.situation, run.question.methods
    writer, stream = run.question.writer(method, run.question.situation), batched.get(method)
    for seen, setting in zip(run.samples, run.settings, strict=True):
        distances = (stream and next(stream)) or method.distances(problem, seen, statement)
        yield writer.stated(seen, distances, setting, is_long)


def _at_once(method: Method[Any], runs: Sequence[Run]) -> Iterator[Distances | None]:
    """The distances for each sample of each run, or None where the method must be asked singly."""
    batch = method.aids.batch
    assert batch is not None
    samples = [seen for run in runs for seen in run.samples]
    chances = [
        c for run in runs for c in [method.chance(run.question.statement)] * len(run.samples)
    ]
    above = below = batch(samples, chances)
    if runs[0].question.statement.form is Form.TWO_SIDED:
        below = batch([s.mirrored() if isinstance(s, Observed) else s for s in samples], chances)
    return (None if a is None or b is None else (a, b) for a, b in zip(above, below, strict=True))
