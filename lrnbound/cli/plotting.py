"""`--plot`: keeps the rows that a picture needs as they stream by, and draws it at their end."""

import re
from collections.abc import Iterator

from lrnbound.ask.keywords import Given
from lrnbound.ask.rows import Answer, Answers
from lrnbound.cli.gates import gates_of
from lrnbound.cli.numbers import Sweep
from lrnbound.cli.request import Request
from lrnbound.errors import InputError, quoted
from lrnbound.output import chart
from lrnbound.output.files import AtomicFile
from lrnbound.output.plot import CROWDED, chart_of

_LEAST_INCHES, _MOST_INCHES = 2, 40
_MOST_POINTS = 2000  # on a line; of a longer sweep, evenly spaced ones and the first few are kept
_MOST_CASES = 100_000


def canvas_of(values: Given) -> chart.Canvas:
    size = None
    if (text := values.get("plot_size")) is not None:
        inches = r"\s*([0-9]+(?:\.[0-9]*)?)\s*"
        match = re.fullmatch(f"{inches}[xX×]{inches}", text)
        if not match or not all(_LEAST_INCHES <= float(n) <= _MOST_INCHES for n in match.groups()):
            raise InputError(
                f"--plot-size must be a width and a height in inches, each from {_LEAST_INCHES} "
                f"to {_MOST_INCHES}, as in 6x4; got {quoted(text)}."
            )
        size = float(match[1]), float(match[2])
    return chart.Canvas.for_file(values["plot"], values.get("title"), size)


def with_plot(answers: Answers, request: Request, file: AtomicFile) -> Answers:
    canvas, lengths = canvas_of(request.values), [s.length for s in request.sweeps.values()]
    gate = next((g for g in gates_of(request.values) if g.column != "epsilon"), None)
    if lengths and request.settings > max(lengths) * chart.MOST_LINES:
        raise InputError(CROWDED)
    if not (answers.source.swept or answers.source.line):  # few rows, so a refusal can come first
        answers = answers._replace(rows=list(answers.rows))
        file.write(chart.picture(chart_of(answers, list(answers.rows), gate=gate), canvas))
        return answers
    long = [c for c in answers.source.swept if request.sweeps[c.name].length > _MOST_POINTS]
    places = {column: _thinned(request.sweeps[column.name]) for column in long}

    def drawing() -> Iterator[Answer]:
        kept = []
        for row in answers.rows:
            if row.cells.get("selected") or all(c.get(row) in own for c, own in places.items()):
                kept.append(row)
            if answers.source.line and len(kept) > _MOST_CASES:
                raise InputError(f"--plot can draw {_MOST_CASES:,} rows of --cases at most.")
            yield row
        file.write(chart.picture(chart_of(answers, kept, gate=gate), canvas))

    return answers._replace(rows=drawing())


def _thinned(sweep: Sweep) -> set[object]:
    stride = 1 + sweep.length // _MOST_POINTS
    every = enumerate(sweep, 1)
    return {x for n, x in every if n % min(stride, 1 + n // 100) == 0} | {*sweep.extremes()}
