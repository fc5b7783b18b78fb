"""A complete debugging report and the repository that it cites."""

from pathlib import Path

from tests.support import write_files

REPORT = Path(__file__).with_name("example.md").read_text()
REPORTS = ".claude/reports/debugging"


def write_shop_repository(root):
    return write_files(
        root, {"shop/cart.py": "def total(prices):\n    return sum(prices)\n", "shop/[id]/page.py": "x = 1\n"}
    )
