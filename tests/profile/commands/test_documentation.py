"""The worked example of docs/command-detection.md."""

import re
from pathlib import Path

DOCUMENT = Path(__file__).parents[3] / "docs/command-detection.md"


def test_documentation_example_yields_documented_commands(detect_commands):
    example = DOCUMENT.read_text(encoding="utf-8").partition("## Sources")[0]
    files = dict(re.findall(r"(?s)```\w+\n# (\S+)\n(.*?)```", example))
    expected = re.findall(r"(?m)^\| `([\w-]+)` \| `(.+?)`[^|]*\| (?:`(.+)` )?\|$", example)
    commands = detect_commands(files | {"uv.lock": "", "shop/a.py": "", "tests/test_a.py": ""})
    assert [(command.kind, command.run, command.per_file) for command in commands] == expected
