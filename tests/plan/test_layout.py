import pytest

from team_creator.plan.areas.units import list_handwritten_code
from team_creator.plan.layout import plan_layout
from tests.plan.support import make_files, make_profile


@pytest.mark.parametrize(
    ("source_count", "max_builders", "expected"),
    [
        (5, 5, ["docs"]),
        (6, 5, ["core"]),
        (99, 5, ["core"]),
        (100, 5, ["core", "docs"]),
        (100, 1, ["core"]),
        (100, 2, ["core", "docs"]),
    ],
)
def test_plan_layout_adds_support_area_to_large_or_nearly_empty_project(source_count, max_builders, expected):
    profile = make_profile(make_files("app/m{}.py", source_count) | make_files("docs/p{}.md", 30))
    layout = plan_layout(profile, list_handwritten_code(profile), "shop", max_builders)
    assert [area.role for area in layout.areas] == expected
