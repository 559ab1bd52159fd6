"""One run of a bounding command: questions in, rows through the gates, text out."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from enum import IntEnum

from lrnbound import notices
from lrnbound.ask.keywords import Given
from lrnbound.ask.questions import Question
from lrnbound.ask.rows import SCREENFUL, Answer, Answers
from lrnbound.cli.asker import Asker, class_kind
from lrnbound.cli.commands import Command
from lrnbound.cli.console import Console, stdout_is_file
from lrnbound.cli.gates import Verdict
from lrnbound.cli.options import ANY_FILE, flag
from lrnbound.cli.outputs import open_outputs, write
from lrnbound.cli.request import Request, pivots_on_method, read_request
from lrnbound.errors import InputError, quoted
from lrnbound.output.files import AtomicFile
from lrnbound.output.formats import choose_columns, choose_format
from lrnbound.theory.parameters import DATA


class Status(IntEnum):
    DONE = 0
    TARGET_MISSED = 1


def run(command: Command, cls: str | None, typed: Given) -> Status:
    """Answers a command line, writes the rows, and says whether they met its gates."""
    request = read_request(command, cls, typed)
    values = request.values
    form = choose_format(values.get("format"), "quiet" in values, values.get("output"))
    console = Console("strict" in values)
    with notices.to(console), ExitStack() as stack:
        files = open_outputs(values, stack)
        fixed = _fixed_keywords(request, form, "save_weights" in files)
        first, answers, total = _ask(request, fixed, form, stack)
        if answers.choice.sharing:
            from lrnbound.ask.selection import select

            rows = select(list(_with_progress(answers.rows, total)), answers.choice.sharing)
            answers = answers._replace(rows=rows)
        if "save_weights" in files:
            answers = _saving_weights(answers, files["save_weights"])
        _check_answer(answers, values, form)
        verdict = Verdict(answers, values, console)
        answers = verdict.watch()
        if total != 1 and not answers.choice.sharing and ("output" in files or stdout_is_file()):
            answers = answers._replace(rows=_with_progress(answers.rows, total))
        if "plot" in files:
            from lrnbound.cli.plotting import with_plot

            answers = with_plot(answers, request, files["plot"])
        write(_arrange(answers, values, form), form, values, files.get("output"))
        if sys.stdout.isatty():
            for hint in first.hints(in_table=form == "table" and "output" not in files):
                notices.note(hint)
        if not verdict.passed():
            for file in files.values():
                console.note(f"{file.path} was not written, as the run failed.")
            return Status.TARGET_MISSED
        for file in files.values():
            file.commit()
    return Status.DONE


def _fixed_keywords(request: Request, form: str, saves_weights: bool) -> Given:
    """The keywords that no option gives as they are: a file's columns, and the default method."""
    values, read = request.values, request.command.read
    if "cases" in values and "data" in values:
        raise InputError("--cases and --data cannot be given together. With --data, use a sweep.")
    wants_one = (form == "value" or "cases" in values) and "capacity" not in values
    fixed = {"method": "best"} if wants_one and not pivots_on_method(values) else {}
    if read and "data" in values:
        _check_saving(request, saves_weights)
        return {**fixed, **read(values)}
    for name, option in request.command.options.items():
        is_for_cases = "cases" in values and name in ("cases", *ANY_FILE)
        has_own_advice = name == "quantile"  # which the library gives
        if name in values and option.group == DATA and not (is_for_cases or has_own_advice):
            source = "--data" if read else "--cases"
            raise InputError(f"{flag(name)} is about a data file, so it needs {source} FILE.")
    return fixed


def _ask(
    request: Request, fixed: Given, form: str, stack: ExitStack
) -> tuple[Question, Answers, int | None]:
    """The first question, the answers, and the number of questions if it is known."""
    with_capacity = form == "table" and request.settings <= SCREENFUL
    total = None
    if "cases" in request.values:
        from lrnbound.cli.cases.answering import answer_cases

        first, answers = answer_cases(request, fixed, with_capacity, stack)
    else:
        kind = class_kind(request, request.given)
        asker = Asker(request, kind, [*request.sweeps], fixed, with_capacity)
        first, answers, total = asker.swept(in_table=form == "table")
    return (
        first,
        answers.shown(brief=answers.display.brief and "method" not in request.values),
        total,
    )


def _check_saving(request: Request, has_file: bool) -> None:
    values = request.values
    if "save_weights" not in values:
        return
    if values.get("kernel", "linear") != "linear":
        raise InputError(
            "--save-weights is for a linear model, so it cannot go with --kernel "
            f"{values['kernel']}."
        )
    several = {"cost", "hold_out", "seed"} & request.sweeps.keys()
    if not has_file or (several and "select" not in values):
        raise InputError(
            "--save-weights writes one model to a file. Give a path, and one -C, --hold-out and "
            "--seed, or --select."
        )


def _saving_weights(answers: Answers, file: AtomicFile) -> Answers:
    """The same answers, which write the weights of the first row that was not passed over."""
    from lrnbound.data.files.weights import weights_text

    def saving() -> Iterator[Answer]:
        is_saved = False
        for row in answers.rows:
            if row.basis.weights and not (is_saved or row.passed_over):
                file.write(weights_text(row.basis.weights.numbers()))
                is_saved = True
            yield row

    return answers._replace(rows=saving())


def _check_answer(answers: Answers, values: Given, form: str) -> None:
    name, is_chosen = answers.answer.key, "columns" in values and "pivot" not in values
    if is_chosen:
        choose_columns(answers, values["columns"])
    elif "quiet" in values and name == "log_covering" and "scale" not in answers.asked.inputs:
        raise InputError("-q prints log_covering, which needs --scale, the radius of the cover.")
    column = answers.column(str(name))
    if column and column.name != name and (form != "value" or is_chosen):
        notices.note(
            f"the answer is in {column.name}, as the input has a column {quoted(str(name))} "
            "already."
        )


def _with_progress(rows: Iterable[Answer], total: int | None) -> Iterator[Answer]:
    with notices.task("Working out the rows", total) as advance:
        for row in rows:
            advance(row.first)
            yield row


def _arrange(answers: Answers, values: Given, form: str) -> Answers:
    if answers.choice.sharing and form == "value":
        answers = answers._replace(rows=(row for row in answers.rows if not row.passed_over))
    if "pivot" not in values:
        return choose_columns(answers, values.get("columns"))
    from lrnbound.output.pivot import pivot

    return pivot(answers, values["pivot"], form, values.get("columns"))
