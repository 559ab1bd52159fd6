"""The columns that a question about bounds has, and what a reader must know before its rows."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from lrnbound.ask.questions import ASSUMES, FLAGS, FORMULA, METHOD
from lrnbound.ask.rows import BOOLEAN, WORDS, Answers, Asked, Choice, Column, Limit
from lrnbound.numerics.reals import Exact
from lrnbound.numerics.rounding import DOWN, UP
from lrnbound.theory.evidence import ANY_NUMBER, Count, Paired
from lrnbound.theory.parameters import OBSERVATIONS
from lrnbound.theory.statement import STATISTIC, Form

if TYPE_CHECKING:
    from lrnbound.ask.bounds import Bounds


def laid_out(question: "Bounds[Any]", varying: Collection[str]) -> Answers:
    """The question's rows, with columns that also serve others that differ in the `varying`."""
    goal, claim, columns = question.goal, question.claim, _columns(question, varying)
    name = question.unknown or (claim.quantity.limits[0] if claim.has_bound else "epsilon")
    extras = [FORMULA]
    if isinstance(question.seen, Paired):
        extras.append(Column.of("verdict", WORDS))
    if goal:
        extras.append(Column.of("target", is_input=True, constant=goal.target.name not in varying))
        columns += [Column.of("solved", WORDS, constant=True), extras[-1]]
    if claim.form is not Form.ONE_SIDED or {"two_sided", "excess"} & {*varying}:
        columns.append(Column.of("claim", WORDS))
    asked = Asked(
        title=question.problem.title,
        claim=claim,
        inputs=question.inputs,
        positive=question.origin.positive,
        fixed_count=_fixed_count(question, varying),
        target=Limit(goal.target.name, goal.target.column, goal.target.typed) if goal else None,
        may_lack=bool(goal) or any(method.lacks for method in question.methods),
        vacuous_from=_vacuous_from(question, name),
    )
    choice = Choice(question.has_rivals, question.best_only, question.statement.settings)
    answer = next(column for column in columns if column.name == name)
    return Answers(question.rows(), tuple(columns), answer, tuple(extras), asked, choice)


def _columns(question: "Bounds[Any]", varying: Collection[str]) -> list[Column]:
    """The method, the inputs, the results, the flags and the assumptions, in that order."""
    goal, seen, quantity, methods = (
        question.goal,
        question.seen,
        question.quantity,
        question.methods,
    )
    # With one method, and nothing but the sample varying, the words are the same in every row.
    steady = len(methods) == 1 and not methods[0].details and {*varying} <= {"m", "errors"}
    names = (*question.origin.names, "m", *question.inputs)
    inputs = {name: question.input_column(name, varying) for name in names}
    if goal:
        inputs[goal.unknown] = Column.of(goal.unknown, direction=goal.direction)
    columns = [METHOD._replace(constant=steady), *inputs.values()]
    if isinstance(seen, Paired):
        columns += [Column.of(n, is_input=question.unknown != "m") for n in ("better", "worse")]
    near, far = quantity.limits
    side, empty = DOWN if quantity.higher_is_better else UP, not seen.observed
    columns += [
        Column.of(quantity.estimate, direction=side, observed=True, constant=empty),
        Column.of("epsilon"),
        Column.of(near, direction=side, constant=empty),
    ]
    if question.statement.form is Form.TWO_SIDED or "two_sided" in varying:
        columns.append(Column.of(far, direction=-side))
    if question.statement.settings is not None:
        columns.append(Column.of("selected", BOOLEAN))
    return [*columns, *FLAGS, ASSUMES._replace(constant=steady)]


def _fixed_count(question: "Bounds[Any]", varying: Collection[str]) -> Column | None:
    """The column of the errors or right answers, if the user gave one count for every row."""
    is_given = not (question.origin.names or question.problem.from_sample)
    is_fixed = {*varying, question.unknown}.isdisjoint(OBSERVATIONS)
    if isinstance(question.seen, Count) and is_given and is_fixed:
        return Column(str(question.seen.parameter), "count", is_input=True)
    return None


def _vacuous_from(question: "Bounds[Any]", answer: str) -> Exact | None:
    """The value from which the column of the `answer` proves nothing, if there is one."""
    seen = question.seen
    if question.quantity == STATISTIC or seen.span == ANY_NUMBER:
        return None
    return {"bound": seen.span.high, "epsilon": seen.width, "delta": 1}.get(answer)
