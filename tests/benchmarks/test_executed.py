import json
import shutil
import subprocess
import sys

import pytest

from benchmarks.common import DEFAULT_EXECUTABLE
from benchmarks.executed.__main__ import main
from benchmarks.executed.checkouts import Source, create_copy, list_sources
from benchmarks.executed.instructions import Instruction, parse_team
from benchmarks.executed.placeholders import fill_placeholders, select_samples
from benchmarks.executed.processes import Execution, create_environment, run_script
from benchmarks.executed.teams import generate_team
from benchmarks.executed.verdicts import judge_execution
from tests.support import commit_files, write_files

needs_namespaces = pytest.mark.skipif(
    not (shutil.which("unshare") and shutil.which("ip"))
    or subprocess.run(["unshare", "-rnpf", "--mount-proc", "true"], capture_output=True).returncode != 0,
    reason="requires unshare, ip and permission to create namespaces",
)

AGENT_TEXT = """<commands>
From `api/`:
- Tests: `pytest` (needs `DATABASE_URL`; slow (minutes)), `make e2e` (destroys data)
- Before tests: `make up` from the root, then `make seed`
- Types: `tsc` (after `make build` from the root)
- Install: `uv sync`
</commands>
- A change to `a.proto` needs a run of `make gen` from `proto/`.
"""


def test_parse_team_orders_commands_and_attaches_prerequisites():
    commands = [{"run": "make gen", "cwd": "proto", "kind": "codegen", "side_effect": "rewrites-files"}]
    instructions = parse_team({"a": AGENT_TEXT, "b": AGENT_TEXT}, commands)
    assert [(i.kind, i.cwd, i.run, i.side_effect, [step.run for step in i.prerequisites]) for i in instructions] == [
        ("install", "api", "uv sync", "none", []),
        ("setup", ".", "make up", "none", []),
        ("setup", "api", "make seed", "none", ["make up"]),
        ("test", "api", "pytest", "none", ["make up", "make seed"]),
        ("test", "api", "make e2e", "destroys-data", ["make up", "make seed"]),
        ("other", "api", "tsc", "none", ["make build"]),
        ("codegen", "proto", "make gen", "rewrites-files", []),
    ]
    assert {instruction.agents for instruction in instructions} == {("a", "b")}


def test_parse_team_takes_an_omitted_install_command_from_the_report():
    commands = [{"run": "npm ci", "cwd": ".", "kind": "install", "side_effect": "none"}]
    instructions = parse_team({"a": "<commands>\n- Lint: `a`; types: `b`\n</commands>"}, commands)
    assert [instruction.run for instruction in instructions] == ["npm ci", "a", "b"]


def test_parse_team_rejects_an_unknown_line_format():
    with pytest.raises(ValueError, match="Run `make`"):
        parse_team({"a": "<commands>\nRun `make`\n</commands>"}, [])


@pytest.mark.parametrize(
    ("kind", "exit_code", "output", "status", "reason"),
    [
        ("test", 0, "3 passed in 0.1s", "working", ""),
        ("test", 0, "Ran 0 tests in 0.0s\n\nOK", "failing", "no test ran"),
        ("test-one", 0, " Test Files  1 passed (1)\n Tests  4 skipped (4)", "failing", "no test ran"),
        ("test-one", 0, " ✓ a.test.ts (4 tests | 4 skipped)\n Tests  4 skipped (4)", "failing", "no test ran"),
        ("test-one", 0, "ok  \tm/a\t0.002s [no tests to run]", "failing", "no test ran"),
        ("test-one", 0, "test result: ok. 0 passed; 0 failed", "failing", "no test ran"),
        ("test", 0, "2 tests, 0 failures, 2 excluded", "failing", "no test ran"),
        ("test", 0, "12 tests, 0 failures, 2 excluded", "working", ""),
        ("test", None, "tests/test_a.py ......", "working", "stopped"),
        ("test", None, " ✓ a.test.ts (2 tests)\nCannot find module 'dist'", "failing", "missing module"),
        ("test", None, "collecting", "not-judged", "timeout"),
        ("test", 1, "1 failed, 2 passed in 0.1s", "not-judged", "failing tests"),
        ("test", 1, "connect ECONNREFUSED", "not-judged", "missing service"),
        ("lint", 127, "bash: line 3: pre-commit: command not found", "failing", "program not found: pre-commit"),
        ("lint", 127, "bash: line 3: vendor/bin/x: No such file or directory", "failing", "program not found"),
        ("lint", 127, "sh: 1: cargo: not found", "not-judged", "missing toolchain: cargo"),
        ("lint", 1, "[warn] .claude/hooks/team-creator-guard.json", "failing", "rejects a generated file"),
        ("lint", 1, "Found 337 errors.", "failing", "exit code 1"),
        ("test", 1, "requirement babel (from versions: none)", "not-judged", "registry unreachable"),
        ("install", 1, "Could not resolve host: example.com", "not-judged", "registry unreachable"),
    ],
)
def test_judge_execution_returns_expected_verdict(kind, exit_code, output, status, reason):
    verdict = judge_execution(kind, Execution(exit_code, output))
    assert (verdict.status, verdict.reason[: len(reason)]) == (status, reason)


SAMPLE_FILES = {
    "tests/test_a.py": "class TestA:\n    def test_b(self): ...\n",
    "tests/fixtures/test_c.py": "def test_d(): ...\n",
    "a.test.ts": "it('adds', () => {})\nit('calls f()', () => {})\n",
    "core/src/test/java/com/example/ATest.java": "public class ATest {\n  @Test\n  public void adds() {}\n}\n",
    "spec/a_spec.rb": 'describe A do\n  it "adds" do\n  end\nend\n',
}


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ("pytest <file>::<test>", ["pytest tests/test_a.py::TestA::test_b"]),
        ("python -m unittest <module>.<class>.<test>", ["python -m unittest tests.test_a.TestA.test_b"]),
        ('jest <file> -t "<test>"', ['jest a.test.ts -t "adds"', 'jest a.test.ts -t "calls f()"']),
        ("mvn test -pl <module> -Dtest=<class>", ["mvn test -pl core -Dtest=ATest"]),
        ("rspec <file>:<line>", ["rspec spec/a_spec.rb:2"]),
        ("rspec <unknown>", [None]),
    ],
)
def test_fill_placeholders_uses_sample_values(run, expected, tmp_path):
    root, instruction = write_files(tmp_path, SAMPLE_FILES), Instruction("test-one", run)
    samples = select_samples(instruction, root, dict.fromkeys(SAMPLE_FILES, ""))
    assert [fill_placeholders(instruction, sample, root) for sample in samples] == expected


@pytest.mark.parametrize("name", ["go-workspace", "ruby-rspec"])
def test_generate_team_parses_test_commands_and_owners(name, tmp_path):
    [source] = [source for source in list_sources([]) if source.name == name]
    create_copy(source, tmp_path / name)
    team = generate_team(DEFAULT_EXECUTABLE, tmp_path / name, create_environment(tmp_path, tmp_path))
    assert {"test", "test-one"} <= {instruction.kind for instruction in team.instructions}
    assert any(team.owners.values())


def test_create_copy_names_a_missing_checkout(tmp_path):
    with pytest.raises(RuntimeError, match=r"no checkout named a\+b"):
        create_copy(Source("a/b", None, "HEAD"), tmp_path / "copy")


@needs_namespaces
def test_run_script_has_only_loopback_and_no_inherited_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "secret")
    script = 'echo "$HOME,$API_TOKEN"; ip -brief link show up | cut -d" " -f1'
    assert run_script(script, tmp_path, create_environment(tmp_path, tmp_path), 30).output == f"{tmp_path},\nlo\n"


@needs_namespaces
def test_run_script_stops_on_request(tmp_path):
    environment = create_environment(tmp_path, tmp_path)
    execution = run_script("echo up; sleep 60", tmp_path, environment, 60, should_stop=lambda text, _: "up" in text)
    assert (execution.exit_code, execution.output) == (None, "up\n")
    assert execution.seconds < 30


# Stands in for team-creator: `verify` makes the next `analyze` add the missing setup line.
FAKE_TOOL = """#!{python}
import json, pathlib, sys
lock = pathlib.Path(".team-creator.lock")
if sys.argv[1:] == ["verify", "--save", "--install", "--yes", "--timeout=300"]:
    sys.exit(lock.touch())
pathlib.Path("agent.md").write_text('''<commands>
From the root:
- Install: `touch installed; echo x >> {install_log}`
- Build: `test -e installed && touch built`
- Tests: `test -e built && echo 1 passed`
- Deploy: `touch {install_log}.shipped` (ships)
''' + "- Before tests: `touch built`\\n" * lock.exists() + "</commands>")
agents = [dict(name="a", file="agent.md")]
print(json.dumps(dict(agents=agents, changes=[dict(path="agent.md")], ownership=[], commands=[])))
"""


@needs_namespaces
def test_main_isolates_commands_reuses_the_installation_and_verifies(tmp_path):
    install_log, tool, output = tmp_path / "installs", tmp_path / "tool", tmp_path / "results.json"
    tool.write_text(FAKE_TOOL.format(python=sys.executable, install_log=install_log))
    tool.chmod(0o755)
    clone = commit_files(write_files(tmp_path / "clone", {"README.md": "x"}))
    argv = ["--extra", str(clone), "--tool", str(tool), "--keep", str(tmp_path / "keep"), "--json", str(output)]

    def read_statuses():
        rows = json.loads(output.read_text())["results"]["clone"]
        return {row["instruction"]["label"]: row["status"] for row in rows}

    assert [main(argv), main(argv)] == [1, 1]
    assert read_statuses() == {"Install": "working", "Build": "working", "Tests": "failing", "Deploy": "not-judged"}
    assert install_log.read_text() == "x\n"
    output.write_text(output.read_text().replace('"working"', '"not-judged"'))
    assert main([*argv, "--after-verify", "--reuse", str(output)]) == 0
    assert read_statuses()["Tests"] == "working"  # it gained a prerequisite, so it ran again
    assert read_statuses()["Build"] == "not-judged"
    assert not (tmp_path / "installs.shipped").exists()
