import pytest

from team_creator.model.code import Module
from team_creator.model.paths import ROOT
from team_creator.plan.domains.by_path import DomainClassifier
from tests.plan.support import make_files, make_profile, make_technology


@pytest.mark.parametrize(
    ("parsed_count", "importer_count", "expected"),
    [(100, 24, set()), (100, 25, {"database"}), (0, 0, set()), (0, 1, {"database"})],
)
def test_classify_paths_requires_importers_to_confirm_directory_name(parsed_count, importer_count, expected):
    paths = list(make_files("models/m{}.py", 100))
    modules = {path: Module(path, "Python") for path in paths[:parsed_count]}
    profile = make_profile(paths, modules=modules, stack=[make_technology("Mapper", "orm", paths[:importer_count])])
    domains = DomainClassifier(profile).classify_paths("models", ROOT, profile.repo.by_directory["models"])
    assert set(domains.values()) == expected
