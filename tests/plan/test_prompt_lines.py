"""Which agent gets which line, and when an advisor exists."""

import pytest
from msgspec.structs import replace

from team_creator.model.base import Location
from team_creator.model.commands import Command, Generated
from team_creator.model.team import Link
from team_creator.pipeline import analyze
from team_creator.render.body import group_by_generator, group_commands, render_body
from tests.plan.support import get_agent
from tests.support import run_cli, write_files

PROSE = "Keep each module small, and run `make check`. " * 30
CONTRACT = "[importlinter:contract:1]\ntype = independence\nmodules =\n shop.a\n shop.b\n"
AREAS = '[roles.server]\npaths = ["/shop/**"]\n[roles.client]\npaths = ["/web/**"]\n'


def make_project(file_count, *dependencies):
    manifest = f'[project]\nname = "shop"\ndependencies = {list(dependencies)!r}\n'
    return {"pyproject.toml": manifest} | {f"shop/m{number}.py": "x = 1\n" for number in range(file_count)}


def render_agents(root, files):
    team = analyze(write_files(root, files)).team
    return {agent.name.removeprefix("shop-"): render_body(team, agent, {}) for agent in team.agents}


ADVISOR_CASES = {
    "library and directory": (make_project(40, "pyjwt") | {"shop/auth/tokens.py": ""}, set()),
    "threat model": (make_project(40) | {"THREAT_MODEL.md": PROSE}, {"security"}),
    "requested": (
        make_project(3) | {"team-creator.toml": "[roles.security]\n[roles.architect]\n"},
        {"security", "architect"},
    ),
    "architecture document": (make_project(150) | {"ARCHITECTURE.md": PROSE}, set()),
    "import contract": (make_project(150) | {".importlinter": CONTRACT}, {"architect"}),
    "too small for an architect": (make_project(149) | {".importlinter": CONTRACT}, set()),
    "large without documents": (make_project(150), set()),
}


@pytest.mark.parametrize(("files", "expected"), ADVISOR_CASES.values(), ids=ADVISOR_CASES)
def test_advisor_agent_is_generated_only_with_evidence(tmp_path, files, expected):
    assert render_agents(tmp_path, files).keys() & {"security", "architect"} == expected


@pytest.fixture
def two_area_files():
    return make_project(8) | {
        "team-creator.toml": AREAS,
        ".importlinter": CONTRACT,
        "CONTRIBUTING.md": f"# Guide\n## Adding a model\nEdit `shop/m1.py`. {PROSE}\n## Front end conventions\n{PROSE}",
        "web/AGENTS.md": PROSE + "Be brief.",
        **{f"web/c{number}.ts": "" for number in range(8)},
        **{f"web/__snapshots__/c{number}.snap": "// Vitest Snapshot v1\n" for number in range(3)},
    }


def test_instructions_are_rendered_for_owner_of_their_files(tmp_path, two_area_files):
    agents = render_agents(tmp_path, two_area_files)
    expected_roles = {
        "`.importlinter` forbids imports between": {"server", "reviewer"},
        '"Adding a model" in `CONTRIBUTING.md`': {"server"},
        '"Front end conventions" in `CONTRIBUTING.md`': {"client"},
        "read its guide: `web/AGENTS.md`": {"client"},
        "`web/__snapshots__/*.snap`": {"client"},
    }
    assert {line: {role for role in agents if line in agents[role]} for line in expected_roles} == expected_roles


def test_check_reports_deleted_guide_from_recorded_paths(tmp_path, two_area_files):
    assert run_cli("analyze", write_files(tmp_path, two_area_files)).code == 0
    assert run_cli("check", tmp_path).code == 0
    (tmp_path / "CONTRIBUTING.md").unlink()
    assert {item["code"] for item in run_cli("check", tmp_path, "--json").json["failures"]} == {"gone-path"}


def test_override_can_read_retired_template_variables(tmp_path):
    template = (
        "{% import 'parts/lines.j2' as lines %}{% set known = brief.knowledge %}"
        "[{{ lines.folders(known.test_folders + known.package_suites + known.model_files + known.helpers) }}"
        "{{ known.test_naming or known.tests_beside_code or '' }}{{ owner('shop/m0.py') }}"
        "{{ (brief.layers + brief.entities + brief.entry_points) | join }}]{{ lines.stack(brief.stack) }}"
    )
    files = make_project(3) | {"team-creator.toml": 'templates = "t"\n', "t/agents/builder.md.j2": template}
    assert any(output.text.endswith("\n[]Python\n") for output in analyze(write_files(tmp_path, files)).outputs)


@pytest.mark.parametrize(
    ("guard", "expected"), [("", "make them too"), ('cross_area = "ask"', "leave them to its owner")]
)
def test_role_text_reflects_cross_area_setting(tmp_path, two_area_files, guard, expected):
    agents = render_agents(tmp_path, two_area_files | {"team-creator.toml": f"{AREAS}[guard]\n{guard}\n"})
    assert f"You own `web/**`. If your change needs edits in another area, {expected} and say so." in agents["client"]


@pytest.mark.parametrize(
    ("languages", "expected"), [("de fr es", "`loc/de/`, `loc/es/`, `loc/fr/`"), ("de fr es it", "`loc/`")]
)
def test_translation_line_merges_many_directories(tmp_path, monkeypatch, languages, expected):
    paths = [f"loc/{language}/a.po" for language in languages.split()]
    entries = tuple(
        Generated(f"/{path}", Location(path), translated=True, source="/loc/**/*.po") for path in sorted(paths)
    )
    monkeypatch.setattr("team_creator.profile.build.find_generated", lambda _, __, commands, ___: (entries, commands))
    files = make_project(3) | dict.fromkeys(paths, "") | {"team-creator.toml": '[roles.text]\npaths = ["/loc/**"]\n'}
    line = f"Never edit the translations in {expected}: a translation service overwrites every language but the source."
    assert line in render_agents(tmp_path, files)["text"]


def test_single_builder_prompt_omits_ownership_line(tmp_path):
    assert not any("You own" in body for body in render_agents(tmp_path, make_project(3)).values())


def test_ownership_line_lists_nested_exclusions_in_order(tmp_path, two_area_files):
    team = analyze(write_files(tmp_path, two_area_files)).team
    handovers = (Link("inner", ("/shop/a/**", "/shop/a/b/c/**")),)
    agent = get_agent(team, "server")
    agent = replace(agent, owns=("/shop/a/b/**", "/shop/**"), brief=replace(agent.brief, handovers=handovers))
    expected = "You own `shop/**`, except `shop/a/**` (inner). You also own `shop/a/b/**`, except `shop/a/b/c/**`"
    assert expected in render_body(team, agent, {})


@pytest.mark.parametrize(
    ("entry", "expected"),  # whether the builder and the reviewer are told
    [
        (Generated("/shop/m0.py", Location("shop/m0.py")), [False, False]),
        (Generated("/shop/m0.py", Location(".gitattributes")), [True, False]),
        (Generated("/shop/m0.py", Location("shop/m0.py"), run="make gen"), [True, True]),
    ],
)
def test_prompt_omits_generated_file_detected_only_by_header(tmp_path, monkeypatch, entry, expected):
    monkeypatch.setattr("team_creator.profile.build.find_generated", lambda _, __, commands, ___: ((entry,), commands))
    assert ["`shop/m0.py`" in body for body in render_agents(tmp_path, make_project(3)).values()] == expected


@pytest.mark.parametrize(("scripts", "is_stated"), [((), True), (("/shop/m1.py",), False)])
def test_generator_script_is_not_stated_as_trigger(tmp_path, monkeypatch, scripts, is_stated):
    command = Command("codegen", "make gen", ".", True, (), triggers=("/shop/m1.py",), scripts=scripts)
    monkeypatch.setattr("team_creator.profile.build.find_generated", lambda *_: ((), (command,)))
    assert ("After changing `shop/m1.py`" in "".join(render_agents(tmp_path, make_project(3)).values())) == is_stated


@pytest.mark.parametrize(("count", "is_stated"), [(3, True), (4, False)])
def test_truncated_list_of_triggers_is_not_stated(tmp_path, monkeypatch, count, is_stated):
    triggers = tuple(f"/shop/m{number}.py" for number in range(count))
    command = Command("codegen", "make gen", ".", True, (), triggers=triggers)
    monkeypatch.setattr("team_creator.profile.build.find_generated", lambda *_: ((), (command,)))
    assert ("After changing `shop/m0.py`" in "".join(render_agents(tmp_path, make_project(4)).values())) == is_stated


def test_reviewer_description_mentions_rule_files(tmp_path, two_area_files):
    team = analyze(write_files(tmp_path, two_area_files)).team
    assert "follow-up steps: the rules in .importlinter. Runs the checks." in get_agent(team, "reviewer").description


def test_command_without_heading_precedes_headings():
    commands = [Command(kind, kind, cwd, False, ()) for kind, cwd in (("test", "a"), ("lint", "a"), ("lint", "b"))]
    assert list(group_commands(commands)) == ["b", "a"]


@pytest.mark.parametrize(("source_count", "expected"), [(3, 3), (4, 0)])
def test_group_by_generator_omits_many_sources_of_one_directory(source_count, expected):
    entries = [Generated(f"/docs/**/{n}.md", Location("a"), source=f"/{n}.ts") for n in range(source_count)]
    assert len(group_by_generator(entries)) == expected


@pytest.mark.parametrize(("run", "label"), [("pytest", "all"), ("pytest tests/unit", "tests")])
def test_partial_suite_is_not_labelled_all(tmp_path, monkeypatch, run, label):
    commands = (Command("test-one", "pytest <file>", ".", False, ()), Command("test", run, ".", False, ()))
    monkeypatch.setattr("team_creator.profile.build.find_generated", lambda *_: ((), commands))
    assert f"; {label}: `{run}`" in "".join(render_agents(tmp_path, make_project(3)).values())
