"""A small repository with one configured role, whose notes simulate facts that change between runs."""

import json

from team_creator.model.output import CONFIG_FILE, LOCK_FILE
from tests.support import run_cli, write_files

AGENT = ".claude/agents/shop-billing.md"
FILES = {
    "pyproject.toml": '[project]\nname = "shop"\n\n[dependency-groups]\ndev = ["pytest"]\n',
    "shop/__init__.py": "",
    "shop/cart.py": "def total():\n    return 0\n",
    "billing/invoice.py": "def send():\n    pass\n",
    "tests/test_cart.py": "def test_total():\n    pass\n",
}


def write_config(root, first="First fact.", second="Second fact.", more=""):
    text = f'[roles.billing]\npaths = ["/billing/**"]\nnotes = ["{first}", "{second}"]\n{more}'
    return write_files(root, {CONFIG_FILE: text})


def create_shop(directory):
    return write_config(write_files(directory / "shop", FILES))


def run_analyze(root, *flags, code=0):
    result = run_cli("analyze", root, "--json", *flags)
    assert result.code == code, result.err
    return result


def create_team(directory):
    root = create_shop(directory)
    run_analyze(root)
    return root


def get_actions(result):
    return {change["path"]: change["action"] for change in result.json["changes"]}


def replace_in_file(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def load_lock(root):
    return json.loads((root / LOCK_FILE).read_text())
