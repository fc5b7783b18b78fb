"""Each ecosystem's default commands, and the consistency of the tool tables."""

import re

import pytest

from team_creator.profile.commands.argv import find_tool
from team_creator.profile.commands.tables import FAMILIES, TOOLS
from tests.profile.commands.projects import GO, RUST, build_node_project, build_python_project, prefix_paths

PROJECT = '<Project Sdk="Microsoft.NET.Sdk"></Project>'
DOTNET = {"M.sln": 'Project("{1}") = "A", "A\\A.csproj", "{2}"\n', "A/A.csproj": PROJECT, "A.Tests/ATests.cs": ""}
JVM = {"src/main/java/A.java": "", "src/test/java/ATest.java": ""}
ANDROID = 'plugins { id("com.android.application") }\nandroid { productFlavors { create("free") { } } }\n'
SWIFT = (
    'import PackageDescription\nlet package = Package(name: "M", platforms: [%s], targets: [.testTarget(name: "T")])'
)
C = {"CMakeLists.txt": "project(m)", "a.c": ""}
SCHEME = "M.xcodeproj/xcshareddata/xcschemes/M.xcscheme"
XCODE = {
    "M.xcodeproj/project.pbxproj": "SDKROOT = iphoneos;",
    SCHEME: "<BuildActionEntry/><TestableReference/>",
    "A.swift": "",
}

CASES = {
    "Go": (
        GO | {"gen.go": "package main\n//go:generate stringer\n"},
        ["test: go test ./...", "codegen!: go generate ./..."],
    ),
    "Rust": (RUST, ["test: cargo test", "format!: cargo fmt --all"]),
    "Poetry": (
        build_python_project("pytest", lock="poetry.lock"),
        ["install: poetry install", "test: poetry run pytest"],
    ),
    "pip": (build_python_project("pytest", lock=""), ["install: pip install -e . --group dev", "test: pytest"]),
    "Yarn": (
        build_node_project(dependencies=["typescript"]) | {"yarn.lock": "", "tsconfig.json": {}},
        ["typecheck: yarn tsc --noEmit"],
    ),
    "Maven": (
        JVM | {"pom.xml": "<project/>", "mvnw": ""},
        ["test-one: ./mvnw test -Dtest=<class>", "build: ./mvnw package"],
    ),
    "Gradle flavours": (
        JVM | {"build.gradle.kts": ANDROID, "gradlew": ""},
        ["test: ./gradlew testFreeDebugUnitTest", "build: ./gradlew assembleFreeDebug"],
    ),
    "sbt": (JVM | {"build.sbt": ""}, ['test-one: sbt "testOnly <class>"', "test: sbt test"]),
    ".NET": (DOTNET, ["test: dotnet test M.sln", "build: dotnet build M.sln"]),
    ".NET's testing platform": (
        DOTNET | {"global.json": {"test": {"runner": "Microsoft.Testing.Platform"}}},
        ["test: dotnet test --solution M.sln"],
    ),
    "Rails": (
        {"Gemfile": 'gem "rails"', "bin/rails": "", "test/test_helper.rb": "", "db/migrate/1.rb": ""},
        [
            "test-one: bin/rails test <file>:<line>",
            "migrate: bin/rails db:migrate",
            "migrate!: bin/rails generate migration <name>",
        ],
    ),
    "Composer": ({"composer.json": {"require-dev": {"pestphp/pest": "3"}}, "a.php": ""}, ["test: vendor/bin/pest"]),
    "SwiftPM": ({"Package.swift": SWIFT % ".macOS(.v14)", "Sources/A.swift": ""}, ["test: swift test"]),
    "Xcode": (
        XCODE,
        ["build: xcodebuild build -project M.xcodeproj -scheme M -destination 'generic/platform=iOS Simulator'"],
    ),
    "Flutter": (
        {
            "pubspec.yaml": "name: m\ndependencies:\n  flutter:\n    sdk: flutter\n",
            "lib/a.dart": "",
            "test/a_test.dart": "",
        },
        ["test: flutter test", "lint: flutter analyze"],
    ),
    "Mix": ({"mix.exs": "", "lib/a.ex": "", "test/a_test.exs": ""}, ["test-one: mix test <file>:<line>"]),
    "CMake": (
        {"CMakeLists.txt": "project(m)\nenable_testing()", "a.c": ""},
        ["test: ctest --test-dir build --output-on-failure"],
    ),
    "Autotools": ({"configure.ac": "", "Makefile.am": "TESTS = a", "a.c": ""}, ["test: make check VERBOSE=yes"]),
    "plain Make": ({"Makefile": "a: a.c\n\t$(CC) a.c\n", "a.c": ""}, ["build: make"]),
    "Meson": ({"meson.build": "project('m', 'c')", "a.c": "", "tests/a.c": ""}, ["test: meson test -C build"]),
    "Bazel": (
        {"MODULE.bazel": 'module(name = "m")', "a.cc": ""},
        ["test: bazel test //...", "build: bazel build //..."],
    ),
    "Terraform": (
        {"main.tf": 'resource "a" "b" {}'},
        ["lint: terraform validate", "format!: terraform fmt -recursive"],
    ),
    "Nix formatter": ({"flake.nix": "{ formatter = a; }", "a.nix": ""}, ["format!: nix fmt"]),
    "a Gradle plugin that only modules apply": (
        prefix_paths("a", JVM | {"build.gradle": "plugins { id 'com.diffplug.spotless' }"})
        | {"settings.gradle": "include 'a'", "gradlew": ""},
        ["format!: ./gradlew spotlessApply"],
    ),
    "sbt wrapper": ({"build.sbt": "", "sbt": "", "A.scala": ""}, ["test: ./sbt test"]),
    ".NET restore": (DOTNET, ["install: dotnet restore M.sln"]),
    "Django under pytest": (
        build_python_project("django", "pytest-django") | {"src/manage.py": ""},
        ["test: uv run pytest"],
    ),
    "Flutter for Android": (
        {"pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter", "lib/a.dart": "", "android/app/a.xml": ""},
        ["build: flutter build apk --debug"],
    ),
    "Gettext": (
        {"mix.exs": 'defp deps do\n[{:gettext, "1"}]\nend', "lib/a.ex": "", "priv/gettext/default.pot": ""},
        ["codegen!: mix gettext.extract --merge"],
    ),
    "clang-format": (C | {".clang-format": ""}, ["format!: clang-format -i <file>"]),
    "a CMake target that formats": (
        C | {".clang-format": "", "cmake/Style.cmake": "add_custom_target(format COMMAND x)"},
        ["format!: cmake --build build --target format"],
    ),
    "an Ansible role": (
        {".ansible-lint": "", "molecule/default/molecule.yml": ""},
        ["test: molecule test", "lint: ansible-lint"],
    ),
    "Helm": ({"chart/Chart.yaml": "name: m\n"}, ["lint: helm lint @chart"]),
    "dbt": ({"dbt_project.yml": "name: m\n", "models/a.sql": ""}, ["test: dbt test", "build: dbt compile"]),
    "Nix": ({"flake.nix": "{ outputs = _: { checks = {}; }; }"}, ["test: nix flake check"]),
    "Zig": ({"build.zig": 'b.step("test", "")', "src/a.zig": ""}, ["test: zig build test"]),
    "Cabal": ({"m.cabal": "name: m\n", "src/A.hs": "", "test/Spec.hs": ""}, ["test: cabal test all"]),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES.keys())
def test_ecosystem_yields_expected_default_commands(detect_lines, files, expected):
    assert detect_lines(files, *(re.split("[!:]", line)[0] for line in expected)) == expected


def test_default_test_command_requires_test_files(detect_lines):
    assert detect_lines({"go.mod": "module m\n", "main.go": ""}, "test", "test-one") == []


def test_defaults_skip_empty_modules_and_fuzz_packages(detect_lines):
    assert detect_lines({"site/go.mod": "module site\n"} | prefix_paths("fuzz", RUST)) == []


def test_ios_package_has_no_host_build(detect_lines):
    assert detect_lines({"Package.swift": SWIFT % ".iOS(.v17)", "Sources/A.swift": ""}) == []


def test_find_tool_matches_each_table_key():
    for tool in TOOLS:
        assert tool.family in FAMILIES
        if not re.search(r"[\\(*]", tool.key):
            program, *tokens = (part.partition("|")[0] for part in tool.key.split())
            assert find_tool(program, tuple(tokens)) == (tool, tuple(tokens))


def test_docs_site_with_lockfile_has_install_command(detect_lines):
    site = {"docs/package.json": '{"scripts": {"build": "astro build"}}', "docs/astro.config.mjs": ""}
    assert detect_lines(site | {"docs/package-lock.json": "{}"}, "install") == ["install: npm ci @docs"]
