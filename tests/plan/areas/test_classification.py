import pytest

from team_creator.model.paths import ROOT
from team_creator.plan.areas.classification import Category, classify_units
from tests.plan.support import make_unit


def classify_first_unit(*units):
    groups = classify_units(units, (), (), {"website"})
    return next(category for category, members in groups.items() if units[0] in members)


@pytest.mark.parametrize(
    ("locales", "expected"), [("de es fr it nl", Category.PRODUCT), ("de es fr it nl pl", Category.INCIDENTAL)]
)
def test_classify_units_requires_six_locales_for_translations(locales, expected):
    assert (
        classify_first_unit(*(make_unit(f"lang/{code}", 1) for code in locales.split()), make_unit("app", 10))
        == expected
    )


@pytest.mark.parametrize(("file_count", "expected"), [(49, Category.INCIDENTAL), (50, Category.PRODUCT)])
def test_classify_units_treats_small_root_as_configuration(file_count, expected):
    assert classify_first_unit(make_unit(ROOT, file_count), make_unit("app", 1000 - file_count)) == expected


@pytest.mark.parametrize(("script_count", "expected"), [(79, Category.PRODUCT), (80, Category.SCRIPTS)])
def test_classify_units_detects_script_directory_by_share(script_count, expected):
    units = make_unit("ops", script_count, ".sh"), make_unit("ops/lib", 100 - script_count), make_unit("app", 100)
    assert classify_first_unit(*units) == expected


@pytest.mark.parametrize(
    ("directory", "suffix", "category", "max_file_count"),
    [
        ("cloud", ".tf", Category.DEPLOYMENT, 10),
        ("ops", ".sh", Category.SCRIPTS, 20),
        ("tools", ".py", Category.TOOLS, 40),
        ("website", ".ts", Category.SITE, 40),
        ("parser/resources", ".py", Category.INCIDENTAL, 200),
    ],
)
def test_classify_units_promotes_category_that_outnumbers_product(directory, suffix, category, max_file_count):
    units = [make_unit(directory, count, suffix, package="parser") for count in (max_file_count, max_file_count + 1)]
    assert [classify_first_unit(unit, make_unit("app", 10)) for unit in units] == [category, Category.PRODUCT]
