"""The columns of a file of results: predictions, losses or scores, and what groups the rows."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from lrnbound.data.arrays import Labels, Numbers
from lrnbound.data.cells import key
from lrnbound.data.files.columns import are_positions, find_column, find_columns
from lrnbound.data.files.formats import Choice
from lrnbound.data.files.json.nested import NAME_KEYS
from lrnbound.data.files.lists import holds_lists
from lrnbound.data.files.loading import take
from lrnbound.data.files.table import POSITION, Parse, Table, Wanted
from lrnbound.data.independence import Rows, check_test_rows, is_named_suspect, varies_within
from lrnbound.errors import InputError, Way

_CANDIDATES = ("--pred", "--score-column", "--loss-column")
# The name of a metric that is taken by its position in a list.
_METRIC_NAME = re.compile(rf"^((?:.*\.)?\d+\.)(?:{'|'.join(NAME_KEYS)})(?:\.name)?$")


class Named(NamedTuple):
    """An option that names columns."""

    option: str
    text: str
    as_numbers: bool = False
    several: bool = False
    per_class: bool = False  # a model has a score for each class: a list, or a column for each


class ResultColumns(NamedTuple):
    columns: dict[str, Numbers | list[Labels]]  # by option
    unused: list[Labels]  # the other columns that may raise a doubt
    place: str  # the file, or files
    ignored: Collection[str] = ()  # the names of the columns that --ignore names

    def rows(self, offers: Collection[str], fills: bool) -> Rows:
        """The columns in their roles. A row without a result is no example, unless it is filled."""
        named = {option: c for option, c in self.columns.items() if isinstance(c, list)}
        by, clusters, ids = (named.get(option, []) for option in ("--by", "--cluster", "--id"))
        grouping = [c for c in (*by, *(clusters or ids)) if c.name not in self.ignored]
        option = next(o for o in ("--truth", *_CANDIDATES, "--baseline") if o in self.columns)
        first = self.columns[option]
        results = first[0] if isinstance(first, list) else first
        truth = results if option == "--truth" else None
        rows = Rows(
            self.unused, grouping, by, clusters, ids, truth, named.get("--pred", ()), offers
        )
        is_all = (fills and truth is None) or not (self.unused or grouping)
        return rows if is_all else rows.with_results(results)

    def check(self, rows: Rows, known_repeats: Collection[str] = ()) -> None:
        """Stops unless the rows are one model's test examples, each once."""
        for column in rows.unused:
            if _METRIC_NAME.search(column.name or "") and varies_within(column, rows.by):
                raise InputError(
                    f"in {self.place}, {column.source} varies, so that position in the list holds "
                    "different metrics.",
                    Way(
                        "one metric is meant",
                        do="name its column without the list and the position, and pick it by "
                        "its name, as in `score_column=value` with `where=name=NAME`",
                    ),
                    Way("they are alike", add={"ignore": column.typed}),
                )
        check_test_rows(rows, self.place, known_repeats)


def read_results(
    choice: Choice, named: Sequence[Named], parse: Parse | None, selecting: Collection[str] = ()
) -> ResultColumns:
    """`selecting` are the columns that choose a comparison's sides, in either side's conditions."""
    with choice.table(*(each.text for each in named)) as table:
        return take_results(table, choice, named, parse, selecting)


def take_results(
    table: Table,
    choice: Choice,
    named: Sequence[Named],
    parse: Parse | None = None,
    selecting: Collection[str] = (),
) -> ResultColumns:
    columns = _find(table, named)
    scores = [i for each in named if each.per_class for i in columns[each.option]]
    lists = scores if any(holds_lists(table, i) for i in scores) else []
    table.floored = bool(scores)
    if lists:
        named = [each._replace(as_numbers=False) if each.per_class else each for each in named]
    header, taken = table.names or (), {i for own in columns.values() for i in own}
    # A name in --ignore only waives a doubt, and may be that of another file's column.
    ignored = {key(item).removeprefix(POSITION) for item in (choice.ignore or "").split(",")} - {""}
    waived = {i for i in range(table.width) if str(table.position(i)) in ignored}
    waived |= {i for i, name in enumerate(header) if key(name) in ignored}
    suspects = [i for i in _suspects(table, taken) if i not in waived]
    pooled = [i for i, name in enumerate(header) if key(name) in selecting and i not in waived]
    if columns.keys() <= {*_CANDIDATES, "--baseline"} and len(taken) == table.width:
        table.keep_empty_rows()  # no id or truth shows that such a row is no example
    truth = [i for each in named if each.option == "--truth" for i in columns["--truth"]]
    if truth and not table.where.watched:
        table.where.watch(truth)
    numeric = list(dict.fromkeys(i for n in named if n.as_numbers for i in columns[n.option]))
    textual = [i for n in named if not n.as_numbers for i in columns[n.option]]
    textual = list(dict.fromkeys([*textual, *suspects, *pooled]))
    wanted = Wanted(numeric, textual, parse, {*suspects}, is_named_suspect, lists)
    numbers, texts = take(table, wanted)
    labels = dict(zip(textual, texts, strict=True))
    if truth and table.where.watched == truth and truth[0] in labels:
        elsewhere = [cell for (cell,) in table.where.combinations]
        labels[truth[0]] = labels[truth[0]].replace(elsewhere=elsewhere)
    if "--id" in columns:
        for i in pooled:
            _check_one_model(table, labels[i], labels[columns["--id"][0]])

    def of(each: Named) -> Numbers | list[Labels]:
        if not each.as_numbers:
            return [labels[i] for i in columns[each.option]]
        part = _some(numbers, [numeric.index(i) for i in columns[each.option]])
        if each.per_class and table.names is None:  # positions are no labels
            part = part.replace(names=None)
        return part.replace(confirmed=are_positions(each.text))

    late = [column for column in table.late_columns() if key(column.name or "") not in ignored]
    return ResultColumns(
        {each.option: of(each) for each in named},
        [*(labels[i] for i in suspects), *late],
        table.name,
        {labels[i].name or "" for i in waived if i in labels},
    )


def _suspects(table: Table, used: Collection[int]) -> list[int]:
    """The other columns that could show the rows not to be one model's test examples."""
    header, found = table.names or (), {*table.plain_columns()}
    for i, name in enumerate(header):
        item = _METRIC_NAME.match(name)
        if is_named_suspect(name) or (item and any(header[j].startswith(item[1]) for j in used)):
            found.add(i)
    return sorted(found - {*used, *table.unreadable})


def _find(table: Table, named: Sequence[Named]) -> dict[str, list[int]]:
    if table.own_label:
        raise InputError(
            f"{table.name} is LIBSVM text, which holds features. Give a table of results."
        )
    columns = {
        n.option: find_columns(table, n.text, n.option)
        if n.several
        else [find_column(table, n.text, n.option)]
        for n in named
    }
    for one, other in (("--pred", "--truth"), ("--baseline", "--truth")):
        if {*columns.get(one, ())} & {*columns.get(other, ())}:
            raise InputError(
                f"{one} includes the {other} column, which makes no mistakes. Check both."
            )
    own = next((columns[option] for option in _CANDIDATES if option in columns), ())
    if {*own} & {*columns.get("--baseline", ())}:
        raise InputError("--baseline is one of the candidate's columns, and would tie with itself.")
    return columns


def _check_one_model(table: Table, column: Labels, ids: Labels) -> None:
    if varies_within(column, [ids]):
        raise InputError(
            f"rows of {table.name} that share an id differ in {column.source}, so their mean "
            "would pool several models.",
            Way("they are different models", do="give each side one value of that column"),
            Way("they are runs of one model", add={"ignore": column.typed}),
        )


def _some(numbers: Numbers, columns: list[int]) -> Numbers:
    if columns == list(range(numbers.matrix.shape[1])):
        return numbers
    return numbers.replace(
        matrix=numbers.matrix[:, columns],
        place=lambda row, j: numbers.place(row, columns[j]),
        names=numbers.names and [numbers.names[j] for j in columns],
        narrow={j: numbers.narrow[i] for j, i in enumerate(columns) if i in numbers.narrow},
    )
