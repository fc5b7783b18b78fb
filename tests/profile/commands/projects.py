"""The smallest projects of a few ecosystems, to add files to."""

import json

GO = {"go.mod": "module example.com/m\n", "main.go": "package main\n", "main_test.go": "package main\n"}
RUST = {"Cargo.toml": '[package]\nname = "m"\n', "src/lib.rs": ""}


def build_node_project(scripts=None, dependencies=(), **manifest):
    declared = dict.fromkeys(dependencies, "1")
    package = {"name": "m", "scripts": scripts or {}, "devDependencies": declared, **manifest}
    return {"package.json": package, "src/a.ts": "", "src/a.test.ts": ""}


def build_python_project(*dependencies, extra="", lock="uv.lock"):
    text = f'[project]\nname = "m"\n[dependency-groups]\ndev = {json.dumps(dependencies)}\n{extra}'
    return {"pyproject.toml": text, "m/a.py": "", "tests/test_a.py": ""} | ({lock: ""} if lock else {})


def build_workflow(*steps, job="", name="ci"):
    lines = "".join(f"      - {step}\n" for step in steps)
    return {f".github/workflows/{name}.yml": f"on: push\njobs:\n  check:\n{job}    steps:\n{lines}"}


def prefix_paths(directory, files):
    return {f"{directory}/{path}": content for path, content in files.items()}
