import json
import random
from itertools import combinations
from pathlib import Path

import pytest

from team_creator.tasks import conflicts
from team_creator.tasks.files import Task
from team_creator.tasks.graph import TaskGraph
from tests.cli.shop import create_team
from tests.support import run_cli, write_files


def make_task(dependencies="", text="", **fields):
    return {"subject": "Work", "description": text, "status": "pending", "blockedBy": dependencies.split()} | fields


@pytest.fixture
def tasks(claude_directory):
    """A function that writes task files numbered from 1 and runs a `tasks` subcommand on them."""

    def run_tasks(records, *arguments):
        files = {
            f"{n}.json": {"id": str(n)} | item if isinstance(item, dict) else item for n, item in enumerate(records, 1)
        }
        write_files(claude_directory / "tasks/shop", files | {".lock": ""})
        return run_cli("tasks", *arguments, "--team", "shop")

    return run_tasks


DONE = {"status": "completed"}
PLAN = [
    make_task(subject="Schema", **DONE),
    make_task("1", subject="API", owner="team-lead"),
    make_task("1", subject="Docs", status="in_progress"),
    make_task("2", subject="Page"),
]
FINDINGS = {
    "valid plan": (PLAN, []),
    "cycles but not their dependents": (
        [make_task("2"), make_task("1"), make_task("2"), make_task("3 5"), make_task("4"), make_task("6")],
        [
            "error: cycle: #1 waits for #2 waits for #1",
            "error: cycle: #4 waits for #5 waits for #4",
            "error: cycle: #6 waits for #6",
        ],
    ),
    "cycles that share a task": (
        [make_task("2 3"), make_task("1"), make_task("1")],
        ["error: cycle: #1 waits for #2 waits for #1; further cycles take in #3"],
    ),
    "a cycle through `blocks`": (
        [make_task("2", blocks=["2"]), make_task()],
        ["error: cycle: #1 waits for #2 waits for #1"],
    ),
    "missing tasks": (
        [make_task("7", blocks=["8"])],
        ["error: #1 waits for #7, which does not exist", "error: #1 blocks #8, which does not exist"],
    ),
    "truncated file": (
        ['{"id": "1", "subj', make_task("1")],
        ["error: 1.json: not a task: Input data was truncated", "error: #2 waits for #1, which could not be read"],
    ),
    "a wrong status": (
        [make_task(status="done")],
        ["error: 1.json: not a task: Invalid enum value 'done' - at `$.status`"],
    ),
    "duplicate id": ([make_task(), make_task(id="1")], ["error: 2.json: not read: another file already has the id 1"]),
    "a shared file": (
        [make_task(text="Edit `./src/a.py:12`."), make_task(metadata={"files": ["src/a.py"]})],
        ["warning: #1 and #2 can run at once, and both name src/a.py"],
    ),
    "shared file with transitive dependency": ([make_task(text="a.py"), make_task("1"), make_task("2", "a.py")], []),
    "shared with a finished task": ([make_task(text="a.py", **DONE), make_task(text="a.py")], []),
    "completed task imposes no order": (
        [make_task(text="a.py"), make_task("1", **DONE), make_task("2", "a.py")],
        ["warning: #1 and #3 can run at once, and both name a.py"],
    ),
}


@pytest.mark.parametrize(("records", "expected"), FINDINGS.values(), ids=FINDINGS)
def test_validate_reports_findings(tasks, records, expected):
    result = tasks(records, "validate")
    assert result.out.splitlines()[:-1] == expected
    assert result.code == any(line.startswith("error") for line in expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See (web/[id]/page.tsx), models.py and src\\main.rs!", {"web/[id]/page.tsx", "models.py", "src/main.rs"}),
        ("Run tests/test_a.py::test_b, then build the Dockerfile.", {"tests/test_a.py", "Dockerfile"}),
        ("Use Next.js 15.1, e.g. user.name and/or https://example.com/a.html", set()),
        ("All of `**/*.py` and src/*.ts", set()),
    ],
)
def test_extract_file_paths_finds_paths_in_task_text(text, expected):
    assert conflicts.extract_file_paths(Task("1", "", "pending", "", text, (), (), ())) == expected


@pytest.mark.parametrize("seed", range(20))
def test_find_file_conflicts_matches_brute_force(seed, monkeypatch):
    monkeypatch.setattr(conflicts, "BITSET_SIZE", 2)
    rng, plan, ancestors = random.Random(seed), {}, {}
    for key in map(str, range(14)):
        dependencies = tuple(other for other in plan if rng.random() < 0.4)
        ancestors[key] = set(dependencies).union(*(ancestors[other] for other in dependencies))
        plan[key] = Task(key, "", "pending", "", "", dependencies, (), (rng.choice("abcde"),))
    unordered = {
        (plan[first].files[0], frozenset((first, second)))
        for first, second in combinations(plan, 2)
        if plan[first].files == plan[second].files and first not in ancestors[second]
    }
    actual = {(path, frozenset(pair)) for path, *pair in conflicts.find_file_conflicts(TaskGraph(plan))}
    assert actual <= unordered and {path for path, _ in actual} == {path for path, _ in unordered}


def test_validate_checks_owners_against_all_sources(tasks, claude_directory, monkeypatch):
    invalid_yaml = "---\nname: personal\ndescription: Not YAML: the client loads it anyway\n---\n"
    lock = {"version": 1, "agents": [{"name": "shop-api", "role": "api", "class": "builder"}]}
    write_files(Path(), {".team-creator.lock": lock, ".claude/agents/x.md": "---\nname: mine\n---\n", "src/a.py": ""})
    write_files(
        claude_directory, {"teams/shop/config.json": {"members": [{"name": "alice"}]}, "agents/y.md": invalid_yaml}
    )
    monkeypatch.chdir("src")
    result = tasks(
        [make_task(owner=name) for name in ("shop-apy", "shop-api", "mine", "alice", "personal", "kit:dev")], "validate"
    )
    assert (
        result.out == "error: #1 has an unknown owner, shop-apy; did you mean shop-api?\n6 tasks: 1 error, 0 warnings\n"
    )


def test_unknown_owner_is_a_warning_without_known_agents(tasks):
    result = tasks([make_task(owner="bob")], "validate", "--json")
    assert (result.code, [(item["severity"], item["kind"]) for item in result.json["findings"]]) == (
        0,
        [("warning", "unknown-owner")],
    )


OUTPUTS = {
    "next": "#2 API (team-lead)\n",
    "critical-path": "1. #2 API (team-lead)\n2. #4 Page\n",
    "show --format plain": (
        "completed   #1 Schema\nready       #2 API (team-lead) <- #1\n"
        "in_progress #3 Docs <- #1\nblocked     #4 Page <- #2\n"
    ),
    "show": """\
Round 1
└─ ✓ #1 Schema
     ╰─→ #2, #3
Round 2
├─ ○ #2 API (team-lead)
│    ╰─→ #4
└─ ▶ #3 Docs
Round 3
└─ · #4 Page

✓ completed   ▶ in progress   ○ ready   · blocked
""",
}


@pytest.mark.parametrize(("command", "expected"), OUTPUTS.items())
def test_subcommands_print_expected_text(tasks, command, expected):
    assert tasks(PLAN, *command.split()).out == expected


def test_subcommands_print_expected_json(tasks):
    api = {"id": "2", "subject": "API", "status": "pending", "state": "ready", "owner": "team-lead"}
    expected = {"version": 1, "tasks": [api | {"blockedBy": ["1"], "blocks": ["4"]}], "findings": []}
    assert tasks(PLAN, "next", "--json").json == expected


@pytest.mark.parametrize(
    ("output_format", "lines"),
    [
        ("mermaid", ['  t1["#35;1 a#34;] #60;b#62; c#92;"]:::ready', "  t1 --> t2"]),
        ("dot", ['  t1 [label="#1 a\\"] <b> c\\\\", fillcolor="#bbdefb"];', "  t1 -> t2;"]),
    ],
)
def test_diagram_formats_escape_subject(tasks, output_format, lines):
    assert set(lines) <= set(
        tasks([make_task(subject='a"] <b>\nc\\'), make_task("1")], "show", "--format", output_format).out.splitlines()
    )


def test_invalid_files_are_skipped_with_warnings(tasks):
    result = tasks([b"\xff\x00", "[" * 100_000, make_task("1"), make_task()], "next")
    assert (result.code, result.out) == (0, "#4 Work\n")
    assert "1.json: not a task" in result.err and "2.json: not a task" in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_task_file_with_bom_or_utf16_is_read(tasks, encoding):
    saved = (
        json.dumps({"id": 1, "subject": "Café"}, indent=1, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    )
    assert tasks([saved], "next").out == "#1 Café\n"


def test_cycle_is_rendered_but_has_no_critical_path(tasks):
    assert "In or behind a cycle\n├─ · #1 Work" in tasks([make_task("2"), make_task("1")], "show").out
    result = tasks([make_task("2"), make_task("1")], "critical-path")
    assert (result.code, result.out) == (1, "")


def test_graph_finds_cycle_and_critical_path_beyond_recursion_limit():
    count = 5000
    ring = {str(n): Task(str(n), "", "pending", "", "", (str((n - 1) % count),), (), ()) for n in range(count)}
    assert list(map(len, TaskGraph(ring).find_cyclic_components())) == [count]
    del ring["0"]
    assert TaskGraph(ring).find_critical_path() == list(ring)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a task list with --team NAME or --dir DIR; the latest lists are shop"),
        (["--team", "../tasks/shop"], "---tasks-shop does not exist"),
        (["--dir", "nowhere"], "nowhere does not exist"),
        (["--team", "shop", "--dir", "."], "not both"),
    ],
)
def test_invalid_usage_exits_2(tasks, arguments, message):
    tasks(PLAN, "next")
    result = run_cli("tasks", "next", *arguments)
    assert result.code == 2 and message in result.err


def test_team_task_list_is_found_by_session_id(claude_directory, monkeypatch):
    write_files(claude_directory, {"tasks/session-0123abcd/1.json": {"id": "1", "subject": "Work"}})
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "0123abcd-0000")
    assert run_cli("tasks", "next").out == "#1 Work\n"


def test_validate_warns_about_files_of_another_builder(tasks, tmp_path):
    root = create_team(tmp_path)
    rules = json.loads((root / ".team-creator.lock").read_text())["ownership"]
    other = next(rule["agent"] for rule in rules if rule["agent"] != "shop-billing")
    records = [
        make_task(text=f"Edit billing/a.py and {root}/billing/b.py", owner=other),
        make_task(text="Edit billing/c.py, next to cart.py", owner="shop-billing"),
        make_task(text="Edit billing/d.py", owner=other, **DONE),
        make_task(text="Read billing/e.py", owner="shop-reviewer"),
        make_task(text="Edit billing/f.py"),
    ]
    result = tasks(records, "validate", "--project", root, "--json")
    assert result.code == 0
    assert [(finding["kind"], finding["message"]) for finding in result.json["findings"]] == [
        ("other-area", f"#1 is assigned to {other}, but shop-billing owns billing/a.py and 1 more")
    ]
