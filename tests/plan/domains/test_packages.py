import pytest

from team_creator.model.code import Module
from team_creator.model.paths import ROOT
from team_creator.plan.domains.packages import PackageStacks
from tests.plan.support import make_files, make_profile, make_technology


@pytest.mark.parametrize(("capability", "platform"), [("ui-framework", "frontend"), ("mobile", "mobile")])
@pytest.mark.parametrize(("importer_count", "is_platform"), [(14, False), (15, True)])
def test_platforms_require_share_of_importers(capability, platform, importer_count, is_platform):
    paths = list(make_files("src/m{}.ts", 100))
    modules = {path: Module(path, "TypeScript") for path in paths}
    profile = make_profile(paths, modules=modules, stack=[make_technology("Kit", capability, paths[:importer_count])])
    assert PackageStacks(profile).platforms == ({ROOT: platform} if is_platform else {})
