"""Durations as people write them. The numbers suit Celery's `countdown` and pandas alike."""

from timespan.formatting import format_duration
from timespan.parsing import parse_duration

__all__ = ["format_duration", "parse_duration"]
