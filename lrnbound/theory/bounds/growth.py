"""The problem of `vc` and `growth`: a class of classifiers, known by its growth function S."""

from collections.abc import Mapping
from functools import cached_property

from lrnbound.errors import InputError, Way
from lrnbound.numerics.counts import sauer
from lrnbound.numerics.reals import WIDE, Magnitude
from lrnbound.theory.assumptions import ZERO_ONE_LOSS, Assumption, Phrase
from lrnbound.theory.classes import binary, stated
from lrnbound.theory.classes.base import About, HypothesisClass
from lrnbound.theory.classes.binary import BinaryClass
from lrnbound.theory.evidence import Evidence
from lrnbound.theory.measured import Patterns, check_sample
from lrnbound.theory.parameters import BUILDERS, MOST_CLASSES, Input, choice, whole
from lrnbound.theory.problem import ClassProblem, Figures, at_most, exactly, flag
from lrnbound.theory.statement import Chance, Form

OF_VC: dict[type[HypothesisClass], About] = {**binary.CLASSES, binary.Natarajan: binary.NATARAJAN}
CLASSES = {**OF_VC, stated.Entropy: stated.ENTROPY}
_OPTIONS = ("classes", *BUILDERS, "sauer", "ghost")
TAKE_CLASSES = (binary.Halfspaces, binary.Trees, binary.Finite, binary.Natarajan)


def extras(cls: type[HypothesisClass]) -> tuple[str, ...]:
    return ("prior", *_OPTIONS) if issubclass(cls, BinaryClass) else ("prior",)


class Growth(ClassProblem):
    """A class of classifiers, with the ways in which it is enlarged and counted."""

    cls: BinaryClass | stated.Entropy
    classes: int | None = None
    intersections: int | None = None
    unions: int | None = None
    votes: int | None = None
    sauer: str | None = None  # a textbook's estimate, in place of the class's own S
    ghost: int | None = None
    patterns: Patterns | None = None
    shows_growth: bool = False  # a table of bounds is headed by S(m) itself
    size_is_known: bool = True  # and was not read off the sample

    def _check(self) -> None:
        for name, value in self._options().items():
            if name not in extras(type(self.cls)):
                raise self.cls.meaningless(name, self.about)
            if isinstance(value, str):
                choice(name, value)
            else:
                whole(name, value)
        self._check_classes()

    def _options(self) -> dict[str, int | str]:
        given = {name: getattr(self, name) for name in _OPTIONS}
        if self._outputs > 1:
            given["classes"] = self.classes or self._outputs
        return {name: value for name, value in given.items() if value is not None}

    def _check_classes(self) -> None:
        cls, classes = self.cls, self.classes
        if isinstance(cls, binary.Natarajan) and classes is None:
            raise InputError("`natarajan` needs `classes`, the number of labels that could occur.")
        if classes is not None and isinstance(cls, binary.Cdf):
            raise cls.meaningless("classes", self.about)
        if isinstance(cls, binary.Relu):
            if classes not in (None, max(2, cls.outputs)):
                raise InputError(f"with `classes={classes}`, `layers` must end in {classes}.")
        elif self.labels > 2 and isinstance(cls, binary.VCDim):
            raise InputError(
                f"`vc_dim` is for two classes. With `classes={classes}`, give the class's "
                "Natarajan dimension as `natarajan`."
            )
        elif self.labels > 2 and not isinstance(cls, TAKE_CLASSES):
            raise InputError(
                f"{cls.name} has two values, so it cannot go with `classes={classes}`. Choose "
                "halfspaces, trees, relu or finite, or give `natarajan`."
            )
        for name in BUILDERS:
            if getattr(self, name):
                self.refuse_many_classes(name)

    def refuse_many_classes(self, name: str) -> None:
        """Refuses a keyword that is for two classes, if there are more."""
        if self.labels > 2:
            source = f"`classes={self.classes}`" if self.classes else "the last of `layers`"
            raise InputError(f"`{name}` is for two classes, and {source} says {self.labels}.")

    @property
    def _outputs(self) -> int:
        return self.cls.outputs if isinstance(self.cls, binary.Relu) else 1

    @property
    def labels(self) -> int:
        """The number of classes."""
        return self.classes or max(2, self._outputs)

    @property
    def is_plain(self) -> bool:
        """Whether the patterns that the bounds need are those of `cls` with two classes."""
        return self.subject is self.cls and self.labels == 2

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
        """The class that the bounds are about: `cls`, or what is built of it."""
        cls, counts = self.cls, {"intersections": self.intersections, "unions": self.unions}
        if not isinstance(cls, BinaryClass) or self._options().keys() <= {"sauer", "ghost"}:
            return cls
        from lrnbound.theory.classes.built import Combination, Multiclass, Vote

        if self.labels > 2 and not isinstance(cls, binary.Finite):
            return Multiclass(base=cls, classes=self.labels)
        for kind, members in counts.items():
            if members and members > 1:
                cls = Combination(base=cls, members=members, kind=kind)
        return Vote(base=cls, votes=self.votes) if self.votes else cls

    @property
    def title(self) -> str:
        return self.subject.described()

    @property
    def scope(self) -> str:
        return self.subject.scope

    @property
    def most_labels(self) -> int | None:
        return self.labels if self.classes or self._outputs > 1 else self.subject.most_labels

    def way_to_classes(self, count: int) -> Way:
        condition = "the model tells them all apart, and no other label can occur"
        if any(getattr(self, name) for name in BUILDERS) or count > MOST_CLASSES:
            return super().way_to_classes(count)
        if isinstance(self.cls, binary.Relu):
            return Way(condition, do=f"end `layers` in {count}")
        if isinstance(self.cls, TAKE_CLASSES):
            return Way(condition, add={"classes": str(count)})
        return super().way_to_classes(count)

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
        return {**self.cls.inputs(), **self._options()}

    def assumptions(self, seen: Evidence) -> list[Assumption]:
        voters = ["each voter has two values"] if self.votes else []
        many = [Phrase("at most {} classes", (self.labels,))] if self.labels > 2 else []
        return [ZERO_ONE_LOSS, *many, *self.class_assumptions(), *voters]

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
