"""Extract facts from CI, pre-commit and task runners: actions, service images, hooks and invoked programs."""

import re
from collections.abc import Iterable, Iterator

from team_creator.extract.shell import read_calls
from team_creator.extract.signals.containers import iter_image_facts
from team_creator.extract.signals.fact import Fact, iter_uncommented_matches
from team_creator.extract.tasks.ci import read_jobs
from team_creator.extract.tasks.hooks import read_hooks
from team_creator.extract.tasks.values import Task
from team_creator.hook.launchers import LOCAL_LAUNCHERS
from team_creator.model.base import Location
from team_creator.model.paths import get_basename
from team_creator.scan.repository import Repository

MAX_WORKFLOWS = 100
_WORKFLOW_BYTES = 2**16

_ACTION = re.compile(r"""\buses:[ \t]+["']?(([\w.-]+/[\w.-]+)[\w./-]*)""")
_WORD = re.compile(r"[\w-]+")
# Interpreters and package managers also run scripts, so the hook's table of launchers omits them.
_LAUNCHERS = frozenset({*",".join(LOCAL_LAUNCHERS).split(","), "python", "python3", "go run", "pnpm", "yarn", "run"})


def find_automation_facts(repo: Repository, tasks: Iterable[Task], run_signals: Iterable[str]) -> Iterator[Fact]:
    """Yield the `action:`, `image:`, `hook:` and `run:` facts of the CI jobs, pre-commit hooks and `tasks`.

    Parse a shell script only if it contains a program name from `run_signals`.
    """
    yield from _find_action_facts(repo)
    scripts: list[tuple[str, Location]] = []
    for job in read_jobs(repo):
        scripts += [(step.text, step.location) for step in job.steps]
        for image in job.services if job.steps else ():
            yield from iter_image_facts(image, Location(job.steps[0].location.path))
    for hook in read_hooks(repo):
        yield Fact(f"hook:{hook.id.lower()}", hook.location)
        scripts.append((hook.entry, hook.location))
    scripts += [(task.body, task.location) for task in tasks]

    program_names = {_WORD.findall(signal)[-1] for signal in run_signals}
    for text, location in scripts:
        if not program_names.isdisjoint(_WORD.findall(text)):
            yield from (Fact(name, location) for call in read_calls(text) for name in _iter_run_signals(call.argv))


def _find_action_facts(repo: Repository) -> Iterator[Fact]:
    """Yield `action:` facts for the `uses:` keys of the GitHub workflows. A regex is faster than parsing the YAML."""
    for file in (repo.list_files_under(".github/workflows") + repo.list_files_under(".github/actions"))[:MAX_WORKFLOWS]:
        if file.suffix in (".yml", ".yaml"):
            for match, location in iter_uncommented_matches(
                _ACTION, file.path, repo.read_head(file.path, _WORKFLOW_BYTES)
            ):
                yield from (Fact(f"action:{name.lower()}", location) for name in dict.fromkeys(match.groups()))


def _iter_run_signals(argv: tuple[str, ...]) -> Iterator[str]:
    """Yield the `run:` signals of `argv`, such as `run:cargo` and `run:cargo clippy` for `cargo clippy`."""
    tokens = [token.lower() for token in argv if not token.startswith(("-", "+")) and "=" not in token]
    while length := next((length for length in (3, 2, 1) if " ".join(tokens[:length]) in _LAUNCHERS), 0):
        del tokens[:length]
    if tokens:
        program = get_basename(tokens[0]).partition("@")[0]
        yield f"run:{program}"
        if tokens[1:]:
            yield f"run:{program} {tokens[1]}"
