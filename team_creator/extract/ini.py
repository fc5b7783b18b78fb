"""Load INI files from a repository."""

import configparser

from team_creator.scan.repository import Repository

# Longer lines are truncated, because configparser takes quadratic time in the line length.
MAX_LINE_LENGTH = 2000


def load_ini(repo: Repository, path: str) -> configparser.ConfigParser:
    """Parse the INI file at `path`. If it is invalid, report a diagnostic and return an empty parser."""
    config = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    try:
        config.read_file(line[:MAX_LINE_LENGTH] for line in repo.read_text(path).splitlines())
    except configparser.Error, AttributeError:  # AttributeError: a continuation line has no key
        repo.add_diagnostic(path, "invalid INI")
        config.clear()
    return config
