"""The problem of `svm-margin`: a linear classifier, known by its margin or measured on data."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Self

from lrnbound.errors import InputError, known
from lrnbound.numerics.reals import Exact
from lrnbound.numerics.rounding import shown
from lrnbound.theory.assumptions import EVERY_MARGIN, Assumption, Phrase
from lrnbound.theory.bounds.loss import impossible_margin
from lrnbound.theory.classes.base import About, HypothesisClass
from lrnbound.theory.evidence import Evidence, Mistakes, observation
from lrnbound.theory.measured import Fit, Learner, check_sample
from lrnbound.theory.parameters import Input, exact
from lrnbound.theory.problem import Figure, Figures, Problem, at_least, at_most, flag
from lrnbound.theory.searches import Search, least_scale, most_scale
from lrnbound.theory.statement import Chance, Form

_BELOW_THE_MARGIN = "the error counts every example below the margin"
_NO_ERRORS_GIVEN = "no errors were given, so epsilon is the whole bound"


class LargeMargin(HypothesisClass):
    name, title, implied = "large-margin", "linear classifiers with a margin", True


ABOUT = About(
    "‖x‖ ≤ X = --radius, from the origin, and γ = --margin = 1/‖w‖. A bias is the weight of "
    "a constant feature 1, and counts in both norms. The gap-tolerant VC dimension, "
    "min(ceil(X²/γ²), d) + 1, is information only: that class depends on the sample.",
    "svm-margin --radius 2.1 --margin 0.7 --dim 100 --capacity",
    optional=("radius", "margin", "norm", "dim", "support_vectors"),
)


class Margin(Problem):
    """A linear classifier, known by its margin, its support vectors or its fit to data.

    Without a fit, the observed error is the share of examples whose margin is too small.
    """

    radius: Exact | None = None  # 1 by default
    margin: Exact | None = None
    norm: Exact | None = None  # 1 / margin
    dim: int | None = None
    support_vectors: int | None = None
    fit: Fit | None = None
    errors_implied: bool = False  # none were given, and a margin alone says that there are none
    held_out: Learner | None = None  # the evidence is of rows that this learner never saw

    def _check(self) -> None:
        for name, value in self._given().items():
            exact(name, value)
            if self.fit and name != "dim":
                raise InputError(f"`{name}` cannot be used with `data`, which settles it.")

    def _given(self) -> dict[str, Exact]:
        values = {name: getattr(self, name) for name in ABOUT.parameters}
        return {name: value for name, value in values.items() if value is not None}

    @property
    def title(self) -> str:
        return LargeMargin.title

    @property
    def least_m(self) -> int:
        return self.support_vectors or 1

    @property
    def from_sample(self) -> bool:
        return self.fit is not None

    @property
    def has_margin(self) -> bool:
        """Whether a margin was stated or measured."""
        return self.fit is not None or self.margin is not None or self.norm is not None

    @property
    def learner(self) -> Learner | None:
        return self.fit.learner if self.fit else self.held_out

    @property
    def gamma(self) -> Exact:
        if self.margin is not None and self.norm is None:
            return self.margin
        if self.norm is not None and self.margin is None:
            return Fraction(1, self.norm)
        raise InputError(
            "svm-margin needs exactly one of `margin` and `norm` (the margin is 1/norm), or "
            "`data`. For a bound, `support_vectors` alone will also do."
        )

    @property
    def ratio(self) -> Fraction:
        """X/gamma, the radius of the inputs over the margin."""
        return Fraction(self.radius or 1, self.gamma)

    @property
    def support(self) -> int | None:
        return self.fit.support_vectors if self.fit else self.support_vectors

    def check(self, seen: Evidence, form: Form) -> None:
        if form is not Form.ONE_SIDED or not (isinstance(seen, Mistakes) and seen.zero_one):
            raise InputError("a margin bounds the 0-1 risk from above only, given `errors`.")
        check_sample(self.fit, seen.m)
        if self.fit and seen.mistakes != self.fit.mistakes:
            raise InputError(f"`errors` must be those on `data`, {self.fit.mistakes}.")
        if self.least_m > seen.m:
            raise InputError(
                f"`support_vectors={self.least_m}` exceeds the number of examples, {seen.m}."
            )
        if not self.has_margin and (self.support_vectors or self.held_out):
            return
        if not self.fit and self.ratio < 1 and seen.error != 1:
            name = "margin" if self.norm is None else "norm"
            raise impossible_margin(f"`{name}={shown(self._given()[name])}`", self.radius or 1)

    def inputs(self, bounding: bool) -> Mapping[str, Input]:
        is_stated = self.has_margin and not self.fit
        return {"radius": 1, **self._given()} if is_stated else self._given()

    def assumptions(self, seen: Evidence) -> list[Assumption]:
        if self.learner:
            return [_described(self.learner)]
        if not self.has_margin:
            return [_NO_ERRORS_GIVEN] if self.errors_implied else []
        counted = EVERY_MARGIN if self.errors_implied else _BELOW_THE_MARGIN
        return [] if self.fit else [counted, *(f"{name} 1 by default" for name in self.guessed())]

    def guessed(self) -> list[str]:
        return ["radius"] if self.has_margin and not (self.fit or self.radius) else []

    def searches(self, seen: Evidence) -> Mapping[str, Search[Self]]:
        if self.fit or self.held_out:
            return {}
        radius = self.radius or 1
        return {
            "norm": most_scale(lambda w: self.replace(norm=w), Fraction(1, radius)),
            "margin": least_scale(
                lambda g: self.replace(margin=g), None if seen.error == 1 else radius
            ),
        }

    def summary(self, seen: Evidence, chance: Chance) -> Figures:
        if self.fit is None:
            return capacity(self, None, chance, dim_needed=False) if self.has_margin else {}
        return {
            "margin": at_least(self.fit.margin),
            "geometric_margin": at_least(self.fit.geometric_margin),
            "radius": at_most(self.fit.radius),
            "support_vectors": at_most(_shown_support(self.fit)),
        }

    def hint(self, seen: Evidence, form: Form) -> str | None:
        if self.fit or self.held_out or self.support_vectors:
            return None
        return "add `support_vectors=S` for the stable row, sharper when they are few."


def _described(learner: Learner) -> Assumption:
    if learner.cost is None:
        return "trained with a hard margin"
    return Phrase("trained with C = {}", (shown(learner.cost),))


def _shown_support(fit: Fit) -> int | None:
    return fit.support_vectors or (fit.learner.kept if fit.learner else None)


def capacity(p: Margin, seen: Evidence | None, chance: Chance, dim_needed: bool = True) -> Figures:
    if p.fit is not None and seen is not None:
        return _measured_capacity(p, p.fit, seen)
    if p.dim is None and dim_needed:
        raise InputError("the capacity of a margin needs `dim`, the number of features, or `data`.")
    return {
        "vc_dim": at_most(min(math.ceil(p.ratio**2), p.dim) + 1 if p.dim else None),
        "margin": at_least(p.gamma),
        "norm": at_most(Fraction(1, p.gamma)),
        "radius": at_most(p.radius or 1),
    }


def _measured_capacity(p: Margin, fit: Fit, seen: Evidence) -> Figures:
    shape = known(fit.shape, "capacity")
    limits = [] if shape.dim is None else [shape.dim]
    if fit.geometric_margin:
        # The true limit is the floor of this square, so a whole number that rounding has
        # nudged upwards need not cost one more.
        limits.append(math.ceil((shape.ball_radius / fit.geometric_margin) ** 2 - 1e-6))
    return {
        "vc_dim": at_most(min(limits) + 1 if limits else None),
        "margin": at_least(fit.margin),
        "norm": at_most(fit.norm),
        "radius": at_most(fit.radius),
        "m": at_most(fit.m),
        "dim": at_most(p.dim),
        "geometric_margin": at_least(fit.geometric_margin),
        "ball_radius": at_most(shape.ball_radius),
        "separable": flag(shape.separable),
        "support_vectors": at_most(_shown_support(fit)),
        "error": Figure(observation(seen).error, observed=True),
    }
