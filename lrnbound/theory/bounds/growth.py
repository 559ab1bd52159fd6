"""The problem of `vc` and `growth`: a class of classifiers, known by its growth function S."""

from collections.abc import Mapping
from functools import cached_property

from lrnbound.errors import InputError
from lrnbound.numerics.counts import sauer
from lrnbound.numerics.reals import WIDE, Magnitude
from lrnbound.theory.assumptions import ZERO_ONE_LOSS, Assumption
from lrnbound.theory.classes import binary, stated
from lrnbound.theory.classes.base import About, HypothesisClass
from lrnbound.theory.classes.binary import BinaryClass
from lrnbound.theory.evidence import Evidence
from lrnbound.theory.measured import Patterns, check_sample
from lrnbound.theory.parameters import Input, choice, whole
from lrnbound.theory.problem import ClassProblem, Figures, at_most, exactly, flag
from lrnbound.theory.statement import Chance, Form

CLASSES: dict[type[HypothesisClass], About] = {**binary.CLASSES, stated.Entropy: stated.ENTROPY}


def extras(cls: type[HypothesisClass]) -> tuple[str, ...]:
    return ("votes", "sauer", "ghost") if issubclass(cls, BinaryClass) else ()


class Growth(ClassProblem):
    cls: BinaryClass | stated.Entropy
    votes: int | None = None
    sauer: str | None = None  # a textbook's estimate, in place of the class's own S
    ghost: int | None = None
    patterns: Patterns | None = None
    shows_growth: bool = False  # a table of bounds is headed by S(m) itself
    size_is_known: bool = True  # and was not read off the sample

    def _check(self) -> None:
        whole("votes", self.votes)
        whole("ghost", self.ghost)
        if self.sauer is not None:
            choice("sauer", self.sauer)
        for name in self._options():
            if name not in extras(type(self.cls)):
                raise self.cls.meaningless(name, self.about)

    def _options(self) -> dict[str, Input]:
        given: dict[str, Input | None] = {
            "votes": self.votes,
            "sauer": self.sauer,
            "ghost": self.ghost,
        }
        return {name: value for name, value in given.items() if value is not None}

    @property
    def about(self) -> About:
        return CLASSES[type(self.cls)]

    @property
    def tied_to_m(self) -> str | None:
        return None if isinstance(self.cls, BinaryClass) else "entropy_2m"

    @property
    def from_sample(self) -> bool:
        return self.patterns is not None

    @cached_property
    def subject(self) -> BinaryClass | stated.Entropy:
        """The class that the bounds are about: `cls`, or the votes of its members."""
        if self.votes is None or not isinstance(self.cls, BinaryClass):
            return self.cls
        from lrnbound.theory.classes.votes import Vote

        return Vote(base=self.cls, votes=self.votes)

    @property
    def title(self) -> str:
        return self.subject.described()

    @property
    def scope(self) -> str:
        return self.subject.scope

    @property
    def most_labels(self) -> int | None:
        return self.subject.most_labels

    @property
    def binary(self) -> BinaryClass:
        if not isinstance(self.subject, BinaryClass):
            raise InputError(
                "`entropy_2m` is a capacity already. Name a `cls` or `vc_dim` instead."
            )
        return self.subject

    def growth(self, n: int) -> Magnitude:
        if self.sauer is None:
            return self.binary.growth(n)
        return binary.SAUER_FORMS[self.sauer](n, self.binary.vc_dimension())

    def counted(self, m: int) -> Patterns:
        """The patterns on the sample if there is one, and else the most that m points can have."""
        return self.patterns or Patterns(
            m, self.growth(m), self.binary.exact_growth and not self.sauer
        )

    def check(self, seen: Evidence, form: Form) -> None:
        super().check(seen, form)
        check_sample(self.patterns, seen.m)
        if not seen.zero_one:
            raise InputError(
                "these bounds are for the 0-1 loss alone, so neither `loss` nor `range`."
            )

    def inputs(self, bounding: bool) -> Mapping[str, Input]:
        return self.cls.inputs() | self._options()

    def assumptions(self, seen: Evidence) -> list[Assumption]:
        voters = ["each voter has two values"] if self.votes else []
        return [ZERO_ONE_LOSS, *self.class_assumptions(), *voters]

    def summary(self, seen: Evidence, chance: Chance) -> Figures:
        if not isinstance(self.cls, BinaryClass):
            return {}
        m, number, exact = self.counted(seen.m)
        own = {
            "growth": at_most(number),
            "2^m": at_most(Magnitude.of(2**m if m < 100 else WIDE.power(2, m))),
        }
        own |= {} if exact else {"exact": flag(False)}
        logs = {"vc_dim": at_most(self.binary.vc_dimension()), "log_growth": at_most(number.log)}
        return own | logs if self.shows_growth else logs

    def hint(self, seen: Evidence, form: Form) -> str | None:
        has_labels = isinstance(self.cls, BinaryClass) and not isinstance(self.cls, binary.Cdf)
        if seen.observed or form is Form.EXCESS or not has_labels:
            return None
        return "add `errors=K` for a bound that is much sharper when errors are few."


def vc_capacity(p: Growth, seen: Evidence | None, chance: Chance) -> Figures:
    return {"vc_dim": at_most(p.binary.vc_dimension()), "exact": flag(p.binary.exact_vc_dim)}


def growth_capacity(p: Growth, seen: Evidence | None, chance: Chance) -> Figures:
    h = p.binary.vc_dimension()
    if seen is None:
        raise InputError("the growth function depends on the number of examples. Give `m`.")
    (m, number, exact), lemma = p.counted(seen.m), sauer(seen.m, h)
    return {
        "growth": at_most(number),
        "log_growth": at_most(number.log),
        "exact": flag(exact),
        "vc_dim": exactly(h) if p.binary.exact_vc_dim else at_most(h),
        "sauer": at_most(lemma),
        "log_sauer": at_most(lemma.log),
        "log_sauer_exp": at_most(binary.sauer_exp(m, h).log),
    }
