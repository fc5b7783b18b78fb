"""User-defined agents in roles, merged areas, settings for all roles, and the successors of former roles."""

import json

import pytest

from team_creator.model.output import CONFIG_FILE, POLICY_FILE
from tests.cli.shop import FILES, get_actions, load_lock, replace_in_file, run_analyze
from tests.support import run_cli, write_files

BILLING, TAX = ".claude/agents/shop-billing.md", ".claude/agents/shop-tax.md"
AREAS = '[roles.tax]\npaths = ["/tax/**"]\n[roles.billing]\npaths = ["/billing/**"]\n'
# `billing` takes two of the three files of `tax`.
WITHOUT_TAX = '[roles.rates]\npaths = ["/tax/rates.py"]\n[roles.billing]\npaths = ["/billing/**", "/tax/vat/**"]\n'
OWN_PATH = ".claude/agents/team/invoices.md"
OWN_AGENT = "---\nname: invoicer\ndescription: Maintains {}.\ntools: Read, Edit\n---\n- Round half up.\n"


@pytest.fixture
def root(tmp_path):
    sources = dict.fromkeys(("tax/rates.py", "tax/vat/eu.py", "tax/vat/uk.py"), "RATE = 1\n")
    return write_files(tmp_path / "shop", FILES | sources)


def analyze_with_config(root, text, *flags, code=0):
    return run_analyze(write_files(root, {CONFIG_FILE: text}), *flags, code=code)


def get_agents(result):
    return {agent["role"]: agent for agent in result.json["agents"]}


def list_diagnostics(result):
    return [item["message"] for item in result.json["diagnostics"]]


def assert_no_drift(root):
    assert not any(change["writes"] for change in run_analyze(root).json["changes"])
    assert (result := run_cli("check", root)).code == 0, result.out


def test_user_agent_owns_area_and_is_never_rewritten(root):
    text = OWN_AGENT.format("invoices")
    analyze_with_config(
        write_files(root, {OWN_PATH: text}), AREAS, "--host", "claude", "--host", "codex", "--host", "cursor"
    )
    result = analyze_with_config(root, AREAS + 'agent = "invoicer"\nmodel = "opus"', "--force")
    assert {"pattern": "/billing/**", "agent": "invoicer"} in result.json["ownership"]
    assert get_agents(result)["billing"]["file"] == OWN_PATH
    assert [path.relative_to(root).as_posix() for path in root.glob(".*/agents/*invoicer*")] == [
        ".codex/agents/invoicer.toml"
    ]
    assert not (root / BILLING).exists()
    assert "`invoicer`: `billing/**`" in (root / ".claude/skills/shop-implement/SKILL.md").read_text()
    assert json.loads((root / POLICY_FILE).read_text())["agents"]["invoicer"]["file"] == OWN_PATH
    assert_no_drift(root)
    assert get_actions(analyze_with_config(root, AREAS))[BILLING] == "created"
    run_cli("remove", root, "--force")
    assert (root / OWN_PATH).read_text() == text


def test_plugin_includes_role_assigned_to_user_agent(root, tmp_path):
    analyze_with_config(
        write_files(root, {OWN_PATH: OWN_AGENT}), AREAS + 'agent = "invoicer"', "--plugin", tmp_path / "kit"
    )
    assert (tmp_path / "kit/agents/shop-billing.md").exists()


@pytest.mark.parametrize(
    ("description", "extra_count", "expected"),
    [
        ("tax/", 0, True),
        ("`tax`", 0, True),
        ("./tax/vat/**", 3, True),
        ("./tax/vat/**", 4, False),
        ("tax and/or fees", 0, False),
    ],
)
def test_summary_suggests_user_agent_whose_description_matches_area_paths(root, description, extra_count, expected):
    files = {f"tax/extra{index}.py": "" for index in range(extra_count)}
    write_files(root, files | {OWN_PATH: OWN_AGENT.format(description), CONFIG_FILE: AREAS})
    assert ('set agent = "invoicer" under [roles.tax]' in run_cli("analyze", root, "--dry-run").out) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (AREAS + 'agent = "invoice"', "is named `invoice`; did you mean `invoicer`?"),
        (AREAS + 'agent = "invoicer"\nname = "x"', "both `agent` and `name`"),
        (AREAS.replace("paths", 'agent = "invoicer"\npaths'), "join their areas with `merge`"),
        ('[roles."*"]\nclass = "builder"', '`roles."*".class` cannot apply to all roles'),
        ('[roles.a]\nmerge = ["a"]', "names `a` itself"),
        ('[roles.a]\nmerge = ["c"]\n[roles.b]\nmerge = ["c"]', "both name `c`"),
        ('[roles.a]\nmerge = ["b"]\n[roles.b]\nmerge = ["a"]', "has a `merge` too"),
        ('[roles.a]\nmerge = ["b"]\n[roles.b]\ndrop = true', "one of them has `drop`"),
    ],
)
def test_contradictory_roles_are_rejected(root, text, expected):
    result = run_cli("analyze", write_files(root, {OWN_PATH: OWN_AGENT, CONFIG_FILE: text}))
    assert result.code == 2
    assert expected in result.err


def test_role_settings_override_settings_for_all_roles(root):
    shared = '[roles."*"]\nmodel = "sonnet"\nnotes = ["Shared."]\nallow_commands = ["make docs"]\n'
    assert list_diagnostics(analyze_with_config(root, shared + AREAS + 'model = "opus"\nnotes = ["Own."]')) == []
    texts = {path.stem: path.read_text() for path in root.glob(".claude/agents/*")}
    assert {name for name, text in texts.items() if "model: sonnet" not in text} == {"shop-billing"}
    assert "- Own.\n- Shared.\n" in texts["shop-billing"]
    assert "- Shared.\n" in texts["shop-reviewer"]
    assert_no_drift(root)


@pytest.mark.parametrize(
    ("setting", "role"), [('merge = ["tax"]', "billing"), ('[roles.money]\nmerge = ["tax", "billing"]', "money")]
)
def test_merge_joins_areas_with_their_notes_and_edits(root, setting, role):
    areas = AREAS.replace("[roles.tax]", '[roles.tax]\nnotes = ["Rates are per mille."]')
    analyze_with_config(root, areas)
    replace_in_file(root / TAX, "</output_contract>\n", "</output_contract>\n\nAsk finance first.\n")
    assert run_cli("check", write_files(root, {CONFIG_FILE: areas + setting})).code == 1
    result = run_analyze(root)
    assert set(get_agents(result)[role]["owns"]) == {"/tax/**", "/billing/**"}
    assert (list_diagnostics(result), (root / TAX).exists()) == ([], False)
    text = (root / f".claude/agents/shop-{role}.md").read_text()
    assert text.count("Rates are per mille.") == text.count("Ask finance first.") == 1
    assert_no_drift(root)


def test_merge_of_unknown_role_is_reported(root):
    (message,) = list_diagnostics(analyze_with_config(root, AREAS + 'merge = ["taxx"]'))
    assert message == "roles.billing.merge: `taxx` is no area that `billing` can take; did you mean `tax`?"


def test_replan_merges_local_edits_into_successor_agent(root):
    analyze_with_config(root, AREAS)
    replace_in_file(root / TAX, "model: inherit", "model: opus")
    replace_in_file(root / TAX, "</role>", "Ask finance first.\n</role>")
    replace_in_file(root / BILLING, "</output_contract>", "List the invoices.\n</output_contract>")
    result = analyze_with_config(root, WITHOUT_TAX, "--replan")
    assert result.json["warnings"] == [f"{TAX}: its area went to shop-billing, and your edits moved to {BILLING}"]
    assert not (root / TAX).exists()
    assert all(
        line in (root / BILLING).read_text() for line in ("model: opus", "Ask finance first.", "List the invoices.")
    )
    assert_no_drift(root)


@pytest.mark.parametrize(("old", "new"), [("model: inherit", "model: haiku"), ("name: shop-tax", "name: taxes")])
def test_replan_keeps_agent_file_whose_edits_conflict_with_successor(root, old, new):
    analyze_with_config(root, AREAS)
    replace_in_file(root / TAX, old, new)
    replace_in_file(root / BILLING, "model: inherit", "model: opus")
    before = (root / TAX).read_text()
    result = analyze_with_config(root, WITHOUT_TAX, "--replan")
    assert (get_actions(result)[TAX], (root / TAX).read_text()) == ("left", before)
    assert result.json["warnings"][0].endswith("the file stays")
    assert new not in (root / BILLING).read_text()


def test_successor_role_inherits_settings_of_removed_role(root):
    note = '[[notes]]\nrole = "tax"\ntext = "Cited."\npath = "tax/rates.py"\nquote = "RATE = 1"\n'
    settings = note + '[roles.tax]\nnotes = ["Per mille."]\nmodel = "opus"\ndescription = "Taxes."\n'
    analyze_with_config(root, AREAS.replace("[roles.tax]\n", settings))
    result = analyze_with_config(root, settings + WITHOUT_TAX, "--replan")
    assert list_diagnostics(result) == [
        "the role `tax` is gone: its notes and settings now apply to `billing`, except `description`; move them there"
    ]
    assert all(line in (root / BILLING).read_text() for line in ("Per mille.", "Cited.", "model: opus"))
    assert_no_drift(root)
    analyze_with_config(root, settings + WITHOUT_TAX.replace("roles.billing", "roles.money"), "--replan")
    assert load_lock(root)["successors"] == {"tax": "money"}
    assert "Cited." in (root / ".claude/agents/shop-money.md").read_text()
