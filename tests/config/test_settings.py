import codecs
import json
import re

import jsonschema
import pytest
import rtoml

from team_creator.config.load import merge_settings, parse_settings, read_repository_settings
from team_creator.config.overrides import read_overrides
from team_creator.config.schema import format_schema
from team_creator.errors import InputError
from team_creator.model.output import CONFIG_FILE
from team_creator.write.config_file import edit_config, set_dropped
from tests.support import PROJECT_ROOT, write_files

INVALID_SETTINGS = {
    'prefx = "a"': "unknown key `prefx`; did you mean `prefix`?",
    "[roles.api]\nmax_turns = 3": "unknown key `roles.api.max_turns`; did you mean `maxTurns`?",
    "[guard]\nzzz = 1": "unknown key `guard.zzz`; use one of enabled, strict",
    '[roles.api]\neffort = "hihg"': "`roles.api.effort` cannot be 'hihg'; did you mean `high`?",
    '[[commands]]\nkind = "tests"\nrun = "x"': "`commands[1].kind` cannot be 'tests'; did you mean `test`?",
    '[[commands]]\nrun = "x"': "`commands[1].kind` is missing",
    '[[commands]]\nkind = "test"\nrun = "x"\ncwd = "a/../.."': "`commands[1].cwd` must be a relative path inside",
    'roles.api.paths = ["/api/**", "!/api/old/**"]': "`roles.api.paths[2]` must be one pattern without `!`",
    'exclude = "docs"': "`exclude` must be a list",
    '[guard]\nenabled = "no"': "`guard.enabled` must be true or false",
    "[roles.api]\nmaxTurns = 0": "`roles.api.maxTurns` must be at least 1",
    'prefix = "../up"': "`prefix` must be at most 50 lower-case letters",
    '[roles."a/b"]\ndrop = true': "`roles.a/b` must be at most 50 lower-case letters",
    'templates = "/etc"': "`templates` must be a relative path inside",
    '[roles.api]\ntools = ["Bash(pytest:*)"]': "`roles.api.tools[1]` must be one tool's name",
    '[roles.api]\ntools = ["Read, Bash"]': "`roles.api.tools[1]` must be one tool's name",
    '[roles.api]\ntools = ["*"]': "`roles.api.tools[1]` must be one tool's name",
    "[roles.api.hooks]": "`roles.api.hooks` cannot be set here",
    "[roles.api.mcpServers]": "`roles.api.mcpServers` cannot be set here",
    '[roles.api]\npermissionMode = "acceptEdits"': "`roles.api.permissionMode` cannot be set here",
}
SCHEMA = PROJECT_ROOT / "docs/team-creator.schema.json"


@pytest.mark.parametrize(("text", "message"), INVALID_SETTINGS.items())
def test_invalid_setting_fails_validation_and_json_schema(text, message):
    with pytest.raises(InputError, match=re.escape(f"my.toml: {message}")):
        parse_settings(text, "my.toml")
    assert not jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text())).is_valid(rtoml.loads(text))


def test_invalid_toml_error_has_line_but_no_content():
    with pytest.raises(InputError, match=r"^my\.toml: line 2: invalid TOML$"):
        parse_settings('prefix = "a"\ntoken = hunter2', "my.toml")


def test_published_schema_is_current():
    assert SCHEMA.read_text() == format_schema()


def test_documented_examples_are_valid():
    examples = re.findall(r"```toml\n(.*?)```", (PROJECT_ROOT / "docs/configuration.md").read_text(), re.DOTALL)
    assert examples
    for example in examples:
        jsonschema.validate(parse_settings(example, "example"), json.loads(SCHEMA.read_text()))


TEXT = '# Ours\nprefix = "shop"  # short\n\n[roles.api]\nmodel = "opus"\n'
ENCODERS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("encode", ENCODERS.values(), ids=ENCODERS)
def test_edit_config_preserves_encoding(tmp_path, encode):
    write_files(tmp_path, {CONFIG_FILE: encode(TEXT)})
    assert read_repository_settings(tmp_path) == {"prefix": "shop", "roles": {"api": {"model": "opus"}}}
    assert edit_config(tmp_path, lambda document: set_dropped(document, "api", True))
    assert (tmp_path / CONFIG_FILE).read_bytes() == encode(TEXT + "drop = true\n")


@pytest.mark.parametrize("text", ["", 'roles = { api = { model = "opus" } }\n', 'roles.api.model = "opus"\n', TEXT])
def test_set_dropped_supports_every_table_syntax(tmp_path, text):
    write_files(tmp_path, {CONFIG_FILE: text})
    edit_config(tmp_path, lambda document: set_dropped(document, "docs", True))
    assert read_repository_settings(tmp_path) == merge_settings(rtoml.loads(text), {"roles": {"docs": {"drop": True}}})


def test_edit_config_rejects_invalid_result(tmp_path):
    with pytest.raises(InputError, match="unknown key"):
        edit_config(tmp_path, lambda document: document.update(nonsense=1))
    assert list(tmp_path.iterdir()) == []


def test_merge_settings_prefers_repository_values():
    defaults = {"prefix": "org", "exclude": ["a"], "roles": {"api": {"model": "opus", "tools": ["WebFetch"]}}}
    overrides = {"prefix": "shop", "exclude": ["b"], "roles": {"api": {"tools": []}}}
    expected = {"prefix": "shop", "exclude": ["a", "b"], "roles": {"api": {"model": "opus", "tools": []}}}
    assert merge_settings(defaults, overrides) == expected


def test_read_overrides_accepts_only_agent_and_part_templates(tmp_path):
    write_files(tmp_path, {"t/agents/builder.md.j2": "a\r\n", "t/parts/x.j2": "b", "t/README.md": "c"})
    assert read_overrides(tmp_path, "t") == {"agents/builder.md.j2": "a\n", "parts/x.j2": "b"}
    write_files(tmp_path, {"t/skills/review.md.j2": ""})
    with pytest.raises(InputError, match=r"t/skills/review\.md\.j2: only agents/"):
        read_overrides(tmp_path, "t")


@pytest.mark.parametrize(
    ("link", "target"), [("t", "t"), ("t/parts/x.j2", "t/parts/x.j2"), (CONFIG_FILE, "other.toml")]
)
def test_config_readers_reject_escaping_symlink(tmp_path, link, target):
    write_files(tmp_path, {"t/parts/x.j2": "outside", "other.toml": ""})
    root = tmp_path / "repo"
    (root / link).parent.mkdir(parents=True)
    (root / link).symlink_to(tmp_path / target)
    with pytest.raises(InputError, match="the repository"):
        read_repository_settings(root) if link == CONFIG_FILE else read_overrides(root, "t")
