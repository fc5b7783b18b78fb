"""Finds the repositories, copies them, and restores a copy between commands."""

import shutil
import subprocess
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

_DIRECTORY = Path(__file__).parent


@dataclass(frozen=True)
class Source:
    name: str
    directory: Path | None  # None if no checkout was found
    commit: str | None = None  # None for a directory of plain files


def list_sources(checkout_directories: Sequence[Path]) -> list[Source]:
    """Return the bundled projects, then the listed repositories, found as `owner+name` in `checkout_directories`."""
    sources = [Source(path.name, path) for path in sorted((_DIRECTORY / "projects").iterdir())]
    for name, commit in tomllib.loads((_DIRECTORY / "repositories.toml").read_text(encoding="utf-8")).items():
        candidates = (directory / name.replace("/", "+") for directory in checkout_directories)
        sources.append(Source(name, next((path.resolve() for path in candidates if path.is_dir()), None), commit))
    return sources


def create_source(clone: Path) -> Source:
    """Return a Source that refers to the current commit of the git repository `clone`."""
    [commit] = run_git(clone, "log", "-z", "--max-count=1", "--format=%H")
    return Source(clone.resolve().name.replace("+", "/"), clone.resolve(), commit)


def run_git(root: Path, *arguments: str, stdin: str = "", check: bool = True) -> list[str]:
    """Run git with `arguments` in `root`, and return its output split at NUL characters."""
    settings = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "core.hooksPath=/dev/null")
    process = subprocess.run(["git", *settings, *arguments], cwd=root, input=stdin, capture_output=True, text=True)
    if check and process.returncode:
        raise RuntimeError(f"git {' '.join(arguments)} failed in {root}: {process.stderr.strip()}")
    return list(filter(None, process.stdout.split("\0")))


def create_copy(source: Source, root: Path) -> None:
    if source.directory is None:
        raise RuntimeError(f"no checkout named {source.name.replace('/', '+')} in the given directories")
    if source.commit is None:
        shutil.copytree(source.directory, root)
        for arguments in (("init",), ("add", "--all"), ("commit", "--no-gpg-sign", "--message=Import")):
            run_git(root, *arguments)
        return
    root.mkdir(parents=True)
    run_git(root, "clone", "--shared", "--no-checkout", str(source.directory), ".")
    run_git(root, "update-ref", "HEAD", source.commit)
    run_git(root, "read-tree", "HEAD")
    # A filtered clone lacks its largest blobs, which would abort `git checkout`.
    run_git(root, "checkout-index", "--all", "--index", check=False)
    missing_paths = "".join(f"{path}\0" for path in run_git(root, "ls-files", "-z", "--deleted"))
    run_git(root, "update-index", "-z", "--skip-worktree", "--stdin", stdin=missing_paths)


def list_untracked(root: Path) -> list[str]:
    """Return untracked and ignored paths, with a wholly untracked directory as one entry."""
    return run_git(root, "ls-files", "-z", "--others", "--directory")


def restore_copy(root: Path, installed_paths: Collection[str], team_files: Mapping[str, bytes]) -> None:
    """Reset `root` to the git index plus `installed_paths` and `team_files`, to isolate commands from each other."""
    modified_paths = "".join(f"{path}\0" for path in run_git(root, "ls-files", "-z", "--modified"))
    run_git(root, "checkout-index", "--force", "--index", "-z", "--stdin", stdin=modified_paths)
    for path in (root / name for name in list_untracked(root) if name not in installed_paths):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    for name, content in team_files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
