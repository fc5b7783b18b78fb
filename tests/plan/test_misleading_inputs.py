"""Repositories whose misleading names or files must not produce incorrect roles or prompts."""

import pytest

from team_creator.pipeline import analyze
from tests.plan.support import analyze_team, get_agent, get_builder_roles, make_files, make_pyproject
from tests.support import write_files

JAVA = "src/main/java/org/acme/shop"


def render_prompts(root, files):
    return "\n".join(
        output.text for output in analyze(write_files(root, files)).outputs if output.agent or "/rules/" in output.path
    )


def test_role_name_skips_jvm_namespace(tmp_path):
    files = {
        "pom.xml": "<project/>",
        **make_files(JAVA + "/C{}.java", 20, ""),
        **make_files("src/main/resources/db/{}.sql", 6, ""),
    }
    files |= make_files("tools-cli/src/main/kotlin/org/acme/K{}.py", 8)
    assert get_builder_roles(analyze_team(tmp_path, files)) == {"core", "tools-cli"}


def test_project_name_omits_repeated_or_long_owner_name(tmp_path):
    assert analyze_team(tmp_path / "acme+acme-tools", {"a.py": ""}).project == "acme-tools"
    assert (
        analyze_team(tmp_path / "averylongorganisationname-billing-service", {"a.py": ""}).project == "billing-service"
    )


def test_client_middleware_directory_creates_no_api_builder(tmp_path):
    files = {"pyproject.toml": make_pyproject("shop", "fastapi"), **make_files("shop/m{}.py", 40)}
    team = analyze_team(tmp_path, files | make_files("shop/client/middleware/m{}.py", 12))
    assert "api" not in get_builder_roles(team)


def test_api_domain_is_detected_in_unparsed_language(tmp_path):
    build = 'name := "shop"\nlibraryDependencies += "org.http4s" %% "http4s-dsl" % "0.23.1"\n'
    files = {
        "build.sbt": build,
        **make_files("src/main/scala/C{}.scala", 20, ""),
        "src/main/scala/UserRoutes.scala": "",
    }
    core = get_agent(analyze_team(tmp_path, files), "core")
    assert core.domains == ("api",)
    assert [item.name for item in core.brief.stack] == ["Scala", "http4s"]


def test_migration_command_does_not_list_compiled_translations(tmp_path):
    files = {"pyproject.toml": make_pyproject("shop", "django"), "manage.py": "", "shop/migrations/0001_a.py": ""}
    text = render_prompts(tmp_path, files | make_files("shop/m{}.py", 8) | {"shop/locale/de/django.mo": ""})
    assert "manage.py migrate" in text
    assert "django.mo" not in text


def test_generated_text_files_are_listed_by_path(tmp_path):
    marked = {".gitattributes": "*/deps.txt linguist-generated\n", "a/deps.txt": "", "b/deps.txt": ""}
    report = analyze(write_files(tmp_path, marked | {"a/m.py": "", "b/m.py": ""})).report
    assert [entry["pattern"] for entry in report["generated"]] == ["/a/deps.txt", "/b/deps.txt"]


def test_auditor_patterns_exclude_exceptions_and_translations(tmp_path):
    files = {
        "pyproject.toml": make_pyproject("shop", "pyjwt"),
        **make_files("shop/m{}.py", 40),
        "shop/login.py": "import jwt\n",
        "team-creator.toml": "[roles.security]\n",
    }
    files |= {"shop/exceptions/auth.py": "", "shop/lang/auth.py": "", "shop/login_event.py": "", "shop/sso.py": ""}
    assert get_agent(analyze_team(tmp_path, files), "security").watches == ("/shop/login.py", "/shop/sso.py")


def test_area_stack_omits_model_library_named_only_in_build_file(tmp_path):
    files = {
        "pyproject.toml": make_pyproject("shop", "torch"),
        "CMakeLists.txt": "project(shop)\nadd_subdirectory(llama.cpp)\n",
        **make_files("shop/layer{}.py", 12, "import torch\n"),
    }
    analysis = analyze(write_files(tmp_path, files))
    assert "llama-cpp" in {technology.id for technology in analysis.profile.stack}
    assert [item.name for item in get_agent(analysis.team, "core").brief.stack] == ["Python", "PyTorch"]


@pytest.mark.parametrize(
    ("constraint", "expected"),
    [
        ("integration", "go test -tags integration ./integration"),
        ("integration && (fast || slow)", "go test ./..."),
        ("!integration", "go test ./..."),
        ("e2e || linux", "go test ./..."),
        ("linux", "go test ./..."),
    ],
)
def test_go_suite_command_includes_required_build_tag(tmp_path, constraint, expected):
    files = {"go.mod": "module shop\n", **make_files("integration/a{}_test.go", 24, f"//go:build {constraint}\n")}
    for name in ("orders", "billing", "search"):
        files |= make_files(name + "/f{}.go", 60, f"package {name}\n")
    commands = get_agent(analyze_team(tmp_path, files), "core").commands
    assert {command.run for command in commands if command.kind == "test"} == {"go test ./...", expected}
