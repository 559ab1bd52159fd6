"""Notes, warnings and progress, on stderr."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from lrnbound.cli.options import as_flags
from lrnbound.errors import InputError
from lrnbound.notices import Advance, Listener
from lrnbound.output.files import ON_SIGNAL, terminal_width

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 1.0  # seconds


class Console(Listener):
    def __init__(self, strict: bool = False) -> None:
        self._strict = strict
        self._said: set[str] = set()
        self._bars: Progress | None = None

    def say(self, text: str) -> None:
        """Prints a message. Its later lines, the ways out of a doubt, are set in."""
        first, *ways = as_flags(text).split("\n")
        lines = [first, *(f"  {way}" for way in ways)]
        if sys.stderr.isatty():
            lines = [_wrapped(line, max(20, terminal_width(sys.stderr))) for line in lines]
        print("\n".join(lines), file=sys.stderr)

    def note(self, text: str) -> None:
        self._say_once(f"Note: {text}", text)

    def warn(self, text: str, topic: str) -> None:
        if self._strict:
            cause, end, ways = text.partition("\n")
            raise InputError(f"{cause} (--strict makes this warning an error.){end}{ways}")
        self._say_once(f"Warning: {text}", topic)

    def _say_once(self, text: str, topic: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            self.say(text)

    @contextmanager
    def task(self, label: str, total: int | None = None) -> Iterator[Advance]:
        """Reports progress. On a terminal a bar appears after a second, and leaves no trace."""
        if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
            yield lambda amount: None
            return
        with ExitStack() as stack:
            bars = self._bars or stack.enter_context(self._showing())
            task = bars.add_task(label, total=total)
            stack.callback(bars.remove_task, task)
            yield lambda amount: bars.advance(task, amount)

    @contextmanager
    def _showing(self) -> Iterator["Progress"]:
        from threading import Timer

        import rich.console
        from rich.progress import Progress

        def start() -> None:
            ON_SIGNAL.add(erase)
            bars.start()

        def erase() -> None:
            os.write(2, b"\r\x1b[2K" + b"\x1b[1A\x1b[2K" * (len(bars.tasks) - 1) + b"\x1b[?25h")

        screen = rich.console.Console(stderr=True)
        self._bars = bars = Progress(console=screen, transient=True, redirect_stdout=False)
        timer = Timer(_PATIENCE, start)
        timer.start()
        try:
            yield bars
        finally:
            timer.cancel()
            timer.join()
            if bars.live.is_started:
                bars.stop()
            ON_SIGNAL.discard(erase)
            self._bars = None


def _wrapped(line: str, width: int) -> str:
    from textwrap import fill

    indent = "    " if line.startswith(" ") else ""
    return fill(
        line, width, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False
    )


def stdout_is_file() -> bool:
    """Whether stdout is a regular file.

    If not, results may reach the screen at any time, and a progress bar would garble them.
    """
    try:
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except (OSError, ValueError):
        return False
