"""Expand the placeholders in Python's default commands."""

from team_creator.ecosystems import Argv, PackageContext
from team_creator.extract.documents import load_toml
from team_creator.model.paths import get_parent, join_path, make_relative

_DEV_GROUPS = ("dev", "develop", "development", "test", "tests", "testing")
_DEV_REQUIREMENTS_FILES = (
    "requirements-dev.txt", "dev-requirements.txt", "requirements_dev.txt", "requirements/dev.txt",
    "requirements/local.txt", "requirements-test.txt", "test-requirements.txt",
)  # fmt: skip


def _find_dev_extra(context: PackageContext) -> str:
    extras = load_toml(context.repo, join_path(context.package.path, "pyproject.toml"))["project"][
        "optional-dependencies"
    ]
    return next((name for name in _DEV_GROUPS if extras[name]), "")


def get_extra_flag(context: PackageContext) -> Argv:
    return ("--extra", extra) if (extra := _find_dev_extra(context)) else ()


def list_install_arguments(context: PackageContext) -> Argv | None:
    def filter_existing_files(*names: str) -> list[str]:
        return [name for name in names if join_path(context.package.path, name) in context.repo.files]

    names = filter_existing_files("requirements.txt") + filter_existing_files(*_DEV_REQUIREMENTS_FILES)[:1]
    files = [token for name in names for token in ("-r", name)]
    project = load_toml(context.repo, join_path(context.package.path, "pyproject.toml"))
    if extra := _find_dev_extra(context):
        return ("-e", f".[{extra}]")
    groups = [token for name in _DEV_GROUPS if project["dependency-groups"][name] for token in ("--group", name)]
    return tuple(files) or (
        ("-e", ".", *groups[:2]) if project["project"] or filter_existing_files("setup.py") else None
    )


def list_mypy_paths(context: PackageContext) -> Argv | None:
    settings = load_toml(context.repo, join_path(context.package.path, "pyproject.toml"))["tool"]["mypy"]
    if settings["files"] or settings["packages"]:
        return ()
    candidates = ("src", context.package.name.replace("-", "_"))
    directories = [
        name for name in candidates if name and join_path(context.package.path, name) in context.repo.directories
    ]
    return (directories[0],) if settings and directories else None


def find_manage_script(context: PackageContext) -> Argv | None:
    scripts = [file.path for file in context.repo.find_files_by_name("manage.py") if file.kind == "source"]
    owned = [path for path in scripts if context.owns_directory(get_parent(path))]
    return (make_relative(min(owned, key=len), context.package.path),) if owned else None
