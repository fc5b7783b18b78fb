import pytest

from team_creator.extract.documents import load_json, load_toml, load_yaml, load_yaml_all
from tests.support import scan_files

LOADERS = {"json": load_json, "toml": load_toml, "yml": load_yaml}
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


def load_document(tmp_path, suffix, content):
    repo = scan_files(tmp_path, {f"a.{suffix}": content})
    return LOADERS[suffix](repo, f"a.{suffix}"), [diagnostic.message for diagnostic in repo.diagnostics]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("json", '{ // "b": 0\n"a": {\n  /* c */\n  "b": ["//x",],},}'),
        ("toml", 'x.a = 1\n[a]\n# b = 0\nb = ["//x"]'),
        ("yml", "x: 1\na: !Tag\n  # b: 0\n  b: [//x]"),
    ],
)
def test_loaders_return_values_and_line_numbers(tmp_path, suffix, text, encoding):
    document, diagnostics = load_document(tmp_path, suffix, text.replace("\n", "\r\n").encode(encoding))
    assert (document["a"]["b"].texts, document["a"]["b"].location.line, diagnostics) == (["//x"], 4, [])


def test_node_is_empty_for_missing_key_or_wrong_type(tmp_path):
    document, _ = load_document(tmp_path, "json", '{"a": 1, "b": false}')
    assert (document["a"]["x"]["y"].text, document["a"].items(), list(document["c"])) == ("", [], [])
    assert (bool(document["b"]), bool(document["c"])) == (True, False)


def test_load_yaml_preserves_scalars_and_applies_merge_keys(tmp_path):
    document, _ = load_document(tmp_path, "yml", "base: &b {v: 3.10, d: 2024-13-45}\non:\n  <<: *b\n  d: 22:22")
    assert document["on"].value == {"v": "3.10", "d": "22:22"}


def test_load_yaml_all_returns_every_document(tmp_path):
    repo = scan_files(tmp_path, {"a.yml": "a: 1\n---\nb: 2"})
    assert [document.value for document in load_yaml_all(repo, "a.yml")] == [{"a": "1"}, {"b": "2"}]


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("json", '{\n"token": secret}', "line 2: invalid JSON"),
        ("toml", "a = 1\ntoken = secret", "line 2: invalid TOML"),
        ("yml", "a: 1\ntoken: secret: x", "line 2: invalid YAML"),
        ("json", "[" * 100_000, "line 1: nested deeper than 100 levels"),
        ("yml", "[" * 101 + "]" * 101, "line 1: nested deeper than 100 levels"),
        ("toml", "a = " + "[" * 100_000, "line 1: nested too deeply"),
        ("toml", "[a]\nb = {" * 20_000, "line 2: invalid TOML"),
        ("toml", "a." * 100_000 + "a = 1", "line 1: a key of more than 24 parts"),
        ("yml", ALIAS_BOMB, "line 18: its aliases expand to more than 1,000,000 values"),
        ("yml", "a: \0", "invalid YAML"),
    ],
    ids=lambda value: value[:12],
)
def test_loaders_report_invalid_file_without_quoting_it(tmp_path, suffix, text, message):
    document, diagnostics = load_document(tmp_path, suffix, text)
    assert (bool(document), diagnostics) == (False, [message])


def test_node_location_skips_longer_key_with_same_prefix(tmp_path):
    repo = scan_files(tmp_path, {"a.json": {"scripts": {"build:css": "a", "build": "b"}}})
    assert load_json(repo, "a.json")["scripts"]["build"].location.line == 4
