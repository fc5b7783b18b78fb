"""Write each signal of each catalog entry into a real file, and verify that its technology is detected."""

import json

import pytest

from team_creator.catalog.entry import ECOSYSTEMS, SIGNAL_KINDS
from team_creator.catalog.load import load_builtin_catalog
from team_creator.profile.packages.find import find_packages
from tests.support import detect_stack, scan_files

ENTRIES = load_builtin_catalog().entries


def make_formatter(template, before="", after=""):
    return lambda names: before + "".join(template.format(name) + "\n" for name in names) + after


def format_gradle(names):
    plugins = [name.removeprefix("plugin:") for name in names if name.startswith("plugin:")]
    libraries = [name if ":" in name else f"{name}:core" for name in names if not name.startswith("plugin:")]
    return make_formatter('  id("{}")', "plugins {\n", "}\n")(plugins) + make_formatter(
        '  implementation("{}:1.0")', "dependencies {\n", "}\n"
    )(libraries)


def format_csproj(names):
    def format_element(name):
        kind, _, value = name.rpartition(":")
        if kind == "use":
            return f"<PropertyGroup><Use{value}>true</Use{value}></PropertyGroup>"
        return f'<Sdk Name="{value}" />' if kind else f'<ItemGroup><PackageReference Include="{name}" /></ItemGroup>'

    return make_formatter("{}", '<Project Sdk="Microsoft.NET.Sdk">\n', "</Project>\n")(map(format_element, names))


# For each ecosystem: (manifest name, formatter of a dependency list, source file name)
MANIFESTS = {
    "pypi": ("pyproject.toml", make_formatter('"{}",', '[project]\nname = "app"\ndependencies = [\n', "]\n"), "app.py"),
    "npm": ("package.json", lambda names: json.dumps({"dependencies": dict.fromkeys(names, "1")}), "app.js"),
    "go": ("go.mod", make_formatter("require {} v1.0.0", "module example.com/app\n"), "app.go"),
    "cargo": ("Cargo.toml", make_formatter('{} = "1"', '[package]\nname = "app"\n[dependencies]\n'), "src/lib.rs"),
    "gem": ("Gemfile", make_formatter('gem "{}"'), "app.rb"),
    "maven": ("build.gradle.kts", format_gradle, "App.kt"),
    "nuget": ("App.csproj", format_csproj, "App.cs"),
    "composer": ("composer.json", lambda names: json.dumps({"require": dict.fromkeys(names, "1")}), "app.php"),
    "swift": (
        "Package.swift",
        make_formatter(
            '.package(url: "https://example.com/a/{}.git", from: "1.0.0"),',
            'import PackageDescription\nlet p = Package(name: "A", dependencies: [',
            "])",
        ),
        "App.swift",
    ),
    "pub": ("pubspec.yaml", make_formatter("  {}: any", "name: app\ndependencies:\n"), "lib/app.dart"),
    "hex": (
        "mix.exs",
        make_formatter('{{:{}, "~> 1.0"}},', "defmodule A do\ndefp deps do\n[\n", "]\nend\nend\n"),
        "lib/app.ex",
    ),
    "native": ("meson.build", make_formatter("dependency('{}')", "project('app', 'c')\n"), "app.c"),
    "terraform": (
        "main.tf",
        make_formatter('{0} = {{ source = "a/{0}" }}', "terraform {\nrequired_providers {\n", "}\n}\n"),
        "app.tf",
    ),
    "helm": ("Chart.yaml", make_formatter("  - name: {}", "name: app\ndependencies:\n"), "templates/app.yaml"),
    "dbt": ("packages.yml", make_formatter("  - package: a/{}", "packages:\n"), "dbt_project.yml"),
    "nix": ("flake.nix", make_formatter('inputs.{0}.url = "github:a/{0}";', "{\n", "}\n"), "app.nix"),
    "hackage": ("app.cabal", make_formatter("    , {}", "name: app\nlibrary\n  build-depends: base\n"), "App.hs"),
    "cran": ("DESCRIPTION", make_formatter("    {},", "Package: app\nImports:\n"), "R/app.R"),
    "julia": ("Project.toml", make_formatter('{} = "0"', 'name = "App"\n[deps]\n'), "src/App.jl"),
    "opam": ("app.opam", make_formatter('  "{}"', 'opam-version: "2.0"\ndepends: [\n', "]\n"), "app.ml"),
}
IMPORTS = {
    "python": ("py", "import {}"), "js": ("js", 'import "{}";'), "go": ("go", 'package a\nimport "{}"'),
    "jvm": ("java", "import {}.Thing;"), "dotnet": ("cs", "using {};"), "apple": ("swift", "import {}"),
    "c": ("cpp", "#include <{}>"), "ruby": ("rb", 'require "{}"'), "php": ("php", "<?php\nuse {}\\Thing;"),
    "elixir": ("ex", "import {}"),
}  # fmt: skip


def expand_wildcards(value):
    return value.replace("*", "x")


def make_manifest_files(kind, values):
    manifest, format_manifest, source = MANIFESTS[kind]
    return {
        manifest: format_manifest([expand_wildcards(value) for value in values]),
        source: "name: app\n" * source.endswith(".yml"),
    }


def make_import_files(values):
    files = {}
    for index, value in enumerate(values):
        family, _, module = value.partition(":")
        suffix, template = IMPORTS[family]
        text = template.format(module.title() if family == "elixir" else module) + "\n"
        files |= {f"src/{name}{index}.{suffix}": text for name in "ab"}
    return files


def make_pattern_files(values):
    files = {}
    for value in values:
        pattern, _, text = value.partition(":")
        files[expand_wildcards(pattern)] = files.get(expand_wildcards(pattern), "") + text + "\n"
    return files


def make_kubernetes_files(values):
    pairs = [value.partition("/") for value in values]
    return {"app.yaml": "".join(f"---\napiVersion: {group}/v1\nkind: {kind or 'A'}\n" for group, _, kind in pairs)}


JOB = "on: push\njobs:\n  check:\n    steps:\n"
FILE_FACTORIES = {
    "import": make_import_files,
    "file": make_pattern_files,
    "config": make_pattern_files,
    "text": make_pattern_files,
    "kube": make_kubernetes_files,
    "tool": lambda values: {"pyproject.toml": make_formatter("[tool.{}]")(values)},
    "image": lambda values: {"Dockerfile": make_formatter("FROM {}:1")(map(expand_wildcards, values))},
    "action": lambda values: {
        ".github/workflows/ci.yml": make_formatter("      - uses: {}@v1", JOB)(map(expand_wildcards, values))
    },
    "run": lambda values: {".github/workflows/ci.yml": make_formatter("      - run: {} --all", JOB)(values)},
    "hook": lambda values: {
        ".pre-commit-config.yaml": make_formatter("  - id: {}", "repos:\n- hooks:\n")(map(expand_wildcards, values))
    },
}


def iter_signal_batches(kind):
    """Yield batches of (id, signal value) for `kind` with unique ids, so that each signal is tested in isolation."""
    remaining = {
        key: [signal.partition(":")[2] for signal in entry.packages + entry.signals if signal.startswith(f"{kind}:")]
        for key, entry in ENTRIES.items()
    }
    batch_size = 50 if kind == "import" else len(ENTRIES)  # only a sample of source files is parsed
    while pairs := [(key, values.pop()) for key, values in remaining.items() if values]:
        yield from (pairs[start : start + batch_size] for start in range(0, len(pairs), batch_size))


@pytest.mark.parametrize("kind", sorted(kind for kind in SIGNAL_KINDS if any(iter_signal_batches(kind))))
def test_every_signal_detects_its_technology(kind, tmp_path):
    undetected = []
    for index, pairs in enumerate(iter_signal_batches(kind)):
        values = list(dict.fromkeys(value for _, value in pairs))
        repo = scan_files(
            tmp_path / str(index),
            make_manifest_files(kind, values) if kind in ECOSYSTEMS else FILE_FACTORIES[kind](values),
        )
        packages = find_packages(repo) if kind in ECOSYSTEMS else ()
        detected_ids = {technology.id for technology in detect_stack(repo, packages)}
        undetected += [(key, value) for key, value in pairs if key not in detected_ids]
    assert undetected == []


# Entries without a signal are reported as a package's manager.
MANAGERS = {
    "pip": {"requirements.txt": "a\n", "a.py": ""},
    "poetry": {"pyproject.toml": '[tool.poetry]\nname = "a"\n', "poetry.lock": "", "a.py": ""},
    "pdm": {"pyproject.toml": '[project]\nname = "a"\n', "pdm.lock": "", "a.py": ""},
    "pipenv": {"Pipfile": '[packages]\na = "*"\n', "a.py": ""},
    "conda": {"environment.yml": "dependencies: [python]\n", "a.py": ""},
    "npm": {"package.json": {"name": "a"}, "package-lock.json": {}, "a.js": ""},
    "pnpm": {"package.json": {"name": "a"}, "pnpm-lock.yaml": "", "a.js": ""},
    "yarn": {"package.json": {"name": "a"}, "yarn.lock": "", "a.js": ""},
    "go-modules": make_manifest_files("go", []),
    "cargo": make_manifest_files("cargo", []),
    "bundler": make_manifest_files("gem", ["a"]),
    "gradle": make_manifest_files("maven", []),
    "maven": {"pom.xml": "<project><artifactId>a</artifactId></project>", "A.java": ""},
    "sbt": {"build.sbt": 'name := "a"\n', "A.scala": ""},
    "composer": make_manifest_files("composer", ["a/b"]),
    "pub": make_manifest_files("pub", []),
    "mix": make_manifest_files("hex", []),
}


def test_only_package_managers_have_no_signal():
    assert {key for key, entry in ENTRIES.items() if not entry.packages + entry.signals} == set(MANAGERS)


@pytest.mark.parametrize("manager", MANAGERS)
def test_package_manager_is_detected_as_technology(manager, tmp_path):
    repo = scan_files(tmp_path, MANAGERS[manager])
    assert manager in {technology.id for technology in detect_stack(repo, find_packages(repo))}
