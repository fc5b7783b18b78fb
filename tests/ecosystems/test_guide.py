"""Apply the steps of docs/ecosystems.md to a copy of the package."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[2]


def test_documented_steps_add_an_ecosystem_that_passes_its_tests(tmp_path):
    for name in ("team_creator", "tests"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "team_creator/templates").symlink_to(ROOT / "templates")
    guide = (ROOT / "docs/ecosystems.md").read_text().partition("## Adding an ecosystem")[2].partition("\n## ")[0]
    steps = re.findall(r"(?s)`((?:team_creator|tests)/\S+)`.*?```\w+\n(.*?) *```", guide)
    assert len(steps) == 5
    for path, code in steps:
        (tmp_path / path).parent.mkdir(exist_ok=True)
        with (tmp_path / path).open("a") as file:
            # Substitute a language that the scanner does not know.
            file.write(dedent(code).replace("Ada", "Unlisted").replace(".adb", ".unlisted"))
    argv = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", steps[-1][0]]
    result = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
