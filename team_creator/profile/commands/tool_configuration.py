"""Side effects that a tool gets from its configuration files."""

import re
from collections.abc import Iterator
from functools import cache

import msgspec

from team_creator.hook.effects import DESTROYS_DATA, NONE, REWRITES_FILES, classify_argv
from team_creator.model.base import Table
from team_creator.model.commands import CommandEffect
from team_creator.model.paths import get_basename, get_parent, join_path, list_ancestors
from team_creator.profile.commands.resolved import Action
from team_creator.profile.commands.tables import Argv, load_data
from team_creator.scan.repository import Repository

MAX_TEST_FILES = 200
MAX_EXTENDS = 4
LARAVEL_RUNNERS = ("phpunit", "pest", "paratest", "artisan test")

_COMMENT = re.compile(r"(?ms)<!--.*?-->|(?:^|[ \t])(?:#|//)[^\n]*")
_EXTEND = re.compile(r"""(?m)^extend\s*=\s*["']([^"']+)""")
_CONFIGURATION_FLAGS = ("--config=", "-c=", "--configuration=")
_PHPUNIT_FILES = ("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml")
_TEST_DATABASE = re.compile(r"""\b(?:DB_DATABASE|DB_URL|DATABASE_URL)\b|\bDB_CONNECTION\b[^>\n]*(?:test|memory)""")
_DATABASE_RESET = re.compile(r"RefreshDatabase|DatabaseMigrations|DatabaseTruncation|migrate:fresh")
_CONFTEST_FILES = ("conftest.py", "tests/conftest.py", "app/tests/conftest.py")
_APPLICATION_ENGINE = re.compile(r"(?m)^from (?!tests?\b|sqlalchemy|\.)[\w.]+ import .*\b(?:engine|SessionLocal)\b")
_TABLE_DELETION = re.compile(r"\bdelete\([A-Z]\w*\)(?!\s*\.)|\.query\(\w+\)\.delete\(|\.drop_all\b|TRUNCATE ")
_DATABASE_OVERRIDE = re.compile(r"create_\w*engine|environ|setenv|dotenv|testcontainers|(?i:test_?(?:db|database))")


class Setting(Table, frozen=True):
    programs: Argv
    files: Argv
    section: dict[str, str] = msgspec.field(default_factory=dict)
    pattern: str = ""
    arguments: str = ""
    override: str = ""
    goals: Argv = ()


SETTINGS = msgspec.convert(load_data("tool_configuration")["settings"], tuple[Setting, ...])


class ToolConfiguration:
    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._read_settings = cache(self._read_settings_uncached)
        self._resets_database = cache(self._resets_database_uncached)

    def find_effects(self, action: Action) -> Iterator[CommandEffect]:
        """Yield the side effects that configuration files give to `action`, unless its arguments override them."""
        cwd = action.context.cwd
        if action.tool.family == "php" and action.kind == "test":
            directory = next(
                (path for path in list_ancestors(cwd) if join_path(path, "artisan") in self.repo.files), cwd
            )
            has_database = any(map(_TEST_DATABASE.match, action.context.env))
            if not has_database and self._resets_database(directory, self._find_named_file(action)):
                yield CommandEffect("tool", directory, action.program, DESTROYS_DATA, is_check=False)
        if action.program == "pytest" and not any(map(_TEST_DATABASE.match, action.context.env)):
            yield from self._classify_conftest(cwd)
        for setting in SETTINGS:
            if action.program not in setting.programs or (setting.goals and action.head[-1] not in setting.goals):
                continue
            if setting.override in action.args or action.has_flag(("--diff", "--isolated", "--no-config")):
                continue
            named = self._find_named_file(action)
            paths = (
                [named] if named else [join_path(path, name) for path in list_ancestors(cwd) for name in setting.files]
            )
            yield from self._classify_setting(setting, action.program, paths, cwd)

    def list_effects(self, directory: str) -> Iterator[CommandEffect]:
        """Yield the side effect of each tool whose configuration is in `directory`."""
        for setting in SETTINGS:
            for program in setting.programs:
                paths = [join_path(directory, name) for name in setting.files]
                yield from self._classify_setting(setting, program, paths, directory)
        yield from self._classify_conftest(directory)
        if self._resets_database(directory, ""):
            yield from (CommandEffect("tool", directory, name, DESTROYS_DATA, False) for name in LARAVEL_RUNNERS)

    def _classify_conftest(self, directory: str) -> Iterator[CommandEffect]:
        """Yield a DESTROYS_DATA effect if a conftest.py in `directory` deletes tables of the application's database."""
        text = "\n".join(self.repo.read_text(join_path(directory, name)) for name in _CONFTEST_FILES)
        if not (_APPLICATION_ENGINE.search(text) and _TABLE_DELETION.search(text)) or _DATABASE_OVERRIDE.search(text):
            return
        settings = (
            self.repo.read_text(join_path(directory, name)) for name in ("pytest.ini", "pyproject.toml", "setup.cfg")
        )
        has_test_environment = any(
            self.repo.has_path(join_path(directory, name)) for name in (".env.test", ".test.env")
        )
        if not has_test_environment and not any(map(_TEST_DATABASE.search, settings)):
            yield CommandEffect("tool", directory, "pytest", DESTROYS_DATA, is_check=False)

    def _find_named_file(self, action: Action) -> str:
        paths = (join_path(action.context.cwd, value) for value in action.arguments.get_values(_CONFIGURATION_FLAGS))
        return next((path for path in paths if path in self.repo.files), "")

    def _classify_setting(
        self, setting: Setting, program: str, paths: list[str], directory: str
    ) -> Iterator[CommandEffect]:
        """Yield the side effect of `setting` for `program`, read from the first configuration file in `paths`."""
        existing = (path for path in paths if path in self.repo.files)
        texts = (self._read_settings(path, setting.section.get(get_basename(path), "")) for path in existing)
        if not (text := next(filter(None, texts), "")):
            return
        if setting.pattern:
            side_effect = REWRITES_FILES if re.search(setting.pattern, text, re.MULTILINE) else NONE
        else:
            match = re.search(setting.arguments, text, re.MULTILINE)
            side_effect = classify_argv([program, *re.findall(r"""[^\s"',\[\]]+""", match[1])]) if match else NONE
        if side_effect != NONE:
            yield CommandEffect("tool", directory, program, side_effect, False, setting.override)

    def _read_settings_uncached(self, path: str, section: str, depth: int = 0) -> str:
        """Return the text of the tables in `path` that match the regex `section`, plus any file that they extend."""
        text = _COMMENT.sub("", self.repo.read_text(path))
        if section:
            text = "".join(table for table in re.split(r"(?m)^(?=\[)", text) if re.match(section, table))
        if depth < MAX_EXTENDS and (match := _EXTEND.search(text)):
            text += "\n" + self._read_settings_uncached(join_path(get_parent(path), match[1]), "", depth + 1)
        return text

    def _resets_database_uncached(self, directory: str, configuration_path: str) -> bool:
        """Return whether the Laravel tests in `directory` reset the development database configured in `.env`."""
        repo = self.repo
        if join_path(directory, "artisan") not in repo.files:
            return False
        candidates = (configuration_path, *(join_path(directory, name) for name in _PHPUNIT_FILES))
        paths = (next((path for path in candidates if path in repo.files), ""), join_path(directory, ".env.testing"))
        if any(_TEST_DATABASE.search(_COMMENT.sub("", repo.read_text(path))) for path in paths):
            return False
        # Base classes are nearest to the top of the suite.
        tests = sorted(
            (file.path for file in repo.list_files_under(join_path(directory, "tests"))),
            key=lambda path: path.count("/"),
        )
        return any(
            _DATABASE_RESET.search(_COMMENT.sub("", repo.read_head(path, 4_000))) for path in tests[:MAX_TEST_FILES]
        )
