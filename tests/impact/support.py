"""A small repository with a fixed policy, and a builder of transcripts."""

import json
import time

from team_creator.hook.impact_changes import list_changes
from team_creator.hook.impact_project import Project
from team_creator.hook.impact_query import Impact, build_change_set
from team_creator.impact.policy import build_test_conventions

FILES = {
    "shop/__init__.py": "",
    "shop/cart.py": "def add_item(): ...\n",
    "shop/tax.py": "class TaxRate: ...\n",
    "shop/orders.py": "ORDERS = []\n",
    "shop/untested.py": "x = 1\n",
    "tests/test_cart.py": "def test_cart(): ...\n",
    "tests/test_prices.py": "import shop\ndef test_rate(): shop.TaxRate\n",
    "tests/test_checkout.py": "from shop import orders\ndef test_checkout(): ...\n",
    "web/package.json": "{}",
    "web/src/menu.ts": "export const menu = 1\n",
    "web/src/page.test.ts": "import { menu } from './menu'\n",
    "web/e2e/menu.spec.ts": "",
    "api.proto": "",
    "README.md": "Shop\n",
    ".gitignore": "*.log\n",
}


def make_command_entry(kind, run, per_file="", cwd=".", suffixes=".py", **fields):
    lists = {key: [] for key in ("equivalents", "scope", "triggers", "outputs")}
    defaults = {**lists, "packages": {}, "label": "", "remark": "", "writes": False, "duration": ""}
    return {"kind": kind, "run": run, "cwd": cwd, "per_file": per_file, "suffixes": suffixes} | defaults | fields


PYTEST = make_command_entry("test", "make test", "uv run pytest <files>")
RUFF = make_command_entry("lint", "uv run ruff check .", "uv run ruff check <files>")
VITEST = make_command_entry("test", "pnpm test", "pnpm test <files>", "web", ".ts")
PLAYWRIGHT = make_command_entry("test", "pnpm e2e", "pnpm e2e <files>", "web", ".ts", label="End-to-end tests")
GENERATOR = make_command_entry("codegen", "buf generate", triggers=["*.proto"], outputs=["/gen/**"], writes=True)


def make_policy(commands=(PYTEST, RUFF, VITEST, PLAYWRIGHT, GENERATOR), **fields):
    conventions = dict(zip(("test_name", "test_path", "data_directory"), build_test_conventions(), strict=True))
    return {
        "builders": ["api", "web"],
        "ownership": {"*": "api", "/web/": "web"},
        "code_suffixes": ".py .ts .go .rs .java .rb .php .ex .exs .c .h",
        "generated": [],
        "rules": [],
        "commands": list(commands),
        **conventions,
        **fields,
    }


def query_impact(root, *paths, **policy_fields):
    project = Project(str(root), make_policy(**policy_fields))
    return Impact(project, build_change_set(project, paths) if paths else list_changes(str(root))).build_report()


def list_command_lines(report):
    return [command["run"] for command in report["commands"]]


def make_edit_call(path, **result):
    return "Edit", {"file_path": str(path)}, result


def make_bash_call(command, output="", failed=False):
    return "Bash", {"command": command}, {"content": "Exit code 1\n" * failed + output, "is_error": failed}


def make_notification(call_index, status, output_path=""):
    """Return the text that reports the end of the background command `calls[call_index]`."""
    fields = {"tool-use-id": f"id{call_index}", "output-file": output_path, "status": status}
    return "\n".join(["<task-notification>", *(f"<{tag}>{text}</{tag}>" for tag, text in fields.items())])


def format_transcript(cwd, calls):
    """Return a JSON Lines transcript of `calls`. A string becomes a user message, and a dict is a whole record.

    The call at index N runs from second 10 N to second 10 N + 5 of the Unix epoch.
    """
    records = []
    for index, call in enumerate(calls):
        if isinstance(call, str | dict):
            records.append(call if isinstance(call, dict) else {"type": "user", "message": {"content": call}})
            continue
        start, end = (time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(10 * index + offset)) for offset in (0, 5))
        use = {"type": "tool_use", "id": f"id{index}", "name": call[0], "input": call[1]}
        result = {"type": "tool_result", "tool_use_id": f"id{index}", **call[2]}
        records.append({"type": "assistant", "cwd": str(cwd), "timestamp": start, "message": {"content": [use]}})
        records.append({"type": "user", "timestamp": end, "message": {"content": [result]}})
    return "".join(json.dumps(record) + "\n" for record in records)
