"""The base of the small frozen records that the core is made of."""

from typing import Any, ClassVar, NoReturn, Self, dataclass_transform


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record:
    """Like a frozen dataclass with keyword fields, and it runs `_check` whenever one is made.

    `dataclasses` compiles code for each class, about 1 ms apiece, which for the records that one
    command needs would add an eighth to its start-up.
    """

    _fields: ClassVar[dict[str, None]] = {}
    _required: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        own = [
            n for n, t in cls.__annotations__.items() if getattr(t, "__origin__", t) is not ClassVar
        ]
        cls._fields = cls._fields | dict.fromkeys(own)
        cls._required = frozenset(name for name in cls._fields if not hasattr(cls, name))

    def __init__(self, **fields: Any) -> None:
        if not self._required <= fields.keys() <= self._fields.keys():
            takes = ", ".join(self._fields) or "no keywords"
            raise TypeError(f"{type(self).__name__} takes {takes}; got {', '.join(fields)}")
        self.__dict__.update(fields)
        self._check()

    def _check(self) -> None:
        """Raises InputError if the fields make no sense."""

    def _values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields}

    def __replace__(self, **fields: Any) -> Self:
        return type(self)(**self._values() | fields)

    replace = __replace__

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} is frozen; use .replace({name}=...)")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash((type(self), *self._values().values()))

    def __repr__(self) -> str:
        kind = type(self)
        given = [f"{n}={v!r}" for n, v in self._values().items() if v is not getattr(kind, n, kind)]
        return f"{kind.__name__}({', '.join(given)})"
