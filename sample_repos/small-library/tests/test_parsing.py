import pytest

from timespan import parse_duration


def test_adds_the_parts():
    assert parse_duration("1h30m") == 5400


def test_refuses_other_text():
    with pytest.raises(ValueError):
        parse_duration("soon")
