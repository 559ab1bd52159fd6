"""The evidence for each model and group of a test set."""

from collections.abc import Iterator
from typing import NamedTuple

from lrnbound.arrays import Labels, remembered_for
from lrnbound.evidence import Count, Evidence, Range
from lrnbound.measure.examples import Columns, Examples, Scoring, examples_of
from lrnbound.measure.groups import as_groups, as_ids, groups
from lrnbound.measure.inputs import as_label_columns, as_labels, check_aligned
from lrnbound.measure.values import Values
from lrnbound.numerics.reals import Exact
from lrnbound.parameters import Array


class Model(NamedTuple):
    name: str | None
    group: str | None
    seen: Evidence  # of its loss, which for a score is the mirror image
    variance: Exact | None = None  # the unbiased one


def measured_models(
    columns: Columns, scoring: Scoring, span: Range | None, cluster: Array | None, by: Array | None
) -> list[Model]:
    def work() -> list[Model]:
        check_aligned(**columns.given(), cluster=cluster, by=by)
        examples = examples_of(columns, scoring, span, grouping_columns(cluster, by, scoring))
        found = []
        for name, group, values in each_group(examples, clustered=cluster is not None):
            if examples.are_mistakes and cluster is None:
                seen = Count(len(values.array), int(values.array.sum()), span)
                found.append(Model(name, group, seen))
            else:
                tally, variance = values.tally(span)
                losses = tally.mirrored() if examples.are_scores else tally
                found.append(Model(name, group, losses, variance))
        return found

    return remembered_for(columns.given().values(), (scoring, span), work)


def grouping_columns(cluster: Array | None, by: Array | None, scoring: Scoring) -> list[Labels]:
    """To go beside the examples: the clusters, if any, and then the groups."""
    clusters = [] if cluster is None else [as_ids(as_labels(cluster, "cluster"))]
    grouping = [] if by is None else as_groups(as_label_columns(by, "by"), scoring.labels.exact)
    return [*clusters, *grouping]


def each_group(
    examples: Examples, clustered: bool
) -> Iterator[tuple[str | None, str | None, Values]]:
    """Each model's name, with each group's name and values. A cluster's value is its mean."""
    grouping = examples.beside[1:] if clustered else examples.beside
    parts = list(groups(grouping, len(examples.values[0].array)))
    for name, every in zip(examples.names, examples.values, strict=True):
        for group, rows in parts:
            values = every.rows(rows)
            yield name, group, values.means(examples.beside[0].codes[rows]) if clustered else values
