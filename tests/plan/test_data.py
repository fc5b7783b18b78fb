from team_creator.catalog.layouts import load_layouts
from team_creator.catalog.load import load_builtin_catalog
from team_creator.plan.roles import load_roles


def test_layouts_reference_existing_technologies_and_domains():
    assert load_layouts().keys() <= load_builtin_catalog().entries.keys()
    assert {domain for layout in load_layouts().values() for domain in layout} <= load_roles().domains.keys()
