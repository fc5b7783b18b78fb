import pytest

from team_creator.profile.languages import MIN_PROBED_BYTES, rank_languages
from team_creator.profile.packages.find import MIN_SAME_NAME, find_packages
from tests.support import scan_files

LANGUAGE_CASES = {
    "numeric table": ({"table.c": "0x1f, 20,\n" * (MIN_PROBED_BYTES // 10)}, "Rust"),
    "numeric table below the size limit": ({"table.c": "0x1f, 20,\n" * (MIN_PROBED_BYTES // 10 - 1)}, "C"),
    "large code file": ({"engine.c": "sum += 20;\n" * MIN_PROBED_BYTES}, "C"),
    "Qt translation": ({"de.ts": '<?xml version="1.0"?>' + "<message/>" * 99}, "Rust"),
    "TypeScript": ({"de.ts": "export {};" * 99}, "TypeScript"),
}


@pytest.mark.parametrize(("files", "expected"), LANGUAGE_CASES.values(), ids=LANGUAGE_CASES.keys())
def test_rank_languages_ignores_data(tmp_path, files, expected):
    assert rank_languages(scan_files(tmp_path, {"main.rs": "fn main() {}"} | files))[0].name == expected


@pytest.mark.parametrize(
    ("directories", "is_package"),
    [
        (["example-app"], False),
        (["shop/project_template"], False),
        (["sampler"], True),
        ([f"tool/cases/{index}" for index in range(MIN_SAME_NAME)], False),
        ([f"tool/cases/{index}" for index in range(MIN_SAME_NAME - 1)], True),
        ([f"functions/{index}" for index in range(MIN_SAME_NAME)], True),
    ],
)
def test_find_packages_skips_sample_projects(tmp_path, directories, is_package):
    files = {f"{directory}/package.json": {"name": "app"} for directory in directories}
    repo = scan_files(tmp_path, files | {"tool/package.json": {"name": "tool"}})
    assert {package.path for package in find_packages(repo)} == {"tool", *directories * is_package}


def test_find_packages_reads_pixi_targets_and_features(tmp_path):
    manifest = '[dependencies]\npolars = "*"\n[target.linux-64.pypi-dependencies]\njax = "*"\n'
    manifest += '[feature.test.dependencies]\npytest = "*"\n'
    (package,) = find_packages(scan_files(tmp_path, {"pixi.toml": manifest}))
    scopes = {dependency.name: dependency.scope for dependency in package.dependencies}
    assert (package.manager, scopes) == (
        "pixi",
        {"pypi:polars": "runtime", "pypi:jax": "runtime", "pypi:pytest": "dev"},
    )
