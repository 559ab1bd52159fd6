"""A caller's pandas index, checked as the unused columns of a file are."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lrnbound.data.arrays import Labels
from lrnbound.data.independence import Rows, check_repeats, check_test_rows
from lrnbound.data.measure.groups import Grouping
from lrnbound.data.measure.inputs import as_label_columns
from lrnbound.data.measure.scoring import Columns, Scoring
from lrnbound.errors import quoted
from lrnbound.theory.metrics import takes_clusters
from lrnbound.theory.parameters import Array


def check_test_index(
    columns: Columns, scoring: Scoring, grouping: Grouping, id: Labels | None = None
) -> None:
    """Stops unless the index, and the named groups, fit one model's test examples, each once."""
    given = columns.given()
    groups, clusters, ids = map(_own_labels, (grouping.by, grouping.clusters, [id] if id else []))
    named = [c for c in (*groups, *(clusters or ids)) if c.name and not c.name.isdigit()]
    levels = _levels(*given.values())
    if not levels and not named:
        return
    keyword, data = next(iter(given.items()))
    results = as_label_columns(data, keyword)[0]
    offers = ["by", "cluster"] if takes_clusters(scoring.metric, bool(scoring.quantile)) else ["by"]
    truth = results if keyword == "truth" else None
    rows = Rows(levels, named, groups, clusters, ids, truth, offers=offers)
    is_filled = truth is None and scoring.fill_missing is not None
    check_test_rows(rows if is_filled else rows.with_results(results), f"`{keyword}`")


def check_training_index(data: Array, labels: Labels | None = None) -> None:
    """Stops if the index shows that a training set's examples repeat."""
    check_repeats(Rows(_levels(data), truth=labels), "`data`")


def _own_labels(columns: Sequence[Labels]) -> list[Labels]:
    """The columns that a caller gave. Those of a file were checked as it was read."""
    return [column for column in columns if column.provenance is None]


def _levels(*arrays: Array) -> list[Labels]:
    """Each level of the first index among them, which the others are known to share."""
    parts = [x for data in arrays for x in (data.values() if isinstance(data, Mapping) else [data])]
    index: Any = next((x.index for x in parts if hasattr(getattr(x, "index", 0), "nlevels")), None)
    if index is None or (index.names == [None] and index.is_unique):
        return []
    levels = []
    for i, name in enumerate(index.names):
        codes, values = index.get_level_values(i).factorize()
        called = quoted(str(name)) if name is not None else str(i)
        levels.append(
            Labels(
                codes=np.where(codes < 0, len(values), codes),
                words=[*map(str, values), ""],
                name=None if name is None else str(name),
                source="the index" if index.nlevels == 1 else f"the level {called} of the index",
            )
        )
    return levels
