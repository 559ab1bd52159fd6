"""A question about how few examples cannot be enough."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from lrnbound import notices
from lrnbound.ask.questions import ASSUMES, FLAGS, FORMULA, METHOD, Question, Setting
from lrnbound.ask.rows import Answer, Answers, Asked, Basis, Choice, Column
from lrnbound.numerics.reals import Exact
from lrnbound.numerics.rounding import DOWN
from lrnbound.theory.assumptions import write_assumes
from lrnbound.theory.bounds.growth import Growth
from lrnbound.theory.bounds.necessary import Learning, LowerBound
from lrnbound.theory.evidence import Evidence
from lrnbound.theory.method import applicable
from lrnbound.theory.parameters import Input
from lrnbound.theory.problem import at_most
from lrnbound.theory.statement import RISK, Claim, Form

_ANY_SAMPLE = Evidence(m=1)


class Necessary(Question):
    problem: Growth
    epsilon: Exact
    delta: Exact
    candidates: tuple[LowerBound, ...]
    named: bool = False
    best_only: bool = False

    def _check(self) -> None:
        self.problem.check(_ANY_SAMPLE, Form.NECESSARY)
        for theorem in self.candidates:
            if theorem not in self.theorems and (need := theorem.unmet(self._learning)):
                notices.note(
                    f"no {theorem.name} row ({theorem.text.formula}): it needs {need.text}."
                )

    @property
    def _learning(self) -> Learning:
        return Learning(self.problem.binary, self.epsilon, self.delta)

    @cached_property
    def theorems(self) -> tuple[LowerBound, ...]:
        return applicable(self.candidates, self._learning, self.named)

    @cached_property
    def inputs(self) -> Mapping[str, Input]:
        return {"delta": self.delta, **self.problem.inputs(bounding=True)}

    @cached_property
    def _basis(self) -> Basis:
        return Basis(
            Claim(RISK, Form.NECESSARY, False, self.delta),
            self.problem.premises,
            tuple(self.problem.assumptions(_ANY_SAMPLE)),
            named=self.named,
            has_rivals=len(self.candidates) > 1 and not self.best_only,
        )

    def answers(self, varying: Collection[str] = ()) -> Answers:
        size = Column.of("m", direction=DOWN)
        columns = (
            METHOD,
            size,
            *(self.input_column(name, varying) for name in self.inputs),
            Column.of("error", constant=True),
            Column.of("epsilon", observed=True),
            Column.of("bound", constant=True),
            *FLAGS,
            ASSUMES,
        )
        return Answers(
            self.rows(),
            columns,
            answer=size,
            extras=(FORMULA,),
            asked=Asked(self.problem.title, self._basis.claim, self.inputs),
            choice=Choice(self._basis.has_rivals, self.best_only),
        )

    def rows(self, setting: Setting = (), with_capacity: bool = False) -> Iterator[Answer]:
        """A row for each lower bound, with the largest as the best.

        No sample enters these sizes, so the largest may be chosen freely.
        """
        sizes = {theorem: theorem.samples(self._learning) for theorem in self.theorems}
        best = max(sizes, key=sizes.__getitem__)
        capacity = {"vc_dim": at_most(self.problem.binary.vc_dimension())}
        for i, theorem in enumerate([best] if self.best_only else sizes):
            basis = self._basis._replace(own=theorem.assumes)
            cells = self.input_cells() | {
                "method": theorem.name,
                "formula": theorem.text.formula,
                "m": sizes[theorem],
                "epsilon": self.epsilon,
                "vacuous": sizes[theorem] == 0,
                "best": theorem is best,
                "assumes": write_assumes(basis.assumptions()),
            }
            yield Answer(cells, setting, basis, capacity=capacity, first=i == 0)
