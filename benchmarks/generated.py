"""Count the "Never edit" lines of generated teams that name a command or a source."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import DEFAULT_EXECUTABLE, list_repositories

TARGET_SHARE = 0.8

# The patterns come first; a code span after the colon is the command or the source.
_NEVER_EDIT_LINE = re.compile(r"^- Never edit `.*?`(?:: (.*)|\.)$", re.MULTILINE)


def read_explanations(repository: Path, executable: str) -> list[str]:
    """Return the explanation after the patterns in each distinct "Never edit" line generated for `repository`."""
    with tempfile.TemporaryDirectory() as directory:
        subprocess.run([executable, "analyze", repository, "--out", directory], capture_output=True, check=True)
        text = "\n".join(path.read_text(encoding="utf-8") for path in Path(directory).glob(".claude/*/*.md"))
    return list({match[0]: match[1] or "" for match in _NEVER_EDIT_LINE.finditer(text)}.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a directory of repositories")
    parser.add_argument("--tool", default=DEFAULT_EXECUTABLE)
    options = parser.parse_args()
    named_count = line_count = 0
    for repository in list_repositories(options.corpus):
        explanations = read_explanations(repository, options.tool)
        count = sum("`" in explanation for explanation in explanations)
        print(f"{repository.name}: {count} of {len(explanations)}")
        named_count, line_count = named_count + count, line_count + len(explanations)
    print(f"{named_count} of {line_count} lines name a command or a source; the target is {TARGET_SHARE:.0%}")
    return int(not line_count or named_count < TARGET_SHARE * line_count)


if __name__ == "__main__":
    sys.exit(main())
