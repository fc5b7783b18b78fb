"""Records that both the lock file and the JSON report contain."""

from team_creator.model.base import Value


class LocationRecord(Value, frozen=True, omit_defaults=True):
    path: str
    line: int | None = None


class OwnershipRecord(Value, frozen=True):
    pattern: str
    agent: str
