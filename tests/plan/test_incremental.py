import pytest

from team_creator.model.plan_state import Area, PlanState
from team_creator.plan.areas.units import list_handwritten_code
from team_creator.plan.incremental import update_layout
from team_creator.plan.layout import Layout
from tests.plan.support import make_commits, make_files, make_profile, make_rules


def update_saved_layout(profile, saved_rules, fresh_rules):
    saved_areas, fresh_areas = (
        tuple({rule.role: Area(rule.role, ()) for rule in rules}.values()) for rules in (saved_rules, fresh_rules)
    )
    state = PlanState("shop", 5, saved_areas, saved_rules)
    return update_layout(Layout(fresh_areas, fresh_rules), state, profile, list_handwritten_code(profile), 5)


@pytest.mark.parametrize(
    ("unowned_count", "owned_count", "expected"),
    [(5, 0, ["core"]), (6, 0, ["core", "web"]), (10, 11, ["core"]), (10, 10, ["core", "web"])],
)
def test_update_layout_adds_area_for_enough_unowned_files(unowned_count, owned_count, expected):
    paths = ["app/a.py", *make_files("web/m{}.ts", unowned_count), *make_files("app/ui/m{}.ts", owned_count)]
    fresh_rules = make_rules(core="/app/**", web="/web/** /app/ui/**")
    layout = update_saved_layout(make_profile(paths), make_rules(core="/app/**"), fresh_rules)
    assert [area.role for area in layout.areas] == expected


@pytest.mark.parametrize(
    ("spanning_count", "commit_count", "expected"), [(14, 100, False), (15, 100, True), (29, 29, False), (30, 30, True)]
)
def test_update_layout_recommends_replan_above_gain_and_commit_thresholds(spanning_count, commit_count, expected):
    commits = make_commits(spanning_count, "a/x.py", "b/x.py") + make_commits(
        commit_count - spanning_count, "a/x.py", "a/y.py"
    )
    profile = make_profile(["a/x.py", "a/y.py", "b/x.py"], commits=commits)
    assert (
        bool(update_saved_layout(profile, make_rules(a="/a/**", b="/b/**"), make_rules(core="/**")).advice) == expected
    )
