"""Read the CI jobs that a push or pull request triggers, with the shell text, directory and variables of each step."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from team_creator.extract.documents import Node, load_yaml
from team_creator.extract.tasks.values import OPAQUE, Job, Step
from team_creator.model.base import Location
from team_creator.model.paths import ROOT, get_basename, join_path, make_relative
from team_creator.scan.repository import Repository

MAX_CI_BYTES = 100_000  # no further file is opened once this much is read
MAX_ACTION_DEPTH = 2

_WORKFLOW_DIRECTORIES = (".github/workflows", ".forgejo/workflows", ".gitea/workflows")
_PIPELINE_DIRECTORIES = (".circleci", ".buildkite", ".woodpecker", ".gitlab/ci", ".azure-pipelines", ".semaphore")
_PIPELINE_FILES = (
    ".gitlab-ci.yml", ".travis.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml", ".drone.yml",
    ".woodpecker.yml", ".woodpecker.yaml", ".cirrus.yml", "codemagic.yaml", "buildspec.yml",
)  # fmt: skip
_SCRIPT_KEYS = frozenset({"script", "run", "command", "commands", "bash", "install", "before_script", "test_script"})
_DIRECTORY_KEYS = ("working-directory", "working_directory", "workingDirectory")

_EXCLUDED_NAME = re.compile(
    r"releas|publish|deploy|nightly|bench|codeql|stale|label|issue|triage|upload|bump|update|windows|fuzz|cron"
    r"|preview|sync|docker|image|ecosystem|downstream|canary|smoke|compat|perf|backport|changelog|example",
    re.IGNORECASE,
)
_PRIORITY_NAME = re.compile(r"(?<![a-z])(ci|tests?|lint|checks?|build|main|pr|unit|static|fmt|format)(?![a-z])")
_CHANGE_TRIGGER = re.compile(r"\b(pull_request|push|merge_group|workflow_call)\b")
_EXPRESSION = re.compile(r"\$\{\{[^\n]{0,300}?\}\}|<< ?(?:parameters|pipeline)\.[\w.-]+ ?>>")
_JENKINS_STEP = re.compile(r"""\bsh[ (]+(?:script: *)?('''|\"\"\"|'|")(.{1,2000}?)\1""", re.DOTALL)


def read_jobs(repo: Repository) -> Iterator[Job]:
    paths = [
        file.path
        for directory in _WORKFLOW_DIRECTORIES + _PIPELINE_DIRECTORIES
        for file in repo.by_directory.get(directory, ())
    ]
    paths = [
        path for path in paths if path.endswith((".yml", ".yaml")) and _is_verification_job_name(get_basename(path))
    ]
    paths.sort(
        key=lambda path: (not _PRIORITY_NAME.search(get_basename(path).lower()), len(re.split("[-_]", path)), path)
    )
    total_size = 0
    for path in [path for path in _PIPELINE_FILES if path in repo.files] + paths:
        text = repo.read_text(path)
        is_workflow = path.startswith(_WORKFLOW_DIRECTORIES)
        if total_size < MAX_CI_BYTES and (not is_workflow or ("steps:" in text and _CHANGE_TRIGGER.search(text))):
            total_size += len(text)
            document = load_yaml(repo, path)
            yield from _read_workflow_jobs(repo, document) if is_workflow else _read_pipeline_jobs(document)
    yield _read_jenkins_job(repo.read_text("Jenkinsfile")[:MAX_CI_BYTES])


def _is_verification_job_name(name: str) -> bool:
    return not _EXCLUDED_NAME.search(name) or bool(
        re.match(r"(ci|build|test)[-_](and[-_])?(deploy|release|publish)", name)
    )


def _read_workflow_jobs(repo: Repository, workflow: Node) -> Iterator[Job]:
    for name, job in workflow["jobs"].items():
        if _is_verification_job_name(name) and "windows" not in job["runs-on"].text:
            cwd = (
                _get_working_directory(job["defaults"]["run"])
                or _get_working_directory(workflow["defaults"]["run"])
                or ROOT
            )
            steps = _read_workflow_steps(
                repo, job["steps"], cwd, _get_assignments(workflow["env"]) + _get_assignments(job["env"])
            )
            checkout = next(
                (step["with"]["path"].text for step in job["steps"] if _is_same_repository_checkout(step)), ""
            )
            steps = (replace(step, cwd=make_relative(step.cwd, join_path(ROOT, checkout))) for step in steps)
            services = _get_image_names(service for _, service in job["services"].items())
            yield Job(tuple(steps), services, _is_required_job(workflow, job), _read_path_filters(workflow))


def _is_required_job(workflow: Node, job: Node) -> bool:
    """Return whether `workflow` runs for pull requests and a failure of `job` fails the workflow."""
    triggers = workflow["on"]
    events = {*triggers.texts, *(name for name, _ in triggers.items())}
    is_any_push = "push" in events and not (triggers["push"]["branches"] or triggers["push"]["tags"])
    is_triggered = is_any_push or not events.isdisjoint(("pull_request", "merge_group", "workflow_call"))
    return is_triggered and not job["continue-on-error"].boolean


def _read_path_filters(workflow: Node) -> tuple[str, ...]:
    """Return the `paths` filters of `workflow` as gitignore patterns, omitting negated and `.github/` patterns."""
    globs = (workflow["on"]["pull_request"] or workflow["on"]["push"])["paths"].texts
    relevant = (glob for glob in globs if not glob.startswith(("!", ".github/")))
    return tuple("/" + re.sub(r"\*\*(?=[^/])", "**/*", glob) for glob in relevant)


def _is_same_repository_checkout(step: Node) -> bool:
    return step["uses"].text.startswith("actions/checkout") and not step["with"]["repository"]


def _read_workflow_steps(
    repo: Repository, steps: Node, cwd: str, env: tuple[str, ...], depth: int = 0
) -> Iterator[Step]:
    for step in steps:
        action = step["uses"].text.partition("@")[0]
        if step["run"] and step["shell"].text not in ("pwsh", "powershell", "cmd", "python"):
            script = _build_step(step["run"], _get_working_directory(step) or cwd, env + _get_assignments(step["env"]))
            yield replace(script, is_optional=bool(step["continue-on-error"].boolean))
        elif action.startswith("./") and depth < MAX_ACTION_DEPTH:
            for name in ("action.yml", "action.yaml"):
                action_steps = load_yaml(repo, join_path(action, name))["runs"]["steps"]
                yield from _read_workflow_steps(repo, action_steps, ROOT, env, depth + 1)
        elif action:
            yield Step("", step["uses"].location, _get_working_directory(step["with"]) or ROOT, action=action.lower())


def _read_pipeline_jobs(pipeline: Node) -> Iterator[Job]:
    """Yield the jobs of `pipeline`, the configuration of a CI system other than GitHub Actions."""
    env = _get_assignments(pipeline["variables"])
    if pipeline["script"] or pipeline["steps"]:
        jobs = [("", pipeline)]
    else:
        jobs = pipeline["jobs"].items() + pipeline["commands"].items() or pipeline.items()
    for name, job in jobs:
        if _is_verification_job_name(name):
            services = [*job["services"], *list(job["docker"])[1:]]
            yield Job(
                tuple(_read_pipeline_steps(job, ROOT, env)),
                _get_image_names(iter(services)),
                not job["allow_failure"].boolean,
            )


def _read_pipeline_steps(node: Node, cwd: str, env: tuple[str, ...]) -> Iterator[Step]:
    # An absolute or home-relative working directory is the checkout itself.
    cwd = directory if (directory := _get_working_directory(node)) and directory[0] not in "~/" else cwd
    env += _get_assignments(node["variables"]) + _get_assignments(node["environment"]) + _get_assignments(node["env"])
    children = [("", child) for child in node] if isinstance(node.value, list) else node.items()
    for key, child in children:
        if key in _SCRIPT_KEYS and child.texts:
            first_step = _build_step(next(line for line in child if line.text), cwd, env)
            yield Step(_replace_expressions("\n".join(child.texts)), first_step.location, cwd, env)
        elif isinstance(child.value, dict | list) and _is_verification_job_name(key):
            yield from _read_pipeline_steps(child, cwd, env)


def _read_jenkins_job(text: str) -> Job:
    steps = [(match[2], text.count("\n", 0, match.start()) + 1) for match in _JENKINS_STEP.finditer(text)]
    return Job(tuple(Step(script, Location("Jenkinsfile", line)) for script, line in steps))


def _build_step(script: Node, cwd: str, env: tuple[str, ...]) -> Step:
    location = script.location
    is_block = script.text.endswith("\n")  # a block scalar starts on the line after its key
    return Step(
        _replace_expressions(script.text.strip()), Location(location.path, (location.line or 1) + is_block), cwd, env
    )


def _replace_expressions(text: str) -> str:
    return _EXPRESSION.sub("${" + OPAQUE[1:] + "}", text.replace("${{ github.workspace }}", "."))


def _get_working_directory(node: Node) -> str:
    return next(
        (join_path(ROOT, _replace_expressions(node[key].text)) for key in _DIRECTORY_KEYS if node[key].text), ""
    )


def _get_assignments(table: Node) -> tuple[str, ...]:
    return tuple(f"{name}={value.text}" for name, value in table.items())


def _get_image_names(services: Iterator[Node]) -> tuple[str, ...]:
    images = (service.text or service["image"].text or service["name"].text for service in services)
    return tuple(get_basename(_replace_expressions(image).partition(":")[0]) for image in images)
