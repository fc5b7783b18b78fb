import pytest

from team_creator.profile.packages.find import find_packages
from tests.support import detect_stack, scan_files


def detect_technologies(root, files, extra=None):
    repo = scan_files(root, files)
    return {technology.id: technology for technology in detect_stack(repo, find_packages(repo), extra)}


def make_python_project(*dependencies, extra_toml=""):
    return {
        "pyproject.toml": f'[project]\nname = "shop"\ndependencies = {list(dependencies)}\n{extra_toml}',
        "shop.py": "",
    }


def make_npm_project(directory="", dev=None, **dependencies):
    manifest = {"name": "shop" + directory.strip("/"), "dependencies": dependencies, "devDependencies": dev or {}}
    return {f"{directory}package.json": manifest, f"{directory}index.js": ""}


def make_workflow(*steps):
    return {
        ".github/workflows/ci.yml": "on: push\njobs:\n  check:\n    steps:\n" + "".join(f"      {s}\n" for s in steps)
    }


def make_two_files(suffix, text, directory="src"):
    return {f"{directory}/{name}.{suffix}": text for name in ("one", "two")}


DEPLOYMENT = "apiVersion: apps/v1\nkind: Deployment\n"
COMPOSE = "services:\n  db:\n    image: {}\n"

# Each case: a technology id, files that are evidence of it, and similar files that are not.
CASES = {
    "CMake package name with a variable": (
        "qt",
        {"CMakeLists.txt": "project(a)\nfind_package(\n  Qt${MAJOR} CONFIG)\n", "a.cpp": ""},
        {"CMakeLists.txt": "project(a)\nfind_package(Quux${MAJOR})\n", "a.cpp": ""},
    ),
    "crate feature": (
        "sqlite",
        {"Cargo.toml": '[package]\nname = "a"\n[dependencies]\nsqlx = { features = ["sqlite"] }\n', "src/lib.rs": ""},
        {"Cargo.toml": '[package]\nname = "a"\n[dependencies]\nsqlx = { features = ["mysql"] }\n', "src/lib.rs": ""},
    ),
    "benchmark dependency": ("express", make_npm_project(express="4"), make_npm_project("benchmarks/", express="4")),
    "Flutter host project": (
        "appkit",
        {"macos/App.swift": "import Cocoa\n"},
        {"macos/App.swift": "import Cocoa\n", "pubspec.yaml": "name: a\n"},
    ),
    "fixture": ("flask", make_python_project("flask"), {"tests/fixtures/app/requirements.txt": "flask\n"}),
    "example": ("redis", {"compose.yml": COMPOSE.format("redis")}, {"examples/a/compose.yml": COMPOSE.format("redis")}),
    "vendored": ("cuda", {"src/add.cu": ""}, {"third_party/blas/add.cu": ""}),
    "contrib directory": ("nginx", {"deploy/nginx.conf": ""}, {"contrib/nginx.conf": ""}),
    "prose": (
        "express",
        make_npm_project(express="4"),
        {"LICENSE": "express or implied", "README.md": "npm i express"},
    ),
    "docs sample": ("k8s", {"deploy/web.yaml": DEPLOYMENT}, {"docs/web.yaml": DEPLOYMENT}),
    "test data": ("k8s", {"deploy/web.yaml.erb": DEPLOYMENT}, {"tests/web.yaml": DEPLOYMENT}),
    "other apiVersion": (
        "k8s",
        {"a.yml": "kind: Service\napiVersion: v1\n"},
        {"a.yml": "apiVersion: v1\nsources: []\n"},
    ),
    "test input manifest": (
        "pandas",
        make_python_project("pandas"),
        make_python_project() | {"test/requirements/big.in": "pandas\n"},
    ),
    "transitive": (
        "viper",
        {"go.mod": "module a\nrequire github.com/spf13/viper v1.0.0\n", "a.go": ""},
        {"go.mod": "module a\nrequire github.com/spf13/viper v1.0.0 // indirect\n", "a.go": ""},
    ),
    "single import": ("torch", make_two_files("py", "import torch.nn\n"), {"a.py": "import torch\n"}),
    "optional import": (
        "torch",
        make_two_files("py", "import torch\n"),
        make_two_files("py", "try:\n    import torch\nexcept: pass\n"),
    ),
    "import in tests": (
        "flask",
        make_two_files("py", "import flask\n"),
        make_two_files("py", "import flask\n", "tests"),
    ),
    "first-party module": (
        "redis",
        make_two_files("py", "import redis\n"),
        make_two_files("py", "import redis\n") | {"src/redis.py": ""},
    ),
    "first-party directory": (
        "redis",
        make_two_files("py", "import redis\n") | {"src/util/__init__.py": "", "src/util/redis.py": ""},
        make_two_files("py", "import redis\n") | {"src/redis/__init__.py": ""},
    ),
    "action subpath": (
        "codeql",
        make_workflow("- uses: github/codeql-action/analyze@v3"),
        make_workflow("- uses: github/codeql-action/upload-sarif@v3"),
    ),
    "type-only import": (
        "express",
        make_two_files("ts", 'import e from "express";'),
        make_two_files("ts", 'import type { A } from "express";'),
    ),
    "first-party package": (
        "sveltekit",
        make_two_files("js", 'import "@sveltejs/kit/node";'),
        make_two_files("js", 'import "@sveltejs/kit/node";') | {"package.json": {"name": "@sveltejs/kit"}},
    ),
    "platform framework": ("widgetkit", {"W.swift": "import WidgetKit\n"}, {"W.swift": "// import WidgetKit\n"}),
    "stale config file": (
        "flake8",
        make_python_project() | {".flake8": ""},
        make_python_project("ruff") | {".flake8": ""},
    ),
    "stale config table": (
        "black",
        make_python_project("ruff", extra_toml="[tool.black]") | make_workflow("- run: uvx black --check ."),
        make_python_project("ruff", extra_toml="[tool.black]"),
    ),
    "shared config file": ("tox", {"tox.ini": "[testenv]\n"}, {"tox.ini": "[flake8]\n# [testenv]\n"}),
    "file name without matching content": (
        "docker-compose",
        {"docker-compose.yml": COMPOSE.format("a")},
        {"docker-compose.yml": "- a\n"},
    ),
    "commented image": (
        "postgresql",
        {"compose.yaml": COMPOSE.format("${DB:-docker.io/library/postgres:16}")},
        {"compose.yaml": "services:\n  db:\n    # image: postgres\n    image: postgres-exporter\n"},
    ),
    "build stage": (
        "nginx",
        {"Dockerfile": "FROM --platform=a nginx:1\n"},
        {"Dockerfile": "FROM a AS nginx\nFROM nginx\n"},
    ),
    "commented action": (
        "codecov",
        make_workflow("- uses: codecov/codecov-action@v4"),
        make_workflow("# - uses: codecov/codecov-action@v4"),
    ),
    "echoed program": (
        "clippy",
        make_workflow("- run: cd a && cargo +nightly clippy"),
        make_workflow('- run: echo "a; cargo clippy"'),
    ),
    "task": (
        "staticcheck",
        {"Makefile": "lint:\n\tgo run a.io/cmd/staticcheck@v1\n"},
        {"Makefile": "staticcheck:\n\tls\n"},
    ),
    "build backend": (
        "hatch",
        make_python_project(extra_toml="[tool.hatch.envs.default]"),
        make_python_project(extra_toml='[build-system]\nrequires = ["hatchling"]'),
    ),
    "implied": ("react", make_npm_project(next="15"), make_npm_project(nuxt="3")),
}


@pytest.mark.parametrize(("key", "evidence", "near_miss"), CASES.values(), ids=CASES)
def test_find_stack_detects_evidence_and_rejects_near_miss(key, evidence, near_miss, tmp_path):
    assert key in detect_technologies(tmp_path / "evidence", evidence)
    assert key not in detect_technologies(tmp_path / "missed", near_miss)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_find_stack_ignores_encoding_and_crlf(encoding, tmp_path):
    files = {"Dockerfile": "FROM nginx\n", "web.yaml": DEPLOYMENT, "compose.yml": COMPOSE.format("redis")}
    encoded = {path: text.replace("\n", "\r\n").encode(encoding) for path, text in files.items()}
    assert detect_technologies(tmp_path / "encoded", encoded) == detect_technologies(tmp_path / "clean", files)


def test_find_stack_attributes_uses_to_packages(tmp_path):
    files = (
        make_python_project("psycopg==3.2.1")
        | make_npm_project("web/", react="18.2.0")
        | {"web/app.jsx": 'import "react";'}
    )
    stack = detect_technologies(tmp_path, files)
    react, database = stack["react"], stack["postgresql"]
    assert [(use.package, use.location.path, use.version) for use in react.uses] == [
        ("web", "web/package.json", "18.2.0")
    ]
    assert react.importers == {"web/app.jsx"}
    assert "TypeScript" in react.languages and database.languages == ("Python",)
    assert database.uses[0].version == "", "a driver's version is not the database's"


def test_find_stack_ranks_frameworks_before_tools_and_dev_libraries(tmp_path):
    files = make_python_project("ruff", "redis", "django", extra_toml='[dependency-groups]\ndev = ["flask", "pytest"]')
    order = [key for key in detect_technologies(tmp_path, files) if key != "pip"]
    assert order == ["django", "redis", "pytest", "ruff", "flask"]


def test_find_stack_marks_bundled_dev_dependency_as_runtime(tmp_path):
    stack = detect_technologies(
        tmp_path,
        make_npm_project(dev={"svelte": "5", "react": "19", "vite": "6"}) | {"App.svelte": "", "vite.config.js": ""},
    )
    assert [stack[key].uses[0].runtime for key in ("svelte", "react", "vite")] == [True, False, False]


@pytest.mark.parametrize(
    ("key", "files", "prefixes"),
    [
        ("pydantic", make_python_project("pydantic>=2.5"), []),
        ("pydantic", make_python_project("pydantic>=1.10,<2"), ["Write Pydantic 1"]),
        ("pydantic", make_python_project("pydantic>=1.10"), []),
        ("pydantic", make_python_project("pydantic"), []),
        ("react", make_npm_project(react="^18.0.0 || ^19.0.0"), []),
    ],
)
def test_find_stack_selects_notes_by_version(key, files, prefixes, tmp_path):
    notes = detect_technologies(tmp_path, files)[key].uses[0].notes
    assert len(notes) == len(prefixes) and all(map(str.startswith, notes, prefixes, strict=False))


@pytest.mark.parametrize(("path", "expected"), [("app/a/layout.tsx", ("Await `params`.",)), ("pages/a.tsx", ())])
def test_find_stack_applies_note_only_when_its_files_exist(tmp_path, path, expected):
    entry = {"notes": [{"since": "15", "when": ["app/**/layout.*"], "text": "Await `params`."}]}
    stack = detect_technologies(tmp_path, make_npm_project(next="15.0.0") | {path: ""}, {"nextjs": entry})
    assert stack["nextjs"].uses[0].notes == expected


def test_find_stack_uses_user_defined_catalog_entry(tmp_path):
    entry = {"name": "Acme RPC", "does": ["api"], "packages": ["pypi:acme-rpc"], "implies": ["grpc"]}
    entry["notes"] = [{"since": "3", "text": "Use `serve`."}]
    stack = detect_technologies(tmp_path, make_python_project("acme_rpc==3.1"), {"acme": entry})
    assert list(stack)[:2] == ["acme", "grpc"]
    assert (stack["acme"].uses[0].version, stack["acme"].uses[0].notes) == ("3.1", ("Use `serve`.",))


def make_three_files(suffix, text):
    return make_two_files(suffix, text) | {f"src/three.{suffix}": text}


GO_MOD = "module a\nrequire {} v1.0.0\n"
UNCATALOGED_CASES = {
    "Python": (make_python_project("python-acme") | make_three_files("py", "from acme.io import a\n"), ["python-acme"]),
    "npm": (make_npm_project(**{"@acme/kit": "1"}) | make_three_files("js", 'import "@acme/kit/a";'), ["@acme/kit"]),
    "Go": (
        {"go.mod": GO_MOD.format("github.com/a/acme/v2")}
        | make_three_files("go", 'package a\nimport "github.com/a/acme/v2/b"'),
        ["acme"],
    ),
    "JVM": (
        {"build.gradle": "dependencies { api 'org.acme:acme-io:1' }"}
        | make_three_files("java", "import org.acme.io.A;"),
        ["acme"],
    ),
    "nested Go module": (
        {"go.mod": GO_MOD.format("github.com/a/pkg/acme")}
        | make_three_files("go", 'package a\nimport "github.com/a/pkg/acme"'),
        [],
    ),
    "too few importers": (make_python_project("acme") | make_two_files("py", "import acme\n"), []),
    "undeclared": (make_python_project() | make_three_files("py", "import acme\n"), []),
    "development dependency": (make_npm_project(dev={"acme": "1"}) | make_three_files("js", 'import "acme";'), []),
}


@pytest.mark.parametrize(("files", "expected"), UNCATALOGED_CASES.values(), ids=UNCATALOGED_CASES.keys())
def test_find_stack_reports_frequently_imported_uncataloged_library(files, expected, tmp_path):
    assert [
        technology.name for key, technology in detect_technologies(tmp_path, files).items() if "acme" in key
    ] == expected


def test_find_stack_marks_docs_site_dependency_as_non_runtime(tmp_path):
    files = make_npm_project("website/", react="19", **{"@docusaurus/core": "3"}) | make_npm_project("web/", react="19")
    uses = detect_technologies(tmp_path, files)["react"].uses
    assert {use.package: use.runtime for use in uses} == {"web": True, "website": False}


def make_crate(line):
    return {"Cargo.toml": f'[package]\nname = "a"\n[dependencies]\n{line}\n', "src/lib.rs": ""}


def make_dotnet_project(package):
    return {
        "A.csproj": f'<Project><ItemGroup><PackageReference Include="{package}" /></ItemGroup></Project>',
        "A.cs": "",
    }


@pytest.mark.parametrize(
    ("key", "files"),
    [
        ("qt", make_two_files("cpp", "#include <QWidget>\n")),
        ("gtk", make_two_files("cpp", "#include <gtkmm.h>\n")),
        ("snapcraft", {"snap/snapcraft.yaml": "name: a\n"}),
        ("vite-plus", make_npm_project(dev={"vite-plus": "1"})),
        ("mago", {"mago.toml": "", "a.php": ""}),
        ("ldap", make_crate('ldap3_proto = "1"')),
        ("postgresql", make_crate('sea-orm = { version = "1", features = ["sqlx-all"] }')),
        ("mysql", make_crate('sea-orm = { version = "1", features = ["sqlx-mysql"] }')),
        ("automapper", make_dotnet_project("AutoMapper.Collection")),
        ("signalr", make_npm_project(**{"@microsoft/signalr": "8"})),
        ("magnum", {"build.sbt": 'libraryDependencies += "com.augustnagro" %% "magnum" % "1"\n', "A.scala": ""}),
        (
            "playwright",
            {"go.mod": "module m\nrequire github.com/playwright-community/playwright-go v1.0.0\n", "a.go": ""},
        ),
    ],
)
def test_find_stack_detects_uncommon_signal(tmp_path, key, files):
    assert key in detect_technologies(tmp_path, files)
