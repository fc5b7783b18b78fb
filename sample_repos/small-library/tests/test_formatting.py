from timespan import format_duration


def test_leaves_out_zero_units():
    assert format_duration(3601) == "1h1s"
