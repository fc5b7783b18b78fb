"""Read template overrides. They can replace only agent bodies, and must be inside the repository."""

import os
from pathlib import Path

from team_creator.errors import InputError
from team_creator.scan.reading import read_text

_OVERRIDABLE = ("agents/*.md.j2", "parts/*.j2")
_MAX_TEMPLATE_BYTES = 2**18


def read_overrides(root: Path, directory: str) -> dict[str, str]:
    """Return {template name: source} for the templates in `directory`, which is relative to `root`."""
    if not directory:
        return {}
    real_path = Path(os.path.realpath(root / directory))
    if not real_path.is_relative_to(root) or not real_path.is_dir():
        raise InputError(f"`templates` must be a directory inside the repository, got {directory!r}")
    allowed = {file for pattern in _OVERRIDABLE for file in real_path.glob(pattern)}
    overrides = {}
    for file in sorted(real_path.rglob("*.j2")):
        name = file.relative_to(real_path).as_posix()
        if file not in allowed:
            raise InputError(f"{directory}/{name}: only {' and '.join(_OVERRIDABLE)} can be overridden")
        try:
            overrides[name] = read_text(root, str(file), _MAX_TEMPLATE_BYTES)
        except OSError as error:
            raise InputError(f"cannot read {directory}/{name}: {error.strerror}") from error
    return overrides
