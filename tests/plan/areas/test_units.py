import pytest

from team_creator.model.base import Location
from team_creator.model.code import Definition
from team_creator.plan.areas.units import build_units, list_handwritten_code
from tests.plan.support import make_files, make_profile


@pytest.mark.parametrize(("parsed_count", "expected"), [(3, 9), (4, 16), (5, 20), (50, 100)])
def test_build_units_limits_weight_of_parsed_file(parsed_count, expected):
    definitions = [Definition("job", "", Location(path)) for path in make_files("app/m{}.py", parsed_count)]
    profile = make_profile(make_files("app/m{}.py", 100), definitions=definitions)
    assert [unit.domain_weights for unit in build_units(profile, list_handwritten_code(profile))] == [
        {"jobs": expected}
    ]
