"""What holds files: a zip archive of one, or a folder of parts."""

import io
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError

from lrnbound.data.files import limits
from lrnbound.data.files.source import Blocks, Source, damaged, read_blocks, survey, unpacked
from lrnbound.errors import InputError, quoted

_MOST_PARTS = 20_000
_NO_MEMBER = re.compile(r"/$|^__MACOSX/|(^|/)\.DS_Store$")


@contextmanager
def _archive(name: str, stored: str | bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(stored if isinstance(stored, str) else io.BytesIO(stored)) as archive:
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, OSError, ValueError, RuntimeError, LZMAError) as error:
        raise damaged(name, error) from None


def zip_member(name: str, stored: str | bytes, surveyed: bool) -> Source | None:
    """The one file in a zip archive, or None if the archive is a workbook."""
    with _archive(name, stored) as archive:
        parts = archive.infolist()
    if any(part.filename.lower() == "xl/workbook.xml" for part in parts):
        return None
    members = [part for part in parts if not _NO_MEMBER.search(part.filename)]
    if len(members) != 1:
        raise InputError(
            f"{name} is a zip archive of {len(members)} files, and no .xlsx workbook. Unpack it, "
            "and name one."
        )

    def blocks() -> Blocks:
        with _archive(name, stored) as archive:
            yield from read_blocks(archive.open(members[0]), name)

    if members[0].file_size > limits.MOST_BYTES:  # and zipfile gives no more than is stated
        raise limits.too_large(name)
    if surveyed:
        survey(name, blocks(), members[0].file_size)
    return unpacked(name, blocks())


def folder_files(folder: str) -> list[str]:
    """The files below a folder, in order, but for marks such as _SUCCESS and hidden ones."""

    def counts(name: str) -> bool:
        return not name.startswith(".") and ("=" in name or not name.startswith("_"))

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {quoted(error.filename)}: {error.strerror}.")

    found = []
    for root, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = filter(counts, folders)
        # A link to a folder is not followed, and is listed so that it is not lost in silence.
        links = [name for name in folders if os.path.islink(os.path.join(root, name))]
        found += [os.path.join(root, name) for name in (*filter(counts, names), *links)]
        if len(found) > _MOST_PARTS:
            raise InputError(f"{quoted(folder)} holds over {_MOST_PARTS:,} files. Name one file.")
    return sorted(found, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), path))
