"""Which columns of a --cases file supply which options."""

from lrnbound import report
from lrnbound.api.asking import RIVALS, TARGETS
from lrnbound.bounds.svm import LargeMargin
from lrnbound.cells import key
from lrnbound.claims import EVERY_MARGIN
from lrnbound.classes.base import HypothesisClass
from lrnbound.cli.asker import class_kind
from lrnbound.cli.cases.errors import carries_over
from lrnbound.cli.options import CLASS, OPTIONS, flag
from lrnbound.cli.request import Request, may_be_column
from lrnbound.errors import InputError, listed, quoted
from lrnbound.files.columns import find_column, find_columns
from lrnbound.files.table import Table
from lrnbound.output.layout import stem
from lrnbound.parameters import OBSERVATIONS


def suppliable_options(request: Request) -> dict[str, str]:
    """The keys of the column names that supply an option, and that option."""
    names = [n for n in request.offered if may_be_column(request.command.option(n))]
    return {"samples": "m", **{n: n for n in names if n not in request.command.only_by_reference}}


def match_columns(
    request: Request, table: Table, first: list[str]
) -> tuple[type[HypothesisClass], dict[str, int]]:
    """The class, and the column that supplies each option. `first` is the first row."""
    header = table.names or []
    chosen = {
        name: find_column(table, text, flag(name)) for name, text in request.references.items()
    }
    skipped = [*find_columns(table, request.values.get("ignore"), "--ignore"), *chosen.values()]
    keys = ["" if i in skipped else key(name) for i, name in enumerate(header)]
    own = is_own_output(table)
    if {"vc_dim", "margin", "norm", "radius"} <= {
        *keys
    } and LargeMargin not in request.command.family.classes:
        keys = ["" if name in ("vc_dim", "margin", "norm") else name for name in keys]
        report.warn(
            "svm-margin's vc_dim, margin and norm are not used: they were fitted to the sample, "
            "and these bounds need a class fixed in advance. Add --ignore vc_dim,margin,norm."
        )
    options, taken = suppliable_options(request), _taken(request, keys, own)
    offered = [(options[k], i) for i, k in enumerate(keys) if options.get(k, "") not in taken]
    names = {name for name, _ in offered}
    cls = _class(request, names)
    for name, i in offered:
        if _is_wanted(request, cls, name, names, first[i]) and chosen.setdefault(name, i) != i:
            raise InputError(
                f"{table.name}: columns {chosen[name] + 1} and {i + 1} both supply {flag(name)}. "
                f"Leave one out, as with --ignore {i + 1}."
            )
    given, row = {*request.given, *chosen}, dict(zip(keys, first, strict=True))
    if "class" in keys and "cls" in request.values:
        report.warn(
            f"the column 'class' is not used: every row is about {cls.name}. Add --ignore class."
        )
    for rivals in RIVALS:
        both = [chosen[name] for name in rivals if name in chosen and OPTIONS[name].metavar]
        if len(both) > 1:
            raise InputError(
                f"{table.name}: the columns {listed(quoted(header[i]) for i in both)} cannot be "
                f"used together. Leave one out, as with --ignore {both[-1] + 1}."
            )
    if own and not given & {*OBSERVATIONS, "capacity", "necessary"} and _has_error(row):
        scales = {"margin", "range"} & chosen.keys() if cls is not LargeMargin else set()
        if carries_over(cls, request.given | scales, row):
            chosen["error_rate"] = keys.index("error")
    for name, i in chosen.items():
        later = [k for k in keys if k != keys[i] and stem(k) == keys[i] and k]
        if later:
            report.warn(
                f"{flag(name)} comes from the column {quoted(header[i])}, but an earlier run put "
                f"its own in {later[-1]}. Say which: {flag(name)} @{keys[i]} or @{later[-1]}."
            )
    for name in request.command.only_by_reference:
        if name in keys and name not in taken:
            report.note(
                f"the column {quoted(name)} is only carried along; {flag(name)} @{name} takes it."
            )
    if not chosen:
        raise InputError(
            f"no column of {table.name} supplies an option; it has {listed(map(quoted, header))}. "
            "Name columns like options (m, errors, delta), or point to one, as in --errors @wrong."
        )
    used = [
        quoted(header[i]) + f" for {flag(name)}" * (key(header[i]) != name)
        for name, i in chosen.items()
    ]
    report.note(f"using the column{'s' * (len(used) > 1)} {listed(used)} of {table.name}.")
    return cls, chosen


def _has_error(row: dict[str, str]) -> bool:
    """For svm-margin, errors of 0 are its default, and saying so is part of what it assumes."""
    return bool(row.get("error")) and EVERY_MARGIN not in row.get("assumes", "")


def _is_wanted(
    request: Request, cls: type[HypothesisClass], name: str, offered: set[str], cell: str
) -> bool:
    """Whether a column that is named like an option means it. The others are only carried along."""
    if name == "method":  # as likely to name the user's own
        methods = [method.name for method in request.command.family.methods]
        return cell.strip().lower() in (*methods, "best", "all")
    if name == "scale":
        return "capacity" in request.values
    if cls is LargeMargin and name in ("margin", "norm"):  # they say the same, so one will do
        return not request.given & {"margin", "norm"} and (
            name == "margin" or "margin" not in offered
        )
    family = request.command.family
    return OPTIONS[name].group != CLASS or name in family.classes[cls].parameters + family.extras(
        cls
    )


def is_own_output(table: Table) -> bool:
    """Whether the file is lrnbound's own table of bounds."""
    return {"epsilon", "vacuous", "best"} <= {*map(key, table.names or ())}


def _taken(request: Request, keys: list[str], own: bool) -> set[str]:
    """The options that no column may supply: the command line wins, and results are not inputs."""
    taken = {"", *request.given}
    for rivals in RIVALS:
        if taken & {*rivals}:
            taken |= {*rivals}
    if "log_sauer" in keys or "textbook" in taken:
        taken.add("sauer")
    if "capacity" in taken:
        taken |= {*TARGETS, "method"}
    if own:
        taken |= {"method", "epsilon", "risk"}
        if request.given & {*TARGETS} and "solve" not in request.values:
            taken.add("m")
    return taken


def _class(request: Request, offered: set[str]) -> type[HypothesisClass]:
    try:
        return class_kind(request, request.given)
    except InputError:
        return class_kind(request, request.given | offered)
