"""The instruction files at a repository's root, one of which may hold the managed block."""

from pathlib import Path

from team_creator.model.output import BLOCK_START
from team_creator.write.disk import read_text_or_empty
lazy from team_creator.write.block import strip_block

INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md")


def list_generated_instructions(root: Path) -> list[str]:
    """Return the instruction files in `root`, such as AGENTS.md, that contain only the managed block."""
    texts = {path: read_text_or_empty(root, path) for path in INSTRUCTION_FILES}
    return [path for path, text in texts.items() if BLOCK_START in text and not strip_block(text)]


def list_user_instructions(root: Path) -> list[str]:
    """Return the instruction files in `root` that have text outside the managed block."""
    return [path for path in INSTRUCTION_FILES if strip_block(read_text_or_empty(root, path))]
