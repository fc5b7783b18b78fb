import pytest

from team_creator.model.base import Location
from team_creator.model.conventions import Convention
from team_creator.model.plan_state import PlanState
from tests.profile.conventions.support import detect_conventions, make_change


def make_commits(*texts):
    return [make_change("main.py", subject=text) for text in texts] * 15


def make_files(pattern):
    return {pattern.format(number): "" for number in range(6)}


CONVENTIONAL = make_commits("fix(api): a thing", "feat!: another", "docs: a page", "Tidy")
UNSTYLED = make_commits("Tidy", "Mend a thing", "Add a thing", "fix: a thing")
UNRELEASED = {"CHANGELOG.md": "# Changelog\n\n## [Unreleased]\n\n### Added\n\n- A thing\n"}
TOWNCRIER = (
    '[tool.towncrier]\ndirectory = "news/"\nfilename = "NEWS.md"\ntype = [{directory = "fix"}, {directory = "doc"}]'
)

# Each case: commits, files, and a substring of the single expected convention (None if there is none).
CASES = {
    "conventional subjects": (CONVENTIONAL, {}, "Conventional Commits"),
    "component prefix": (make_commits("net/http: a", "cmd, docs: b"), {}, "`part: summary`"),
    "ticket key prefix": (make_commits("SHOP-12 a", "[SHOP-3] b"), {}, "`ABC-123`"),
    "closed issue prefix": (make_commits("Fixes #1: a", "Closes #2: b"), {}, "`Fixes #123: summary`"),
    "emoji": (make_commits("✨ Add", "🐛 Fix"), {}, "emoji"),
    "no dominant style": (UNSTYLED, {}, None),
    "too few commits": (CONVENTIONAL[:8], {}, None),
    "commitlint": ([], {".commitlintrc.json": {"extends": ["@commitlint/config-conventional"]}}, "Conventional"),
    "commitlint with other rules": ([], {".commitlintrc.json": {"rules": {}}}, None),
    "signed-off commits": ([make_change("main.py", signed_off=True)] * 20, {}, "`git commit -s`"),
    "DCO config": ([], {".github/dco.yml": "require: {}"}, "`git commit -s`"),
    "towncrier": (
        [],
        {"towncrier.toml": TOWNCRIER, "news/.gitkeep": ""},
        "`<issue>.<type>.md` in `news/` (types: `fix`, `doc`).",
    ),
    "towncrier in a package": (
        [],
        {
            "pyproject.toml": '[tool.towncrier]\npackage = "shop"\npackage_dir = "src"',
            "src/shop/newsfragments/1.misc": "",
        },
        "in `src/shop/newsfragments/`.",
    ),
    "backtick in directory name": (
        [],
        {"towncrier.toml": '[tool.towncrier]\ndirectory = "a`b"', "a`b/1.misc": ""},
        None,
    ),
    "changesets": ([], {".changeset/config.json": "{}"}, "a changeset in `.changeset/`"),
    "changie": (
        [],
        {".changie.yaml": "changesDir: c\nunreleasedDir: u", "c/u/.gitkeep": ""},
        "`c/u/` with `changie new`",
    ),
    "fragments in history": (
        [make_change("main.py", f"+changelog/{n}.md") for n in range(20)],
        {},
        "a file in `changelog/`",
    ),
    "changelog entries in history": (
        [make_change("main.py", "CHANGES.rst"), make_change("main.py")] * 15,
        {},
        "`CHANGES.rst`",
    ),
    "changelog per package": ([make_change("a/x.py", "a/CHANGELOG.md")] * 20, {}, "`CHANGELOG.md` of the package"),
    "changelog changed only by releases": (
        UNSTYLED + [make_change("main.py", "CHANGELOG.md", subject="Release 1.2")] * 40,
        UNRELEASED,
        None,
    ),
    "unreleased entries without history": ([], UNRELEASED, "`CHANGELOG.md`"),
    "empty unreleased section": ([], {"CHANGELOG.md": "## Unreleased\n\n## 1.0\n\n- A thing\n"}, None),
    "changelog that release automation writes": (
        [make_change("main.py", "CHANGELOG.md")] * 20,
        {".github/workflows/release.yml": "uses: googleapis/release-please-action@v4"},
        None,
    ),
    "stale changelog": ([make_change("main.py", "NEWS.md")] * 60 + [make_change("main.py")] * 30, {}, None),
    "idle changelog": ([make_change("main.py", "NEWS.md")] * 60 + [make_change("main.py")] * 29, {}, "`NEWS.md`"),
    "stated in CLAUDE.md": (CONVENTIONAL, {"CLAUDE.md": "Use Conventional Commits."}, None),
    "stated in an unloaded AGENTS.md": (
        CONVENTIONAL,
        {"CLAUDE.md": "Hi", "AGENTS.md": "Conventional Commits"},
        "type(",
    ),
}


@pytest.mark.parametrize(("changes", "files", "expected"), CASES.values(), ids=CASES)
def test_find_conventions_reports_expected_statement(tmp_path, changes, files, expected):
    texts = [convention.text for convention in detect_conventions(tmp_path, changes, files).statements]
    assert len(texts) == bool(expected) and all(expected in text for text in texts), texts


def test_commit_convention_cites_config_location(tmp_path):
    files = {"commitlint.config.js": "export default {\n  extends: ['@commitlint/config-conventional'],\n}"}
    assert detect_conventions(tmp_path, [], files).statements[0].evidence == Location("commitlint.config.js", 2)


@pytest.mark.parametrize(
    ("changes", "kept_count"),
    [([], 2), (make_commits("fix: a", "Tidy", "Mend", "feat: b"), 1), (make_commits("Tidy", "Mend", "Add"), 0)],
)
def test_update_keeps_saved_conventions_until_refuted(tmp_path, changes, kept_count):
    saved = detect_conventions(tmp_path, [make_change("main.py", "NEWS.md", subject="fix: a")] * 20).statements
    assert [convention.topic for convention in saved] == ["commits", "changelog"]
    assert (
        detect_conventions(tmp_path, changes, state=PlanState("shop", conventions=saved)).statements
        == saved[:kept_count]
    )


@pytest.mark.parametrize(("changes", "files"), [(CONVENTIONAL, {}), ([], UNRELEASED)])
def test_update_adds_no_convention_below_raised_threshold(tmp_path, changes, files):
    assert detect_conventions(tmp_path, changes, files, PlanState("shop")).statements == ()


def test_update_drops_saved_convention_with_unknown_text(tmp_path):
    state = PlanState("shop", conventions=(Convention("commits", "Push to main."),))
    assert detect_conventions(tmp_path, state=state).statements == ()


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (
            ["CHANGES.rst", "web/CHANGELOG.md", "docs/guide/history.md", "src/history.py"],
            ("/CHANGES.rst", "/web/CHANGELOG.md"),
        ),
        (list(make_files("packages/{}/CHANGELOG.md")), ("CHANGELOG.md",)),
        (["changelog.d/1.md", "news/views.py", "vendor/x/CHANGELOG.md"], ("/changelog.d/**",)),
    ],
)
def test_find_changelog_patterns_covers_files_and_fragment_directories(tmp_path, paths, expected):
    assert detect_conventions(tmp_path, files=dict.fromkeys(paths, "")).changelogs == expected


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (("app/settings.rs", "config/defaults.json"), [("/app/settings.rs", "/config/defaults.json")]),
        (("app/models.py", "+app/migrations/{}.py"), [("/app/models.py", "/app/migrations/**")]),
    ],
    ids=["data file follows code", "migration follows model"],
)
def test_co_change_rule_has_expected_trigger_and_partner(tmp_path, paths, expected):
    changes = [make_change(*(path.format(number) for path in paths)) for number in range(12)]
    rules = detect_conventions(tmp_path, [make_change("main.py")] * 40 + changes).rules
    assert [(rule.trigger, rule.partner) for rule in rules] == expected
