"""Where text goes: standard streams that may fail, and files that appear whole or not at all."""

import errno
import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self, TextIO

from lrnbound.errors import InputError, quoted

# What must be undone if a signal ends the process, as no `finally` runs then.
ON_SIGNAL: set[Callable[[], object]] = set()


class ClosedPipe(BaseException):
    """The reader has what it wanted, as after `| head`. Like Ctrl-C, this ends a run quietly."""


def is_closed_pipe(error: OSError) -> bool:
    return error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL)


def terminal_width(stream: TextIO) -> int:
    """The number of columns of the terminal behind a stream, unless COLUMNS overrules it."""
    with suppress(OSError, ValueError):
        return int(os.environ.get("COLUMNS") or os.get_terminal_size(stream.fileno()).columns) or 80
    return 80


def guard_streams() -> None:
    """From here on, a fault in stdout is an InputError, and one in stderr changes nothing."""
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            # Opened the wrong way round, it fails when used, and no other file can take its place.
            flags, mode = (os.O_RDONLY, "w") if descriptor else (os.O_WRONLY, "r")
            setattr(sys, name, open(os.open(os.devnull, flags), mode))  # noqa: SIM115
    for name, kind in (("stdout", _Results), ("stderr", _Messages)):
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            setattr(sys, name, kind(stream.detach(), "utf-8", "backslashreplace", newline="\n"))


class _Messages(io.TextIOWrapper):
    def write(self, text: str) -> int:
        try:
            super().write(text)
            super().flush()
        except OSError as error:
            with suppress(OSError):  # or Python would try the same bytes again on its way out
                os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            self.failed(error)
        return len(text)

    def failed(self, error: OSError) -> None:
        """There is nowhere to say so, and the exit status must stay that of the run."""


class _Results(_Messages):
    def failed(self, error: OSError) -> None:
        """Typer and Rich would each turn an OSError into exit status 1, that of a failed gate."""
        if is_closed_pipe(error):
            raise ClosedPipe from None
        cause = "stdout is closed" if error.errno == errno.EBADF else error.strerror
        raise InputError(f"cannot write the results: {cause}.") from None


def named_descriptor(path: str) -> int | None:
    """The open file that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(40):
        folder, name = os.path.split(path)
        folder = os.path.realpath(folder)
        if name.isdigit() and re.fullmatch(rf"/dev/fd|/proc/{os.getpid()}(/task/\d+)?/fd", folder):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


class AtomicFile:
    """Written beside its target, and moved over it by `commit`. Without that, nothing changes."""

    def __init__(self, path: str, option: str) -> None:
        self.path, self._option = path, option
        self._draft: str | None = None
        self._descriptor: int | None = None
        with self._reporting():
            # A device, a pipe or a file that the shell has opened is written to, not replaced.
            self._inherited = named_descriptor(path)
            special = os.path.exists(path) and not os.path.isfile(path)
            self._direct = special or self._inherited is not None
            self._target = path if self._direct else os.path.realpath(path)
            if not path or path.endswith(os.sep) or os.path.isdir(path):
                raise IsADirectoryError(0, "it is a folder, not a file")
            if (
                not self._direct
            ):  # a trial: the draft itself is made when there is something to write
                self._open()
                self._discard()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._discard()

    def write(self, content: str | bytes) -> None:
        data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
        with self._reporting():
            descriptor = self._open()
            while data:
                data = data[os.write(descriptor, data) :]

    def commit(self) -> None:
        with self._reporting():
            descriptor = self._open()
            if self._draft is not None:
                with suppress(FileNotFoundError):
                    os.chmod(self._draft, stat.S_IMODE(os.stat(self._target).st_mode))
                os.fsync(descriptor)
                os.close(descriptor)
                self._descriptor = None
                os.replace(self._draft, self._target)
                self._draft = None

    def _open(self) -> int:
        if self._descriptor is None and self._inherited is not None:
            self._descriptor = os.dup(self._inherited)  # which keeps its place, and its appending
        if self._descriptor is None:
            flags = os.O_WRONLY | getattr(os, "O_BINARY", 0)
            if not self._direct:
                name = f".lrnbound-{os.urandom(6).hex()}.part"
                self._draft = os.path.join(os.path.dirname(self._target), name)
                flags |= os.O_CREAT | os.O_EXCL
                ON_SIGNAL.add(self._discard)
            self._descriptor = os.open(self._draft or self._target, flags, 0o666)
        return self._descriptor

    def _discard(self) -> None:
        if self._descriptor is not None:
            with suppress(OSError):  # a signal may come just after it was closed
                os.close(self._descriptor)
        if self._draft is not None:
            with suppress(OSError):
                os.unlink(self._draft)
        self._descriptor = self._draft = None
        ON_SIGNAL.discard(self._discard)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if self._descriptor is not None and is_closed_pipe(error):
                raise ClosedPipe from None
            missing = isinstance(error, FileNotFoundError)
            cause = "its folder does not exist. Create it first" if missing else error.strerror
            raise InputError(f"cannot write {self._option} {quoted(self.path)}: {cause}.") from None
