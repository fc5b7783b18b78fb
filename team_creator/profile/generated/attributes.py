"""Read `linguist-generated` attributes as evidence."""

import re
from collections import defaultdict
from collections.abc import Iterator

from team_creator.profile.generated.evidence import Evidence, EvidenceByPath
from team_creator.scan.attributes import Attribute
from team_creator.scan.repository import Repository

MAX_UNCONFIRMED_FILES = 20

_TEST_NAME = re.compile(r"(?:[._](?:test|spec)\.\w+|/test_\w+\.py)$")
_OUTPUT_WORD = re.compile(
    r"(?i)generated|(?:code|auto)gen|(?<![a-z])(?:api|bindings|build|bundled?|client|compiled|dist|g|gen|min|mocks?"
    r"|openapi|out|pb2?|proto[a-z]*|schemas?|snap(?:shots?)?|stubs?|swagger)(?![a-z])"
)


def find_attributed_files(repo: Repository, marked: EvidenceByPath) -> Iterator[tuple[str, Evidence]]:
    """Yield `(path, evidence)` for each file with the attribute. For a blanket pattern, the evidence is a guess."""
    groups: dict[Attribute, list[str]] = defaultdict(list)
    for (path, name), attribute in repo.attributes.items():
        if name == "generated" and attribute.value == "true":
            groups[attribute].append(path)
    for attribute, paths in groups.items():
        # Projects also use the attribute to hide hand-written directories from diffs and language statistics.
        is_blanket = len(paths) > MAX_UNCONFIRMED_FILES and not _OUTPUT_WORD.search(attribute.pattern)
        is_example = "*" in attribute.pattern and repo.classify_directory(repo.files[paths[0]].directory) == "example"
        evidence, guess = Evidence(attribute.location), Evidence(attribute.location, declared=False)
        files = [repo.files[path] for path in paths]
        marked_groups = {(file.directory, file.suffix) for file in files if file.path in marked}
        for file in files:
            # An output directory may hold tests of the generated code, and extensions that lack their peers' marker.
            is_addition = attribute.pattern.endswith("*") and (
                _TEST_NAME.search(file.path) or (file.directory, file.suffix) in marked_groups
            )
            yield file.path, guess if is_blanket or is_example or is_addition else evidence
