"""The completion check in the real client, with a generated team."""

import json
from itertools import takewhile

import pytest

from team_creator.model.output import IMPACT_FILE, IMPACT_POLICY_FILE
from tests.client.harness import Client, make_agent_call, make_tool_call
from tests.client.mock_api import extract_text
from tests.support import commit_files, run_cli, write_files

pytestmark = pytest.mark.client

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n[dependency-groups]\ndev = ["pytest"]\n[tool.pytest.ini_options]\n',
    ".gitignore": "__pycache__\n",
    **{f"shop/{name}.py": "" for name in ("__init__", "cart", "tax")},
    **{f"tests/test_{name}.py": "def test_one(): ...\n" for name in ("cart", "tax", "new")},
}


@pytest.fixture
def root(tmp_path):
    root = commit_files(tmp_path / "shop", FILES).resolve()
    assert run_cli("analyze", root).code == 0
    return commit_files(root)


def make_edit_call(root, name):
    return make_tool_call("Bash", command=f"echo 'x = 1' >> {root}/shop/{name}.py")


def run_builders(root, **scripts):
    """Run each of `scripts` as the builder in parallel, and return the completion hook's block reasons for each."""
    builder = json.loads((root / IMPACT_POLICY_FILE).read_text())["builders"][0]
    main = [[make_agent_call(builder, script) for script in scripts]]
    run = Client(root.parent / "client", root).run({"main": main, **scripts}, "--allowedTools", "Bash,Edit,Write")
    assert not any(result.failed for script in ("main", *scripts) for result in run.get_results(script))
    return [list_block_reasons(run, script) for script in scripts]


def list_block_reasons(run, script):
    """Return the hook's block reason from each request of `script` that directly follows a final answer."""
    tails = (request["messages"] for request in run.get_requests(script))
    replies = (list(takewhile(lambda message: message["role"] != "assistant", reversed(tail))) for tail in tails)
    texts = ("\n".join(extract_text(message["content"]) for message in reply) for reply in replies)
    return [text for text in texts if "not fully checked" in text]


def test_stop_is_blocked_once_when_builder_skips_tests(root):
    [[reason]] = run_builders(root, lazy=[make_tool_call("Write", file_path=f"{root}/shop/new.py", content="x = 1\n")])
    assert "pytest tests/test_new.py` (not run since your last edit)" in reason


def test_stop_is_allowed_when_builder_ran_tests(root):
    test = make_tool_call("Bash", command="python -m pytest tests/test_cart.py")
    assert run_builders(root, careful=[make_edit_call(root, "cart"), test]) == [[]]


def test_stop_is_blocked_when_builder_tests_failed(root):
    commit_files(root, {"tests/test_cart.py": "def test_one(): assert False\n"})
    builder = json.loads((root / IMPACT_POLICY_FILE).read_text())["builders"][0]
    scripts = {
        "main": [make_agent_call(builder, "a")],
        "a": [make_edit_call(root, "cart"), make_tool_call("Bash", command="pytest")],
    }
    [reason] = list_block_reasons(Client(root.parent / "client", root).run(scripts, "--allowedTools", "Bash"), "a")
    assert "tests/test_cart.py` (failed)" in reason


def test_script_edit_and_background_run_are_recognized(root):
    def make_script(name, test_command):
        edit = make_tool_call("Bash", command=f"python -c \"open('shop/{name}.py', 'w').write('x = 1')\"")
        return [edit, make_tool_call("Bash", command=test_command, run_in_background=True)]

    wait = make_tool_call("Bash", command="until test -e finished; do sleep 0.1; done; sleep 0.5")
    notified, [reason] = run_builders(
        root,
        notified=[*make_script("cart", "pytest tests/test_cart.py && touch finished"), wait],
        pending=make_script("tax", "pytest tests/test_tax.py && sleep 60"),
    )
    assert notified == [] and "tests/test_tax.py` (started in the background" in reason and "cart" not in reason


def test_parallel_builders_are_checked_independently(root):
    test = make_tool_call("Bash", command="python -m pytest tests/test_cart.py")
    careful, [reason] = run_builders(
        root, careful=[make_edit_call(root, "cart"), test], lazy=[make_edit_call(root, "tax")]
    )
    assert careful == [] and "tests/test_tax.py" in reason and "cart" not in reason


def test_broken_script_blocks_no_agent(root):
    write_files(root, {IMPACT_FILE: "("})
    assert run_builders(root, lazy=[make_edit_call(root, "cart")]) == [[]]
    assert (root / "shop/cart.py").read_text() == "x = 1\n"


def test_main_conversation_is_checked_when_enabled(root):
    run_cli("analyze", write_files(root, {"team-creator.toml": "[checks]\nmain_conversation = true\n"}))
    run = Client(root.parent / "client", root).run({"main": [make_edit_call(root, "tax")]}, "--allowedTools", "Bash")
    [reason] = list_block_reasons(run, "main")
    assert "tests/test_tax.py" in reason


def test_scoped_rule_is_loaded_once_by_builder_and_main_conversation(root):
    run_cli(
        "analyze", commit_files(root, {"shop/stubs.py": "", ".gitattributes": "shop/stubs.py linguist-generated\n"})
    )
    builder = json.loads((root / IMPACT_POLICY_FILE).read_text())["builders"][0]
    read = make_tool_call("Read", file_path=f"{root}/tests/test_cart.py")
    run = Client(root.parent / "client", root).run({"main": [read, make_agent_call(builder, "a")], "a": [read]})
    for script in ("main", "a"):
        request = json.dumps(run.get_requests(script)[-1])
        assert [request.count(text) for text in ("`shop/stubs.py`", "After editing, run")] == [1, 1]
