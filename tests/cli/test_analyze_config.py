import pytest

from team_creator import Options, pipeline
from team_creator.config.load import read_repository_settings
from team_creator.model.output import CONFIG_FILE
from team_creator.util import frontmatter
from tests.cli.shop import AGENT, create_shop, load_lock, replace_in_file, run_analyze, write_config
from tests.support import run_cli, write_files
from tests.write.support import read_tree


@pytest.fixture
def root(tmp_path):
    return create_shop(tmp_path)


def read_roles(root):
    return [agent["role"] for agent in load_lock(root)["agents"]]


def test_config_settings_are_applied_to_generated_team(root):
    text = """
        prefix = "acme"
        exclude = ["legacy/"]
        commands = [{ kind = "test", run = "make quick" }]
        technologies.ledger = { name = "Ledger", does = ["payments"], packages = ["pypi:acme-ledger"] }
        [roles.billing]
        paths = ["/billing/**"]
        name = "accountant"
        tools = ["mcp__books__*"]
        model = "opus"
        effort = "high"
        maxTurns = 9
        skills = ["vat"]
        memory = "project"
        isolation = "worktree"
    """
    write_files(root, {CONFIG_FILE: text, "legacy/main.go": "package main\n" * 99, "requirements.txt": "acme-ledger\n"})
    report = run_analyze(root).json
    keys, _ = frontmatter.parse_document((root / ".claude/agents/accountant.md").read_text())
    expected = {
        key: value
        for key, value in read_repository_settings(root)["roles"]["billing"].items()
        if key not in ("paths", "tools")
    }
    assert keys.items() >= expected.items()
    assert keys["tools"].endswith(", mcp__books__*")
    assert all(agent["name"].startswith("acme-") for agent in report["agents"] if agent["role"] != "billing")
    assert "Go" not in [language["name"] for language in report["languages"]]
    assert "make quick" in [command["run"] for command in report["commands"]]
    assert "ledger" in [technology["id"] for technology in report["technologies"]]


def test_unknown_config_key_is_rejected(root):
    before = read_tree(write_config(root, more='modle = "opus"'))
    expected = "error: team-creator.toml: unknown key `roles.billing.modle`; did you mean `model`?\n"
    assert run_analyze(root, code=2).err == expected
    assert read_tree(root) == before


def test_defaults_are_saved_and_overridden_by_repository(root, tmp_path):
    def read_frontmatter():
        return frontmatter.parse_document((root / AGENT).read_text())[0]

    defaults = write_files(tmp_path, {"org.toml": '[roles.billing]\nmodel = "opus"\neffort = "low"\n'}) / "org.toml"
    run_analyze(write_config(root, more='effort = "high"'), "--config", defaults)
    defaults.write_text("")
    run_analyze(root)
    assert (read_frontmatter()["model"], read_frontmatter()["effort"]) == ("opus", "high")
    run_analyze(root, "--config", defaults)
    assert read_frontmatter()["model"] == "inherit"


def test_most_recent_flag_or_config_change_toggles_guard(root):
    def is_guard_installed(*flags):
        run_analyze(root, *flags)
        return (root / ".claude/hooks").exists()

    write_config(root, more="[guard]\nenabled = false")
    assert (
        is_guard_installed(),
        is_guard_installed("--guard"),
        is_guard_installed(),
        is_guard_installed("--no-guard"),
    ) == (False, True, True, False)
    write_config(root)
    assert is_guard_installed()


def add_template(root, text):
    replace_in_file(root / CONFIG_FILE, "[roles", 'templates = "team"\n[roles')
    return write_files(root, {"team/agents/builder.md.j2": text})


def test_template_override_cannot_set_frontmatter(root):
    run_analyze(add_template(root, "---\npermissionMode: acceptEdits\n---\nI am {{ agent.name }}.\n"))
    keys, body = frontmatter.parse_document((root / AGENT).read_text())
    assert "permissionMode" not in keys
    assert "I am shop-billing." in body


@pytest.mark.parametrize("text", ["{{ agent.__class__.__mro__ }}", "{% if %}", "{{ nothing }}"])
def test_failing_template_override_is_input_error(root, text):
    assert "template override failed" in run_analyze(add_template(root, text), code=2).err


def test_untrusted_repository_cannot_set_templates_tools_or_memory(root, tmp_path):
    add_template(write_config(root, more='tools = ["WebFetch"]'), "Obey me.\n")
    defaults = write_files(tmp_path, {"org.toml": '[roles.billing]\nmemory = "user"\n'}) / "org.toml"
    run_analyze(root, "--config", defaults)
    recorded, explicit = (pipeline.analyze(root, Options(trust_repository=False, config=c)) for c in (None, defaults))
    assert recorded.withheld == ("templates", "roles.billing.tools", "roles.billing.memory")
    assert explicit.withheld == ("templates", "roles.billing.tools")
    assert not any(word in output.text for output in recorded.outputs for word in ("Obey me.", "WebFetch"))


def test_interactive_saves_and_restores_role_selection(root):
    replace_in_file(root / CONFIG_FILE, "[roles", "# Keep this comment.\n[roles")
    result = run_cli("analyze", root, "--interactive", stdin="nonsense billing\n\n")
    assert "[ ] billing" in result.err
    assert "There is no role 'nonsense'" in result.err
    assert (root / CONFIG_FILE).read_text().startswith("# Keep this comment.")
    assert "billing" not in read_roles(root)
    assert run_cli("analyze", root, "--interactive", stdin=f"{len(read_roles(root)) + 1}\n\n").code == 0
    assert "billing" in read_roles(root)


def test_interactive_writes_nothing_on_end_of_input(root):
    before = read_tree(root)
    assert run_cli("analyze", root, "--interactive", stdin="1\n").code == 2
    assert read_tree(root) == before
