"""Finds the columns that an option names."""

from lrnbound.data.cells import key, tidy
from lrnbound.data.files.table import POSITION, Table
from lrnbound.errors import InputError, Way, listed, quoted, suggestion


def find_columns(table: Table, text: str | None, option: str) -> list[int]:
    """Each item is a name, in any letter case, or else a position counted from 1."""
    if text is None:
        return []
    whole = "," in text and key(text) in map(key, table.names or ())
    items = [text] if whole else text.split(",")
    return list(dict.fromkeys(_find(table, tidy(item), option) for item in items))


def find_column(table: Table, text: str, option: str) -> int:
    first, *more = find_columns(table, text, option)
    if more:
        raise InputError(f"{option} takes one column, got {quoted(text)}.")
    return first


def are_positions(text: str) -> bool:
    return all(item.strip().removeprefix(POSITION).isdigit() for item in text.split(","))


def last_position(*lists: str | None) -> int:
    """The highest position that comma-separated options give, or 0."""
    items = [item for text in lists if text for item in text.split(",")]
    digits = [item.strip().removeprefix(POSITION) for item in items]
    return max((int(x) for x in digits if x.isdecimal() and len(x) < 12), default=0)


def wanted_names(*lists: str | None) -> set[str]:
    """The keys of the columns that comma-separated options call by name."""
    items = [item for text in lists if text for item in (text, *text.split(","))]
    return {key(item) for item in items if not item.strip().isdigit()} - {""}


def _find(table: Table, item: str, option: str) -> int:
    names = list(map(tidy, table.names or ()))
    positions = range(table.position(0), table.position(table.width - table.own_label))
    digits = item if item in names else item.removeprefix(POSITION)
    is_position = digits.isascii() and digits.isdigit() and len(digits) < 12
    if is_position and int(digits) in positions:
        column = positions.index(int(digits))
        if item in names and names[column] != item:
            raise _name_or_position(table, item, column, names, option)
        return column
    matches = [i for i, name in enumerate(names) if name == item]
    matches = matches or [i for i, name in enumerate(names) if key(name) == key(item)]
    if len(matches) == 1 and item:
        return matches[0]
    if item and not matches and not is_position:
        added = table.add_column(item, option)
        if added is not None:
            return added
    if option == "--id" and not (matches or is_position):
        raise table.lacks_id(item)
    if len(matches) > 1 and item:
        shared = listed(str(table.position(i)) for i in matches)
        advice = f"Columns {shared} share that name; give a position."
    elif table.names is None or is_position:
        lead = "Give" if is_position else "It has no header, so give"
        advice = f"{lead} a position from {positions.start} to {positions.stop - 1}."
    else:
        advice = suggestion(item, [n if n.isprintable() else ascii(n)[1:-1] for n in names])
        advice += table.encoding_note
    raise InputError(f"{option}: {table.name} has no single column {quoted(item)}. {advice}")


def _name_or_position(
    table: Table, item: str, column: int, names: list[str], option: str
) -> InputError:
    keyword = option.removeprefix("--").replace("-", "_")

    def meaning(condition: str, typed: str) -> Way:
        return Way(condition, do=f"write {typed} for that {item} in `{keyword}`")

    return InputError(
        f"{option} {item} may be the column named {quoted(item)}, or the one at position {item}, "
        f"which is named {quoted(names[column])}.",
        meaning("it is the name", table.typed(names.index(item))),
        meaning("it is the position", POSITION + item),
    )
