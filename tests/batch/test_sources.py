import pytest

from team_creator.batch.cache import make_cache_key
from team_creator.batch.names import assign_names
from team_creator.batch.sources import Source, find_sources, read_source_list
from team_creator.batch.urls import Credentials, Remote, parse_url
from team_creator.errors import InputError
from tests.support import write_files

LIST = '# the fleet\n\n  one  \ntwo words # a remark\n"a #3"\nc#-service\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_read_source_list_accepts_any_encoding_and_newline(tmp_path, encoding, newline):
    write_files(tmp_path, {"list": LIST.replace("\n", newline).encode(encoding)})
    assert read_source_list(tmp_path / "list") == ["one", "two words", "a #3", "c#-service"]


def test_find_sources_recurses_deduplicates_and_skips_nested(tmp_path, monkeypatch):
    expected = [".github", "a", "deep/er/b", "worktree"]
    skipped = ["a/nested", ".cache/c", "node_modules/d", "out/e"]
    write_files(tmp_path, {f"{name}/.git": "" for name in expected + skipped})
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    (tmp_path / "link").symlink_to(tmp_path / "a")
    monkeypatch.chdir(tmp_path)
    assert [source.label for source in find_sources([".", "./a/", str(tmp_path / "a")], [tmp_path / "out"])] == expected


def test_find_sources_deduplicates_equivalent_urls():
    sources = find_sources(["https://x.invalid/a/b.git", "https://me:pw@x.invalid/a/b/"])
    assert [source.label for source in sources] == ["https://x.invalid/a/b.git"]


URLS = {
    "https://x.invalid/a/b.git": Remote("https://x.invalid/a/b.git"),
    "https://me:p%2Fw@d@x.invalid:8/b": Remote(
        "https://x.invalid:8/b", Credentials("https://x.invalid:8", "me", "p/w@d")
    ),
    "https://token@x.invalid/b": Remote("https://x.invalid/b", Credentials("https://x.invalid", "token", "")),
    "ssh://git@x.invalid:22/b": Remote("ssh://git@x.invalid:22/b"),
    "git@x.invalid:a/b.git": Remote("git@x.invalid:a/b.git"),
    "ext::true": None,
    "--upload-pack=true": None,
    "-oOption=x:b": None,
    r"C:\code\b": None,
}


@pytest.mark.parametrize(("text", "expected"), URLS.items())
def test_parse_url_accepts_supported_forms(text, expected):
    assert parse_url(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "https://me:hunter2/x@x.invalid/b",
        "https://hunter2/x@x.invalid/b",
        "https://me:hun?ter2@-x/b",
        "https://x.invalid/b?private_token=hunter2",
        "https://me:hunter2%0Ahost=y@x.invalid/b",
        "git+https://me:hunter2@x.invalid/b",
        "https:/me:hunter2@x.invalid/b",
        "me:hunter2@x.invalid/b",
        "ssh://me:hunter2@x.invalid/b",
        "ssh://-hunter2@x.invalid/b",
    ],
)
def test_rejected_url_is_omitted_from_error(text):
    with pytest.raises(InputError) as raised:
        find_sources([text])
    assert "hun" not in str(raised.value)


def test_credentials_repr_omits_password():
    assert "hunter2" not in repr(find_sources(["https://me:hunter2@x.invalid/b"]))


def assign_url_names(urls, existing=None):
    sources = [Source(url, Remote(f"https://{url}")) for url in urls]
    names = assign_names(sources, existing or {})
    return [names[make_cache_key(source.identity)] for source in sources]


def test_assign_names_resolves_collisions_with_parent_then_hash():
    urls = ["x/a/web.git", "x/a/api", "x/b/API", "x/c/db", "y/c/db", "x/a/..<b>"]
    names = assign_url_names(urls)
    assert names[:3] + names[5:] == ["web", "a-api", "b-API", "b"]
    assert names[3] != names[4] and names[3].startswith("c-db-")
    assert assign_url_names(urls[::-1]) == names[::-1]
