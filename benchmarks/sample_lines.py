"""Draw a seeded random sample of the lines in generated agents and rules, for a reader to label.

Usage: python -m benchmarks.sample_lines REPOSITORY... [--count 200] [--seed 1]
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

from team_creator.pipeline import analyze
from team_creator.util.frontmatter import parse_document


def iter_lines(text: str) -> Iterator[dict[str, str]]:
    """Yield the description and each body line of the agent or rules file `text`, except the output contract section.

    A line that ends in a colon is not yielded: it becomes the `heading` of the lines below it.
    """
    frontmatter, body = parse_document(text)
    if "description" in frontmatter:
        yield {"section": "description", "heading": "", "line": frontmatter["description"]}
    section = heading = ""
    for line in filter(None, body.splitlines()):
        if line.startswith("<") and line.endswith(">"):
            section, heading = line.strip("</>"), ""
        elif line.endswith(":") and not line.startswith("- "):
            heading = line
        elif section != "output_contract":
            yield {"section": section, "heading": heading, "line": line}


def draw_sample(repositories: list[Path], count: int, seed: int) -> list[dict[str, str]]:
    """Return `count` random lines of the agents and rules of `repositories`, in their original order."""
    rows = [
        {"repository": repository.name, "file": output.path} | line
        for repository in sorted(repositories)
        for output in analyze(repository).outputs
        if output.path.startswith((".claude/agents/", ".claude/rules/"))
        for line in iter_lines(output.text)
    ]
    return [rows[index] for index in sorted(random.Random(seed).sample(range(len(rows)), min(count, len(rows))))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for row in draw_sample([path.resolve() for path in options.repositories], options.count, options.seed):
        print(json.dumps(row, ensure_ascii=False))


if __name__ == "__main__":
    main()
