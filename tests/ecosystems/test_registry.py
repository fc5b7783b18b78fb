import subprocess
import sys
from collections import Counter

import pytest

from team_creator.ecosystem_specs import SPECS, load_spec
from team_creator.ecosystems import Plugin, registry
from team_creator.profile.commands import defaults
from tests.support import scan_files


@pytest.mark.parametrize("ecosystem", SPECS)
def test_load_plugin_has_a_reader_for_each_declared_format(ecosystem):
    expected = {key for key, manifest_format in SPECS[ecosystem].manifests.items() if manifest_format.tool}
    assert set(registry.load_plugin(ecosystem).manifest_readers) == expected


def test_load_plugin_rejects_an_unregistered_ecosystem(monkeypatch):
    monkeypatch.delattr(registry, "zig")
    with pytest.raises(ValueError, match=r"ecosystem 'zig'.*\['build'\]"):
        registry.load_plugin.__wrapped__("zig")


@pytest.mark.parametrize("ecosystem", SPECS)
def test_load_defaults_accepts_every_ecosystem(ecosystem):
    assert defaults.load_defaults(ecosystem)


def test_load_defaults_rejects_an_unregistered_placeholder(monkeypatch):
    monkeypatch.setattr(defaults, "load_plugin", lambda _: Plugin())
    with pytest.raises(ValueError, match=r"ecosystem 'cargo'.*\['workspace_flag'\]"):
        defaults.load_defaults.__wrapped__("cargo")


def test_load_spec_names_the_file_and_the_unknown_key(tmp_path):
    (tmp_path / "ecosystem.toml").write_text("language = 1")
    with pytest.raises(ValueError, match=r"ecosystem\.toml.*`language`"):
        load_spec(tmp_path / "ecosystem.toml")


def test_each_language_belongs_to_one_ecosystem():
    assert max(Counter(language for spec in SPECS.values() for language in spec.languages).values()) == 1


def test_analyze_imports_only_the_ecosystems_in_use(tmp_path):
    scan_files(tmp_path, {"go.mod": "module a\n", "main.go": "package main\n"})
    code = "import sys, team_creator; team_creator.analyze(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).split()
    assert [name for name in SPECS if f"team_creator.ecosystems.{name}" in modules] == ["go"]
