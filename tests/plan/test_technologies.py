import pytest

from team_creator.model.packages import Package
from team_creator.plan.technologies import select_technologies
from tests.plan.support import make_context, make_files, make_profile, make_technology


def select_core_technologies(paths, stack, **fields):
    work = make_context(make_profile(paths, **fields)).work["core"]
    return select_technologies(stack, work, ("api",))


@pytest.mark.parametrize(("file_count", "expected"), [(24, 0), (25, 1)])
def test_select_technologies_requires_share_of_files_in_declaring_package(file_count, expected):
    paths = make_files("app/m{}.py", file_count) | make_files("lib/m{}.py", 100 - file_count)
    stack = [make_technology("Flask", "api", package="app")]
    items, _ = select_core_technologies(paths, stack, packages=[Package("app", "pypi", ("app/setup.py",))])
    assert len(items) == expected


@pytest.mark.parametrize(("file_count", "expected"), [(9, 0), (10, 1)])
def test_select_technologies_requires_share_of_files_in_language(file_count, expected):
    paths = make_files("m{}.py", file_count) | make_files("m{}.go", 100 - file_count)
    items, _ = select_core_technologies(paths, [make_technology("Flask", "api", languages=("Python",))])
    assert len(items) == expected


@pytest.mark.parametrize(("owned_count", "expected"), [(24, ()), (25, ("Flask: no async views",))])
def test_select_technologies_requires_share_of_importers_for_notes(owned_count, expected):
    technology = make_technology("Flask", "api", make_files("m{}.py", 100), notes=("no async views",))
    _, notes = select_core_technologies(make_files("m{}.py", owned_count), [technology])
    assert notes == expected


def test_select_technologies_limits_items_and_notes():
    items, notes = select_core_technologies(
        ["a.py"], [make_technology(name, "api", notes=("old",)) for name in "ABCDEF"]
    )
    assert ([item.name for item in items], notes) == (list("ABCDE"), ("A: old", "B: old"))
