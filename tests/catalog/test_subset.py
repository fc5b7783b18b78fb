from team_creator.catalog.load import load_builtin_catalog, load_catalog_subset


def test_load_catalog_subset_matches_full_catalog():
    entries = load_builtin_catalog().entries
    assert load_catalog_subset(entries, {}).entries == entries
    assert list(load_catalog_subset(["react", "no-such-entry"], {}).entries) == ["react"]
