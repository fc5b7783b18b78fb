"""Base classes and source locations shared by all stages."""

from msgspec import Struct


class Value(Struct, frozen=True):
    """An immutable record that compares by its fields and converts to and from JSON."""


class Table(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A TOML table, in which an unknown key is an error."""


class Location(Value, frozen=True, omit_defaults=True):
    path: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


class Diagnostic(Value, frozen=True, order=True):
    """A non-fatal report that `path` could not be read."""

    path: str
    message: str
