"""Value types for runner tasks, CI jobs and their steps."""

from team_creator.model.base import Location, Value

FORWARDED_ARGUMENTS = ' "$@"'  # the suffix of a task body that forwards its arguments
OPAQUE = "$_"  # the body of a task that has no shell equivalent
DEFAULT_TASK = ""  # the name of the task that runs when none is specified


class Task(Value, frozen=True):
    name: str
    body: str  # shell text
    location: Location
    prerequisites: tuple[str, ...] = ()  # names of prerequisite tasks and of pre and post hooks
    cwd: str = "."  # the working directory of `body`, relative to the runner's directory
    is_hidden: bool = False  # it is private or has required parameters
    variants: tuple[str, ...] = ()  # other shell text that it may run; read only for side effects


class Step(Value, frozen=True):
    text: str
    location: Location  # of the text's first line
    cwd: str = "."
    env: tuple[str, ...] = ()  # `NAME=value`
    action: str = ""  # the CI action that the step uses instead of `text`
    is_forbidden: bool = False  # a document says not to run it
    is_optional: bool = False  # its failure does not fail its CI job


class Job(Value, frozen=True):
    steps: tuple[Step, ...]
    services: tuple[str, ...] = ()  # the image names of its service containers
    is_required: bool = True  # it runs for pull requests, and its failure fails them
    path_filters: tuple[str, ...] = ()  # gitignore patterns; empty if any change triggers it


def join_in_subshells(lines: list[str]) -> str:
    """Join `lines` into a shell script, wrapping each line that contains `cd` in a subshell."""
    return "\n".join(f"(\n{line}\n)" if "cd " in line else line for line in lines)
