"""A question about bounds: what a sample proves, or what it takes to meet a target."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from lrnbound.ask.questions import ASSUMES, FLAGS, FORMULA, METHOD, Question, Setting, union_figures
from lrnbound.ask.rows import BOOLEAN, WORDS, Answer, Answers, Basis, Column, Limit
from lrnbound.errors import InputError
from lrnbound.numerics.reals import Magnitude, Real, divide, upper, upper_exact
from lrnbound.numerics.rounding import DOWN, UP
from lrnbound.theory.evidence import (
    ANY_NUMBER,
    Correct,
    Count,
    Evidence,
    Observed,
    Paired,
    PairedRates,
    Rate,
)
from lrnbound.theory.method import Distances, Method, Need, Situation, applicable, best_of, outdone
from lrnbound.theory.parameters import OBSERVATIONS, Input
from lrnbound.theory.problem import Figures, P
from lrnbound.theory.statement import STATISTIC, Claim, Form, Quantity, Statement

if TYPE_CHECKING:
    from lrnbound.ask.solve.unknowns import Goal, Solved

BATCH = 2048  # samples from which importing SciPy pays for itself
Batched = Mapping[Method[Any], Iterator[Distances | None]] | None  # None unless the run is long


class Bounds(Question, Generic[P]):
    """If there is a goal, its unknown has a stand-in here, which gives the question its shape."""

    problem: P
    seen: Evidence
    candidates: tuple[Method[P], ...]
    statement: Statement = Statement()
    goal: "Goal[P] | None" = None
    named: bool = False  # each of the candidates was asked for, and so must apply
    best_only: bool = False
    knows_power: bool = False

    def _check(self) -> None:
        if self.quantity.higher_is_better and not self.seen.observed:
            raise InputError(
                "a bound on a score needs what was observed. Add `correct`, `accuracy` or `score`; "
                "or ask about the gap alone, with `epsilon`."
            )
        if self.statement.form is Form.NECESSARY:
            raise InputError("a bound cannot say how many examples are `necessary`.")
        self.problem.check(self.seen, self.statement.form)
        if self.unknown not in ("m", "errors", "correct"):  # which have only stand-ins here
            self.problem.check_premises(self.seen, self.statement.delta.log)
        self._check_methods(self.seen)
        if self.goal:
            from lrnbound.ask.limits import check_target

            check_target(self.goal, self.situation, self.methods)

    def _check_methods(self, seen: Evidence) -> None:
        if self._doubtful and self.named:
            applicable(self.methods, self.situation._replace(seen=seen), named=True)

    def check_gate(self, gate: Limit) -> None:
        from lrnbound.ask.limits import check_gate

        if self.goal:
            super().check_gate(gate)
        check_gate(gate, self.situation, self.claim)

    def one_of(self, settings: int) -> Question:
        if self.goal:
            return super().one_of(settings)
        return self.replace(
            problem=self.problem.one_of(settings),
            statement=self.statement.replace(settings=settings),
        )

    def hints(self, in_table: bool) -> list[str]:
        goal, seen = self.goal, self.seen
        hint = self.problem.hint(seen, self.statement.form)
        hints = [hint] if hint and in_table and not self.named else []
        is_sizing = goal and goal.unknown == "m" and not (goal.is_plan or goal.target.on_gap)
        if is_sizing and isinstance(seen, Rate) and seen.rate and self.knows_power:
            hints.append(
                "this m is enough if you observe that rate. A model with that true rate often does "
                "worse; `power=90%` gives the m at which it passes nine times in ten."
            )
        return hints

    @property
    def situation(self) -> Situation[P]:
        return Situation(self.problem, self.seen, self.statement)

    @cached_property
    def methods(self) -> tuple[Method[P], ...]:
        """The candidates that apply, or that may at another m or error."""
        methods = applicable(self.candidates, self.situation, self.named, lasting_only=True)
        beaten = outdone(methods, self.seen) if self.best_only else ()
        return tuple(method for method in methods if method not in beaten)

    @cached_property
    def _doubtful(self) -> list[Method[P]]:
        return [method for method in self.methods if any(need.varies for need in method.needs)]

    @cached_property
    def inputs(self) -> Mapping[str, Input]:
        own = {**self.statement.inputs(), **self.problem.inputs(bounding=True)}
        power = {"power": self.goal.power} if self.goal and self.goal.power else {}
        return {"delta": self.statement.delta, **own, **self.origin.settings, **power}

    @property
    def quantity(self) -> Quantity:
        return self.statement.quantity or self.problem.quantity

    @property
    def unknown(self) -> str | None:
        return self.goal.unknown if self.goal else None

    @cached_property
    def claim(self) -> Claim:
        scope = self.problem.scope
        if self.origin.group is not None:
            scope += ", in every group at once"
        if self.statement.settings is not None:
            scope += ", whichever setting is picked"
        from_sample = self.seen.observed or self.problem.from_sample or bool(self.origin.samples)
        is_solved = self.unknown == "delta"
        delta = None if is_solved else self.statement.delta.exact
        form, observed = self.statement.form, self.seen.observed
        return Claim(self.quantity, form, observed, delta, scope, is_solved and from_sample)

    @cached_property
    def _basis(self) -> Basis:
        assumed = self.problem.assumptions(self.seen)
        if self.goal and self.goal.is_plan:
            assumed.append("the rate that is given is the true one")
        if self.claim.is_p_value:
            assumed.append("delta is a p-value, as it was solved for from the sample")
        elif self.origin.samples and self.unknown in ("norm", "margin", "size"):
            assumed.append(
                f"this {self.unknown} fixed before the data, so it is a plan for new data"
            )
        return Basis(
            self.claim,
            self.problem.premises,
            (*assumed, *self.statement.assumptions(), *self.origin.assumptions()),
            samples=self.origin.samples,
            weights=self.origin.weights,
            named=self.named,
            has_rivals=len(self.methods) > 1 and not self.best_only,
        )

    def answers(self, varying: Collection[str] = ()) -> Answers:
        columns, seen, goal = self._columns(varying), self.seen, self.goal
        name = self.unknown or (self.quantity.limits[0] if self.claim.has_bound else "epsilon")
        extras = [FORMULA, *([Column.of("verdict", WORDS)] if isinstance(seen, Paired) else [])]
        target = None
        if goal:
            target = Limit(goal.target.name, goal.target.column, goal.target.typed)
            extras.append(Column.of("target", is_input=True, constant=target.name not in varying))
            columns += [Column.of("solved", WORDS, constant=True), extras[-1]]
        if self.statement.form is not Form.ONE_SIDED or {"two_sided", "excess"} & {*varying}:
            columns.append(Column.of("claim", WORDS))
        is_given = not (self.origin.names or self.problem.from_sample)
        is_fixed = {*varying, self.unknown}.isdisjoint(OBSERVATIONS)
        has_count = isinstance(seen, Count) and is_given and is_fixed
        vacuous_from = {"bound": seen.span.high, "epsilon": seen.width, "delta": 1}
        return Answers(
            self.rows(),
            tuple(columns),
            answer=next(column for column in columns if column.name == name),
            extras=tuple(extras),
            title=self.problem.title,
            claim=self.claim,
            inputs=self.inputs,
            fixed_count=Column(str(seen.parameter), "count", is_input=True) if has_count else None,
            target=target,
            may_lack=bool(goal) or any(method.lacks for method in self.methods),
            vacuous_from=None
            if self.quantity == STATISTIC or seen.span == ANY_NUMBER
            else vacuous_from.get(name),
            positive=self.origin.positive,
            has_rivals=self._basis.has_rivals,
            best_only=self.best_only,
            sharing=self.statement.settings,
        )

    def _columns(self, varying: Collection[str]) -> list[Column]:
        # With one method, and nothing but the sample varying, the words are the same in every row.
        is_alone = len(self.methods) == 1 and not self.methods[0].details
        steady = is_alone and {*varying} <= {"m", "errors"}
        inputs = {
            n: self._input_column(n, varying) for n in (*self.origin.names, "m", *self.inputs)
        }
        if self.goal:
            inputs[self.goal.unknown] = Column.of(self.goal.unknown, direction=self.goal.direction)
        columns = [METHOD._replace(constant=steady), *inputs.values()]
        if isinstance(self.seen, Paired):
            columns += [Column.of(n, is_input=self.unknown != "m") for n in ("better", "worse")]
        near, far = self.quantity.limits
        side, empty = DOWN if self.quantity.higher_is_better else UP, not self.seen.observed
        columns += [
            Column.of(self.quantity.estimate, direction=side, observed=True, constant=empty),
            Column.of("epsilon"),
            Column.of(near, direction=side, constant=empty),
        ]
        if self.statement.form is Form.TWO_SIDED or "two_sided" in varying:
            columns.append(Column.of(far, direction=-side))
        if self.statement.settings is not None:
            columns.append(Column.of("selected", BOOLEAN))
        return [*columns, *FLAGS, ASSUMES._replace(constant=steady)]

    def rows(self, setting: Setting = (), with_capacity: bool = False) -> Iterator[Answer]:
        yield from self._rows([self.seen], [setting], None, with_capacity)

    def resampled(
        self, sizes: Sequence[int], counts: Sequence[int] | None, settings: Sequence[Setting]
    ) -> "Run":
        """The same question at other values of m, and perhaps of `errors`, each of them checked.

        A long sweep takes a tenth of the time that it would as a question for each row.
        """
        if self.goal or not (counts is None or isinstance(self.seen, Count)):
            raise InputError("this question is about one sample only.")
        if counts is None:
            samples = list(map(self.seen.with_m, sizes))
        else:
            span = self.seen.range
            samples = [Count(m, k, span) for m, k in zip(sizes, counts, strict=True)]
        check, form = self.problem.check, self.statement.form
        for seen in samples:
            check(seen, form)
        for seen in samples if "variance" in self.inputs else ():
            self.problem.check_premises(seen, self.statement.delta.log)
        for seen in samples if self._doubtful else ():
            self._check_methods(seen)
        return Run(self, samples, settings)

    def _rows(
        self,
        samples: Sequence[Evidence],
        settings: Sequence[Setting],
        batched: Batched,
        with_capacity: bool,
    ) -> Iterator[Answer]:
        methods = self.methods
        if len(methods) == 1 and not (self._doubtful or self.goal or with_capacity):
            known = (batched or {}).get(methods[0], repeat(None))  # and there is nothing to choose
            stating = self._stating(methods[0], self.situation, batched is not None)
            return map(stating, samples, settings, known)
        return self._rivals(samples, settings, batched, with_capacity)

    def _rivals(
        self,
        samples: Sequence[Evidence],
        settings: Sequence[Setting],
        batched: Batched,
        with_capacity: bool,
    ) -> Iterator[Answer]:
        stating = {m: self._stating(m, self.situation, batched is not None) for m in self.methods}
        for seen, setting in zip(samples, settings, strict=True):
            distances = {method: next(stream) for method, stream in (batched or {}).items()}
            situation = Situation(self.problem, seen, self.statement)
            live = [m for m in self.methods if m not in self._doubtful or not m.unmet(situation)]
            if self.goal:
                rows, best = self._solutions(live, self.goal, setting, with_capacity)
            else:
                rows = [stating[method](seen, setting, distances.get(method)) for method in live]
                best = best_of(live, list(map(self._cost, rows)), [situation] * len(live), seen)
            shown = [best] if self.best_only else range(len(rows))
            for i in shown:
                row = rows[i]._replace(first=i == shown[0], cost=self._cost(rows[i]))
                if with_capacity and row.first and not self.goal:
                    row = row._replace(capacity=_capacity(situation))
                yield row if i == best else row.with_cells(best=False)

    def _cost(self, row: Answer) -> tuple[Real, ...] | None:
        """The answer, turned so that less is better, and then the gap that was reached."""
        epsilon = row.cells["epsilon"]
        if epsilon is None or self.goal is None:
            return None if epsilon is None else (epsilon,)
        solved = row.cells[self.goal.unknown]
        value = solved.log if isinstance(solved, Magnitude) else solved
        return value if self.goal.direction == UP else -value, epsilon

    def _solutions(
        self, methods: list[Method[P]], goal: "Goal[P]", setting: Setting, with_capacity: bool
    ) -> tuple[list[Answer], int]:
        """Each method's row, and the index of the best. That one must still be the best when its
        answer is given back, so its search stops where another would outrank it."""
        solved = [goal.solve(method, self.situation) for method in methods]
        situations = [each.situation or self.situation for each in solved]
        pairs = zip(methods, solved, strict=True)
        rows = [self._solved(*pair, goal, setting, with_capacity) for pair in pairs]
        best = best_of(methods, list(map(self._cost, rows)), situations, self.seen)
        method = methods[best]

        def leads(situation: Situation[P]) -> bool:
            others = (other for other in methods if not other.unmet(situation))
            return all(method.rank_in(situation) <= other.rank_in(situation) for other in others)

        if solved[best].situation and not leads(situations[best]):
            limited = method.replace(needs=(*method.needs, Need("to be the best", leads, True)))
            again = goal.solve(limited, self.situation)
            rows[best] = self._solved(method, again, goal, setting, with_capacity)
        return rows, best

    def _solved(
        self,
        method: Method[P],
        solved: "Solved[P]",
        goal: "Goal[P]",
        setting: Setting,
        with_capacity: bool,
    ) -> Answer:
        situation, value, remark = solved
        if situation is None:
            row = self._unanswered(method, goal.unknown, setting)
        else:
            row = self._stating(method, situation)(situation.seen, setting, None)
            row = row._replace(capacity=_capacity(situation)) if with_capacity else row
        cells = {goal.unknown: value, "solved": goal.unknown, "target": goal.target.typed}
        return row._replace(remark=remark).with_cells(**cells, verdict="")

    def _unanswered(self, method: Method[P], unknown: str, setting: Setting) -> Answer:
        """A row with what was given, less all that rests on the unknown's stand-in."""
        (basis, cells), seen = self._shared(method), self.seen
        cells |= {"m": seen.m, "epsilon": None}
        moves_with_m = unknown == "m" and isinstance(seen, Count) and seen.errors > 0
        if seen.error is not None and unknown not in ("errors", "correct") and not moves_with_m:
            is_score = self.quantity.higher_is_better
            cells[self.quantity.estimate] = seen.span.mirror(seen.error) if is_score else seen.error
        if not isinstance(seen, PairedRates):
            cells |= _counts(seen)
        return Answer(cells, setting, basis)

    def _shared(self, method: Method[P]) -> tuple[Basis, dict[str, Any]]:
        """What a method's rows have in common, whatever the sample."""
        basis = self._basis._replace(own=method.assumes, featured=method.featured)
        words = {"method": method.name, "best": True, "assumes": "; ".join(basis.assumptions())}
        words |= {"claim": self.statement.form.value.replace("_", "-"), "formula": method.formula}
        return basis, self._input_cells() | words

    def _stating(
        self, method: Method[P], situation: Situation[P], is_long: bool = False
    ) -> Callable[[Evidence, Setting, Distances | None], Answer]:
        """The function from a sample, a setting and perhaps its distances, to the method's row."""
        (problem, _, statement), (basis, shared) = situation, self._shared(method)
        distances, has_bound = method.distances(problem, statement), self.claim.has_bound
        two_sided, is_void = statement.form is Form.TWO_SIDED, statement.delta.log >= -1e-13
        (low, high), mirror = self.seen.span, self.seen.span.mirror
        top, is_score = high - (high - low) * 1e-12, self.quantity.higher_is_better
        names = (self.quantity.estimate, *self.quantity.limits)
        # A sum in floats is quicker, but may cancel, and its padding can raise the last digit.
        in_floats = is_long and low >= 0 and not is_score
        lacks = method.lacks
        has_counts, is_paired = bool(_counts(self.seen)), isinstance(self.seen, Paired)

        def stated(seen: Evidence, setting: Setting, known: Distances | None) -> Answer:
            above, below = known or distances(seen)
            gap = epsilon = above if above >= below else below
            if lacks and gap == math.inf:
                row = stated(
                    seen, setting, (0 if above == gap else above, 0 if below == gap else below)
                )
                empty = [
                    name for name, x in zip(names[1:], (above, below), strict=True) if x == gap
                ]
                remark = lacks(situation, method.chance(statement))
                return row._replace(remark=remark).with_cells(
                    **dict.fromkeys(["epsilon", "vacuous", *empty])
                )
            error = seen.error
            bound: Any = None
            lower: Any = None
            if has_bound and error is not None:
                if in_floats and type(above) is float and above > 0:
                    bound = error.numerator / error.denominator + above
                else:
                    bound = error + upper_exact(above)
                vacuous = is_void or bound >= top
                lower = error - upper_exact(below) if two_sided else None
            else:
                vacuous = is_void or epsilon >= problem.widest_gap(seen) * (1 - 1e-12)
            if method.in_range and (vacuous or two_sided) and not statement.is_excess:
                bound = high if bound is not None and upper(bound) > high else bound
                lower = low if lower is not None and lower < low else lower
                epsilon = high - low if upper(epsilon) > high - low else epsilon
            cells = {**shared, "m": seen.m, "epsilon": epsilon, "vacuous": vacuous}
            if is_score:
                for name, loss in zip(names, (error, bound, lower), strict=True):
                    cells[name] = None if loss is None else mirror(loss)
            else:
                cells["error"], cells["bound"], cells["lower"] = error, bound, lower
            if has_counts:
                cells |= _counts(seen)
            if is_paired:
                is_worse = lower is not None and lower > 0
                cells["verdict"] = "better" if bound < 0 else "worse" if is_worse else "undecided"
            if not method.details:
                return Answer(cells, setting, basis)
            gap = divide(gap, 2) if statement.is_excess and not method.own_excess else gap
            details = tuple(method.details(problem, seen, method.chance(statement), gap))
            cells["assumes"] = "; ".join(basis.assumptions(details))
            return Answer(cells, setting, basis, details)

        return stated


def _counts(seen: Evidence) -> dict[str, int]:
    if isinstance(seen, Count):
        return {"count": seen.m - seen.errors if type(seen) is Correct else seen.errors}
    return {"better": seen.better, "worse": seen.worse} if isinstance(seen, Paired) else {}


def _capacity(situation: Situation[Any]) -> Figures:
    problem, seen, statement = situation
    return {**union_figures(statement), **problem.summary(seen, statement.whole)}


class Run(NamedTuple):
    """One question, and the samples to answer it for."""

    question: Bounds[Any]
    samples: Sequence[Evidence]
    settings: Sequence[Setting]


def answer_runs(runs: Sequence[Run], with_capacity: bool) -> Iterator[Answer]:
    """Where there are many samples, a method that can works out all of their gaps at once."""
    first, batched = runs[0].question, None
    shape = (first.methods, first.statement.form)
    alike = all((run.question.methods, run.question.statement.form) == shape for run in runs)
    if alike and sum(len(run.samples) for run in runs) >= BATCH and not first.statement.is_excess:
        batched = {method: _at_once(method, runs) for method in first.methods if method.batch}
    return chain.from_iterable(
        run.question._rows(run.samples, run.settings, batched, with_capacity) for run in runs
    )


def _at_once(method: Method[Any], runs: Sequence[Run]) -> Iterator[Distances | None]:
    assert method.batch is not None
    samples = [seen for run in runs for seen in run.samples]
    chances = [
        c for run in runs for c in [method.chance(run.question.statement)] * len(run.samples)
    ]
    above = below = method.batch(samples, chances)
    if runs[0].question.statement.form is Form.TWO_SIDED:
        below = method.batch(
            [s.mirrored() if isinstance(s, Observed) else s for s in samples], chances
        )
    return (None if a is None or b is None else (a, b) for a, b in zip(above, below, strict=True))
