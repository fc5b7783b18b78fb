from pathlib import Path

import pytest

from team_creator.model.packages import Package
from team_creator.model.paths import ROOT
from team_creator.plan.areas.candidate import AreaCandidate
from team_creator.plan.areas.naming import find_project_name, name_areas, serves_domain
from tests.plan.support import make_profile, make_unit


def make_area(**file_counts):
    return AreaCandidate([make_unit(path, count) for path, count in file_counts.items()], file_counts)


def list_roles(*areas):
    return list(name_areas(areas, make_profile(), "shop"))


@pytest.mark.parametrize(("file_count", "expected"), [(69, "billing-tax"), (70, "billing")])
def test_name_areas_uses_dominant_directory(file_count, expected):
    assert list_roles(make_area(catalog=200), make_area(billing=file_count, tax=100 - file_count))[1] == expected


@pytest.mark.parametrize(("nested_count", "expected"), [(30, "billing"), (31, "core")])
def test_name_areas_names_remainder_of_split_directory_core(nested_count, expected):
    assert (
        list_roles(make_area(catalog=200), make_area(billing=100), make_area(**{"billing/tax": nested_count}))[1]
        == expected
    )


@pytest.mark.parametrize(("directories", "expected"), [("abcde", "catalog"), ("abcdef", "core")])
def test_name_areas_names_root_with_many_directories_core(directories, expected):
    area = make_area(catalog=200, **dict.fromkeys([ROOT, *directories], 1))
    assert list_roles(area, make_area(billing=30))[0] == expected


@pytest.mark.parametrize(("length", "expected"), [(27, "a" * 27 + "-shop"), (28, "shop")])
def test_find_project_name_drops_leading_word_of_long_directory_name(length, expected):
    assert find_project_name(make_profile(root=Path("a" * length + "-shop"))) == expected


@pytest.mark.parametrize(("directory", "expected"), [("AcmeInc+shop", "shop"), ("notepad++-themes", "notepad-themes")])
def test_find_project_name_drops_owner_before_plus_sign(directory, expected):
    assert find_project_name(make_profile(root=Path(directory))) == expected


def test_name_areas_gives_core_to_enclosing_area_before_larger_nested_area():
    nested = make_area(**{"packages/server": 120, "packages/plugins": 100})
    assert list_roles(nested, make_area(packages=50)) == ["server-plugins", "core"]


def make_web_area(directory, file_count, **weights):
    return AreaCandidate([make_unit(directory, file_count, ".ts", domain_weights=weights)], [directory])


@pytest.mark.parametrize(("component_count", "expected"), [(30, ["backend", "frontend"]), (31, ["product", "landing"])])
def test_name_areas_gives_frontend_only_to_area_with_most_interface_code(component_count, expected):
    product = make_web_area("product", 100, api=40, frontend=component_count)
    assert list_roles(product, make_web_area("landing", 30, frontend=30)) == expected


def test_name_areas_omits_project_name_from_pair():
    assert list_roles(make_area(catalog=200), make_area(**{"vue-shop": 50, "svelte-shop": 40}))[1] == "vue-svelte"


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("example.org/acme/server/v2", "acme"),
        ("example.org/api", "shop"),
        ("example.org/acme/billing-api", "billing-api"),
    ],
)
def test_find_project_name_skips_component_name(module, expected):
    assert find_project_name(make_profile(packages=[Package(ROOT, "go", ("go.mod",), module)])) == expected


def test_name_areas_does_not_call_email_templates_frontend():
    assert list_roles(make_area(catalog=200), make_web_area("emails", 30, frontend=30))[1] == "emails"


@pytest.mark.parametrize(("template_count", "expected"), [(30, True), (31, False)])
def test_serves_domain_counts_files_of_other_areas(template_count, expected):
    scripts = make_web_area("scripts", 30, frontend=30)
    areas = [scripts, make_web_area("app", 100, frontend=template_count)]
    assert serves_domain("frontend", scripts, areas) == expected
