"""`lrnbound report`."""

from typing import Annotated

import typer

from lrnbound.cli import options as o

EXAMPLES = {
    "First a CSV of one family": "vc -d 500 -m 1e3..1e6:x2 --errors 0 -o vc.csv",
    "And one of another": "svm-margin --margin 0.1 -m 1e3..1e6:x2 --errors 0 -o margin.csv",
    "Two families in one figure": "report vc.csv margin.csv --plot figure.pdf",
    "Side by side, under names of your own": "report VC=vc.csv SVM=margin.csv --pivot source",
}


@o.taking(o.ANY_FILE, o.RENDERING)
def report(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE...", help="FILE, NAME=FILE or -.", show_default=False),
    ] = None,
    method: o.Method = None,
    x: o.X = None,
    y: o.Y = None,
    **shared: object,
) -> None:
    """Join CSVs that lrnbound wrote into one table or figure."""
    typed = locals() | shared
    from lrnbound.cli.joining import run_report
    from lrnbound.cli.request import plain_values

    run_report(files or (), plain_values(typed))
