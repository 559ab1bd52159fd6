"""Where a run's output goes. None may be written over an input, or over another output."""

import os
import stat
import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any, TextIO

from lrnbound.ask.rows import Answers
from lrnbound.cli.options import flag
from lrnbound.errors import InputError, quoted
from lrnbound.output.files import AtomicFile, named_descriptor
from lrnbound.output.formats import render

_WRITTEN = ("output", "plot", "save_weights")
Identity = tuple[int, int] | str | None  # None for a device or a pipe, where nothing can be lost


def open_outputs(
    values: Mapping[str, Any], stack: ExitStack, read: Iterable[str] = ()
) -> dict[str, AtomicFile]:
    """The file of each option. Open them first, so that a bad path stops a run before its work."""
    for name in ("title", "plot_size"):
        if name in values and "plot" not in values:
            raise InputError(f"{flag(name)} is about a plot, so it needs --plot FILE.")
    return {
        option: stack.enter_context(AtomicFile(values[option], flag(option)))
        for option in _files_to_write(values, read)
    }


def write(answers: Answers, form: str, values: Mapping[str, Any], file: AtomicFile | None) -> None:
    """Writes to the file, or else to stdout."""
    for text in render(answers, form, "verbatim" in values, file is None and sys.stdout.isatty()):
        (file.write if file else sys.stdout.write)(text)


def _files_to_write(values: Mapping[str, Any], read: Iterable[str]) -> list[str]:
    owners: dict[Identity, str] = {}
    for path in read:
        owners |= dict.fromkeys(_read_from(path), "a source")
    for name in ("data", "weights", "truth_data", "baseline_data", "cases"):
        if name in values:
            for identity in _read_from(values[name]):
                owners.setdefault(identity, flag(name))
    if values.get("output", "-") == "-":
        owners.setdefault(_of_stream(sys.stdout), "stdout")
    written = [name for name in _WRITTEN if values.get(name, "-") != "-"]
    for name in written:
        identity = _of_path(values[name])
        owner = owners.setdefault(identity, flag(name))
        appended = named_descriptor(values[name]) is not None
        harmless = appended and owner == "stdout"
        if identity is not None and owner != flag(name) and not harmless:
            raise InputError(
                f"{flag(name)} would write over {quoted(values[name])}, the file of {owner}. "
                "Choose another path."
            )
        owners[identity] = owner if appended else flag(name)
    return written


def _read_from(path: str) -> list[Identity]:
    if path == "-":
        return [_of_stream(sys.stdin)]
    if not os.path.isdir(path):
        return [_of_path(path)]
    from lrnbound.data.files.containers import folder_files

    return list(map(_of_path, folder_files(path)))


def _of_path(path: str) -> Identity:
    try:
        return _identity(os.stat(path))
    except (OSError, ValueError):
        return os.path.realpath(path)


def _of_stream(stream: TextIO) -> Identity:
    try:
        return _identity(os.fstat(stream.fileno()))
    except (OSError, ValueError):
        return None


def _identity(status: os.stat_result) -> Identity:
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
