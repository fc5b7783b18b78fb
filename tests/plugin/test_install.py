"""Install the plugin as a user does. The CLI's dependencies come from the package index that is configured here."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from team_creator.version import VERSION
from tests.client.harness import Client, make_script_tag
from tests.plugin.git_server import serve_repository
from tests.plugin.support import PLUGIN, Skill, copy_project, set_version
from tests.support import PROJECT_ROOT, commit_files, copy_sample

pytestmark = pytest.mark.client

INDEX_SETTINGS = ("PIP_", "UV_", "SSL_CERT_", "HTTPS_PROXY", "https_proxy")
NAME = "team-creator@team-creator"


def run_plugin_command(client, *arguments):
    result = client.run_command("plugin", *arguments)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("directory", [PROJECT_ROOT, PLUGIN], ids=["marketplace", "plugin"])
def test_client_validates_plugin(directory, tmp_path):
    assert "Validation passed" in run_plugin_command(Client(tmp_path, tmp_path), "validate", "--strict", directory)


def test_install_from_git_url_generates_team_and_updates(tmp_path):
    source, project = (
        commit_files(copy_project(tmp_path / "source")),
        commit_files(copy_sample("small-library", tmp_path)),
    )
    client = Client(tmp_path / "a user", project)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3.15").symlink_to(Path(sys.executable).resolve())  # /usr/bin may have only an older one
    if uv := shutil.which("uv"):  # pip does the same, more slowly
        (tmp_path / "bin/uv").symlink_to(uv)
    client.env |= {name: value for name, value in os.environ.items() if name.startswith(INDEX_SETTINGS)}
    client.env["PATH"] = f"{tmp_path / 'bin'}:/usr/bin:/bin"
    assert not shutil.which("team-creator", path=client.env["PATH"])

    def run_skill(*suffixes):
        skill = Skill.load(
            "generate-agent-team", Path(json.loads(run_plugin_command(client, "list", "--json"))[0]["installPath"])
        )
        steps = [skill.make_bash_call(suffix, OPTIONS="") for suffix in suffixes]
        return client.run(
            {"main": steps}, prompt=f"/generate-agent-team --quick {make_script_tag('main')}"
        ).get_results("main")

    with serve_repository(source) as url:
        run_plugin_command(client, "marketplace", "add", url)
        run_plugin_command(client, "install", NAME)
        prompted, installed, written = run_skill("analyze OPTIONS", "--install", "analyze OPTIONS")
        assert prompted.text.startswith("Exit code 3\n")
        assert not installed.failed and not written.failed, installed.text + written.text
        assert list(project.glob(".claude/agents/*.md"))

        set_version(source, VERSION, "99.0.0")
        commit_files(source)
        run_plugin_command(client, "marketplace", "update")
        run_plugin_command(client, "update", NAME)
        (updated,) = run_skill("analyze OPTIONS")

    assert not updated.failed, updated.text
    data = client.home / ".claude/plugins/data/team-creator-team-creator"
    assert [path.name for path in data.iterdir()] == ["cli-99.0.0"]
    run_plugin_command(client, "uninstall", NAME)
    assert not data.exists()  # confirms that the launcher used the client's data directory
