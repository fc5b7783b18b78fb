"""Replay the last commits of real repositories, and print each failure that `check` reports, for review.

The team is generated at the oldest commit, and again after each failure. The repositories are not modified.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import print_table
from team_creator.check.finding import Finding
from team_creator.check.run import check
from team_creator.model.paths import make_file_pattern
from team_creator.pipeline import Options, analyze, apply


def run_git(directory: Path, *arguments: str) -> str:
    process = subprocess.run(["git", *arguments], cwd=directory, check=False, capture_output=True, text=True)
    if process.returncode:
        sys.exit(f"{directory.name}: git {arguments[0]} failed: {process.stderr.strip()}")
    return process.stdout


def replay_commits(clone: Path, commits: list[str]) -> Iterator[tuple[str, list[Finding]]]:
    """Check out each of `commits` in `clone`, and yield (commit, new `check` failures) for all but the first."""
    known: set[tuple[str, str]] = set()
    for commit in commits:
        # The untracked team survives a checkout. A tracked settings file would lose the guard's entry.
        run_git(clone, "checkout", "--quiet", "--force", commit)
        failures = [] if commit == commits[0] else check(clone).failures
        new_failures = [failure for failure in failures if (failure.file, failure.message) not in known]
        if commit != commits[0]:
            yield commit, new_failures
        if new_failures or commit == commits[0]:
            team = apply(analyze(clone, Options(guard=False, force=True)))
            # Remaining failures are in the repository's own agents and skills, and are counted once.
            remaining = check(clone).failures
            known = {(failure.file, failure.message) for failure in remaining}
            generated_paths = {output.path for output in team.outputs}
            assert not generated_paths & {failure.file for failure in remaining}, remaining


def _exclude_missing_blobs(repository: Path, clone: Path, commits: list[str]) -> None:
    """Exclude from checkouts in `clone` the files whose blobs are missing in the partial clone `repository`."""
    objects = run_git(repository, "rev-list", "--objects", "--no-walk", "--missing=print", *commits).split("\n")
    if missing := {line[1:] for line in objects if line.startswith("?")}:
        entries = {
            entry for commit in commits for entry in run_git(repository, "ls-tree", "-rz", commit).split("\0") if entry
        }
        paths = {entry.partition("\t")[2] for entry in entries if entry.split()[2] in missing}
        run_git(clone, "sparse-checkout", "set", "--no-cone", "/*", *(f"!{make_file_pattern(path)}" for path in paths))


def count_drift_alarms(repository: Path, count: int) -> tuple[int, int]:
    with tempfile.TemporaryDirectory() as directory:
        clone = Path(directory, repository.name)
        run_git(repository, "clone", "--quiet", "--shared", "--no-checkout", ".", str(clone))
        commits = run_git(
            repository, "rev-list", "--first-parent", "--reverse", f"--max-count={count + 1}", "HEAD"
        ).split()
        _exclude_missing_blobs(repository, clone, commits)
        alarm_count = 0
        for commit, failures in replay_commits(clone, commits):
            if failures:
                alarm_count += 1
                print(f"{repository.name} {run_git(clone, 'log', '-1', '--format=%h %s', commit).strip()}")
                for message in dict.fromkeys(f"{failure.message} [{failure.code}]" for failure in failures):
                    print(f"    {message}", flush=True)
        return len(commits) - 1, alarm_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY")
    parser.add_argument("--commits", type=int, default=100, metavar="N", help="commits to replay per repository")
    arguments = parser.parse_args()
    rows = [(path.name, *count_drift_alarms(path.resolve(), arguments.commits)) for path in arguments.repositories]
    print()
    print_table(("Repository", "Commits", "Alarms"), rows)


if __name__ == "__main__":
    main()
