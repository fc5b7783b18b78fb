"""Generators of inputs of any size. Each fills a directory and returns the arguments of the command to measure."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

FILES_PER_DIRECTORY = 20
FILES_PER_PACKAGE = 5
TASKS_PER_LAYER = 10
_SECONDS_PER_COMMIT = 600
_EPOCH = 1_600_000_000


def _write_file(root: Path, path: str, text: str) -> None:
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(text)


def _run_git(root: Path, *arguments: str, stdin: str = "") -> None:
    identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgSign=false")
    subprocess.run(["git", *identity, "-c", "gc.auto=0", *arguments], cwd=root, input=stdin.encode(), check=True)


def _commit_all(root: Path) -> list[str]:
    _run_git(root, "init", "-q", "-b", "main")
    _run_git(root, "add", "-A")
    _run_git(root, "commit", "-q", "-m", "Start")
    return ["analyze", "--dry-run"]


def generate_files(root: Path, count: int) -> list[str]:
    """Generate a Python package of `count` modules, each importing a module from the previous directory."""
    _write_file(root, "pyproject.toml", '[project]\nname = "shop"\ndependencies = ["fastapi", "pytest"]\n')
    for index in range(count):
        directory, imported = index // FILES_PER_DIRECTORY, max(0, index - FILES_PER_DIRECTORY)
        source = f"from shop.part{imported // FILES_PER_DIRECTORY}.unit{imported} import work{imported}\n\n\n"
        _write_file(
            root, f"shop/part{directory}/unit{index}.py", f"{source}def work{index}():\n    return work{imported}()\n"
        )
    return _commit_all(root)


def generate_packages(root: Path, count: int) -> list[str]:
    """Generate an npm workspace of `count` packages whose dependencies form a tree."""
    _write_file(root, "package.json", json.dumps({"name": "shop", "workspaces": ["packages/*"]}))
    for index in range(count):
        dependencies = {f"@shop/part{index // 2}": "*"} if index else {}
        manifest = {"name": f"@shop/part{index}", "dependencies": dependencies, "scripts": {"test": "vitest run"}}
        _write_file(root, f"packages/part{index}/package.json", json.dumps(manifest))
        for unit in range(FILES_PER_PACKAGE):
            imports = "".join(f'import "{name}";\n' for name in dependencies)
            _write_file(
                root, f"packages/part{index}/src/unit{unit}.ts", f"{imports}export const unit{unit} = {index};\n"
            )
    return _commit_all(root)


def generate_history(root: Path, count: int) -> list[str]:
    """Generate a small project with `count` commits, each of which changes two modules."""
    arguments = generate_files(root, FILES_PER_DIRECTORY)
    stream = []
    for index in range(count):
        timestamp = _EPOCH + index * _SECONDS_PER_COMMIT
        stream.append(f"commit refs/heads/main\ncommitter Bench <bench@example.com> {timestamp} +0000\n")
        stream.append("data <<END\nfix: a change\nEND\n" + ("" if index else "from refs/heads/main^0\n"))
        for unit in (index % FILES_PER_DIRECTORY, (index + 7) % FILES_PER_DIRECTORY):
            stream.append(f"M 100644 inline shop/part0/unit{unit}.py\ndata <<END\nVALUE = {index}\nEND\n")
    _run_git(root, "fast-import", "--quiet", stdin="".join(stream))
    _run_git(root, "reset", "-q", "--hard")
    return arguments


def generate_agents(root: Path, count: int) -> list[str]:
    """Generate a small project with `count` user-defined agents, since a generated team has at most twelve."""
    for index in range(count):
        header = f"name: helper-{index}\ndescription: Looks after subject {index}.\ntools: Read"
        _write_file(root, f".claude/agents/helper-{index}.md", f"---\n{header}\n---\nRead `shop/part0/unit0.py`.\n")
    return generate_files(root, FILES_PER_DIRECTORY)


def generate_tasks(root: Path, count: int) -> list[str]:
    """Generate `count` tasks in layers, each blocked by two tasks of the previous layer.

    Tasks that are two layers apart mention the same files.
    """
    for index in range(count):
        blockers = [blocker for blocker in (index - TASKS_PER_LAYER, index - TASKS_PER_LAYER - 1) if blocker >= 0]
        description = f"Change src/unit{index % (2 * TASKS_PER_LAYER)}.py and run its tests."
        task = {"id": str(index), "subject": f"Step {index}", "description": description, "status": "pending"}
        _write_file(root, f"{index}.json", json.dumps(task | {"blockedBy": list(map(str, blockers)), "blocks": []}))
    return ["tasks", "validate", "--dir", "."]


# Maps each input name to (generator, base size).
GENERATORS: dict[str, tuple[Callable[[Path, int], list[str]], int]] = {
    "files": (generate_files, 8000),
    "packages": (generate_packages, 100),
    "history": (generate_history, 10_000),
    "agents": (generate_agents, 100),
    "tasks": (generate_tasks, 1000),
}
