import re
from collections import Counter

import msgspec
import pytest
import rtoml

from team_creator.catalog.load import TECHNOLOGIES_DIRECTORY, load_builtin_catalog, load_catalog, parse_entry
from team_creator.catalog.notes import select_notes
from team_creator.errors import InputError

ENTRIES = load_builtin_catalog().entries


def test_ids_are_unique_slugs():
    ids = Counter(key for path in TECHNOLOGIES_DIRECTORY.glob("*.toml") for key in rtoml.load(path))
    assert [key for key, count in ids.items() if count > 1 or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", key)] == []
    assert len(ids) >= 1200


def test_builtin_entries_pass_validation():
    for key, entry in ENTRIES.items():
        assert parse_entry(msgspec.to_builtins(entry), ENTRIES) == entry
        signals = entry.packages + entry.signals
        assert len(set(signals)) == len(signals), key


def test_notes_are_short_sentences_with_valid_ranges():
    entries_with_notes = {key: entry for key, entry in ENTRIES.items() if entry.notes}
    assert len(entries_with_notes) >= 5
    for key, entry in entries_with_notes.items():
        assert entry.packages, key
        for note in entry.notes:
            assert note in select_notes(entry, note.since, ""), note
            assert note.text.endswith(".") and len(note.text) <= 140, note
            assert note.until, note


@pytest.mark.parametrize(
    ("fact", "expected"),
    [
        ("pypi:celery", ("celery",)),
        ("pypi:celery-types", ()),
        ("npm:@types/express", ()),
        ("npm:@lingui/core", ("lingui",)),
        ("npm:@linguist/core", ()),
        ("go:github.com/go-chi/chi/v5", ("chi",)),
        ("go:github.com/go-chi/chirp", ()),
        ("go:github.com/gin-gonic/gin-contrib", ()),
        ("import:jvm:okhttp3.request", ("okhttp",)),
        ("maven:com.google.dagger:hilt-android", ("dagger", "hilt")),
    ],
)
def test_signal_matches_only_whole_name_segments(fact, expected):
    assert load_builtin_catalog().find_technology_ids(fact) == expected


VALID = {"name": "Acme", "does": ["api"]}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (VALID | {"signal": []}, "unknown key 'signal'; the nearest is 'signals'"),
        (VALID | {"does": ["databse"]}, "unknown capability 'databse'; the nearest is 'database'"),
        (VALID | {"does": []}, "at least one capability"),
        (VALID | {"does": "api"}, "Expected `array`, got `str` - at `$.does`"),
        (VALID | {"signals": ["pipy:acme"]}, "unknown kind of signal 'pipy'; the nearest is 'pypi'"),
        (VALID | {"signals": ["text:acme.toml"]}, "'text:acme.toml' is incomplete"),
        (VALID | {"signals": ["pypi:"]}, "'pypi:' is incomplete"),
        (VALID | {"signals": ["file:*"]}, "'file:*' is not a pattern"),
        (VALID | {"signals": ["file:acme*.toml"]}, "'file:acme*.toml' is not a pattern"),
        (VALID | {"packages": ["pypi:Acme"]}, "in lower case"),
        (VALID | {"packages": ["file:acme"]}, "unknown ecosystem 'file'"),
        (VALID | {"implies": ["djang"]}, "unknown technology 'djang'; the nearest is 'django'"),
        (VALID | {"notes": [{"text": "A.", "sinc": "2"}]}, "the nearest is 'since'"),
        (VALID | {"notes": [{"text": "A.", "since": "two"}]}, "'two' is not a version"),
        ({"does": ["api"]}, "missing required field `name`"),
    ],
)
def test_load_catalog_rejects_invalid_entry(table, message):
    with pytest.raises(InputError, match=r"team-creator\.toml: technologies\.acme: .*" + re.escape(message)):
        load_catalog({"acme": table})


def test_override_replaces_only_given_keys():
    entry = load_catalog({"pydantic": {"notes": []}}).entries["pydantic"]
    assert (entry.name, entry.packages[0], entry.notes) == ("Pydantic", "pypi:pydantic", ())
    assert load_builtin_catalog().entries["pydantic"].notes
