import csv
import json
import re

import pytest
from msgspec.structs import replace

from team_creator.batch.report import write_report
from team_creator.schemas.batch import AgentSummary, CommandSummary, LanguageShare, OwnershipEntry, Row, StackEntry
from tests.batch.browser import launch_chromium
from tests.batch.support import make_repository, run_batch
from tests.support import needs_make, run_cli

INJECTION = "</script><!--<script><img src=x onerror=alert(1)>{{ 7 * 7 }}\u2028\"'&lt;"


def read_csv(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_reports_list_every_repository_sorted_by_name(tmp_path):
    page, sheet = tmp_path / "new/fleet.html", tmp_path / "new/fleet.CSV"
    roots = [make_repository(tmp_path / name) for name in ("web", "café")]
    rows = run_batch(*roots, tmp_path / "gone", "--dry-run", "--report", page, "--report", sheet, code=1)
    data = re.search(r'type="application/json">(.*?)</script>', page.read_text(), re.S)[1]
    assert json.loads(data) == [rows[name] for name in ("café", "gone", "web")]
    assert [(row["name"], row["status"]) for row in read_csv(sheet)] == [
        ("café", "ok"),
        ("gone", "failed"),
        ("web", "ok"),
    ]
    assert "Flask 3.0.2" in read_csv(sheet)[0]["stack"]


@needs_make
def test_rows_and_csv_report_verified_commands_and_drift_status(tmp_path):
    root = make_repository(tmp_path / "shop", {"Makefile": "test:\n\tpytest\n"})
    sheet = tmp_path / "fleet.csv"
    expected = {"kind": "test", "run": "make test", "cwd": ".", "is_verified": False, "duration": ""}
    assert expected in run_batch(root)["shop"]["commands"]
    assert run_cli("verify", root, "--yes", "--try", "test", "make test").code == 0
    for status in ("ok", "unchanged"):
        row = run_batch(root, "--report", sheet)["shop"]
        assert (row["status"], read_csv(sheet)[0]["verified_commands"]) == (status, "make test")
        assert expected | {"is_verified": True, "duration": "seconds"} in row["commands"]
    (root / "Makefile").unlink()
    run_batch(root, "--check", "--report", sheet, code=1)
    (cells,) = read_csv(sheet)
    assert (cells["status"], cells["verified_commands"]) == ("drifted", "")
    assert "make test" in cells["findings"]


CELLS = {
    "=1+1": "'=1+1",
    "@SUM(A1)": "'@SUM(A1)",
    "-2+3": "'-2+3",
    "\t+1": "' +1",
    "a;=1": "a;'=1",
    "a\r\n=1": "a  =1",
    'a-b, "c"': 'a-b, "c"',
}


def test_csv_escapes_formulas(tmp_path):
    write_report(tmp_path / "fleet.csv", [Row(text, "name", "ok", warnings=(text,)) for text in CELLS], "write")
    for column in ("source", "warnings"):
        assert [row[column] for row in read_csv(tmp_path / "fleet.csv")] == list(CELLS.values())


def test_html_escapes_repository_text(tmp_path):
    write_report(tmp_path / "fleet.html", [make_injection_row()], "write")
    text = (tmp_path / "fleet.html").read_text()
    assert (text.count("<script"), text.count("</script"), text.count("<img"), text.count("<!--")) == (2, 2, 0, 0)


def make_injection_row():
    text = INJECTION
    return Row(
        *(text, text, "drifted", text),
        languages=(LanguageShare(text, 1),),
        stack=(StackEntry(text, text, "web-server", (text,)),),
        test_command=text,
        commands=(CommandSummary("test", text, text, True, text),),
        agents=(AgentSummary(text, text, (text,), text),),
        ownership=(OwnershipEntry(text, text),),
        **dict.fromkeys(("changed", "findings", "withheld", "warnings"), (text,)),
    )


def make_row(name, status="ok", language="Python", stack=(), test_command="make test", is_verified=False, **fields):
    """Build a row. Each entry of `stack` is a name and a version: "React 17.0.2"."""
    entries = (entry.rsplit(" ", 1) for entry in stack)
    duration = "minutes" if is_verified else ""
    return Row(
        *(f"code/{name}", name, status),
        languages=(LanguageShare(language, 1),),
        stack=tuple(StackEntry(title.lower(), title, "ui-framework", (version,)) for title, version in entries),
        test_command=test_command,
        commands=(CommandSummary("test", test_command, "api", is_verified, duration),) if test_command else (),
        agents=(AgentSummary(f"{name}-api", "builder", ("Read", "Edit"), "Builds the API."),),
        ownership=(OwnershipEntry("/api/**", f"{name}-api"),),
        **fields,
    )


LONG_COMMAND = "docker compose run --rm api pytest --cov=" + "very_long_package_name/" * 6 + " --maxfail=1"
FLEET = [
    Row("code/gone", "gone", "failed", "no such directory"),
    make_row("admin", language="TypeScript", stack=("React 17.0.2", "TypeScript 5.4.0"), is_verified=True),
    make_row("billing", stack=("Spring Boot 3.1.4",), test_command=LONG_COMMAND, warnings=("agents are ignored",)),
    make_row("docs", language="TypeScript", stack=("Preact 17.1.0",), test_command=""),
    make_row("shop", "drifted", stack=("React 18.17.0", "Node.js 17.9.0", "TypeScript 5.4.0"), reason="stale command"),
    make_row("team-17", stack=("React 19.0.0", "React Router 17.0.0", "Spring Boot 3.12.0"), withheld=("templates",)),
    make_row("vendor-170", "skipped", reason="CONTRIBUTING.md:1 forbids AI contributions"),
]
# Elements that extend past the viewport, or whose content is cut off.
LIST_CLIPPED = """[...document.querySelectorAll('main, main *, search, search *')].filter(element =>
    element.getBoundingClientRect().right > document.documentElement.clientWidth
    || element.closest('#repositories') && element.scrollWidth > element.clientWidth + 1
).map(element => element.outerHTML.slice(0, 80))"""
IS_FOCUS_VISIBLE = """(box => document.activeElement.contains(
    document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)
))(document.activeElement.getBoundingClientRect())"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with launch_chromium(tmp_path_factory.mktemp("profile")) as page:
        yield page


@pytest.fixture(params=[1400, 390], ids=["desktop", "phone"])
def open_report(browser, request, tmp_path):
    """Yield a function that opens a report of `rows` in `browser`, or an existing report if `rows` is omitted.

    Teardown asserts that the page raised no error and requested no other resource.
    """
    file = tmp_path / "fleet.html"

    def open_file(rows=None, mode="check", scheme="light"):
        if rows is not None:
            write_report(file, rows, mode)
        browser.open(file, scheme, request.param, height=844)
        return browser

    yield open_file
    events = [(event["method"], event["params"]) for event in browser.events if "method" in event]
    assert not [event for event in events if event[0] in ("Runtime.exceptionThrown", "Log.entryAdded")]
    requested_urls = {params["request"]["url"] for method, params in events if method == "Network.requestWillBeSent"}
    assert requested_urls <= {file.as_uri(), "data:,"}


@pytest.fixture
def page(open_report):
    return open_report(FLEET)


@pytest.fixture(params=["click", "activate_by_keyboard"])
def activate(browser, request):
    return getattr(browser, request.param)


def list_repository_names(page):
    return sorted(page.get_texts(".row button"))


def expand_charts(page, activate):
    if not page.evaluate("document.getElementById('charts').open"):
        activate("summary")


@pytest.mark.browser
class TestPage:
    def test_failures_skips_and_warnings_are_listed_at_top_of_page(self, page, activate):
        assert page.get_texts("#attention h2") == ["Failed", "Drifted", "Skipped", "With warnings", "No test command"]
        assert page.get_texts("#attention li span")[:10] == [
            *("gone", "no such directory", "shop", "stale command"),
            *("vendor-170", "CONTRIBUTING.md:1 forbids AI contributions", "billing", "agents are ignored"),
            *("team-17", "not applied without --trust-repositories: templates"),
        ]
        boxes = "['attention', 'charts', 'repositories'].map(id => document.getElementById(id).offsetTop)"
        attention_top, *other_tops = page.evaluate(boxes)
        assert attention_top < min(*other_tops, 500)
        activate("#attention li button", "billing")
        assert (list_repository_names(page), page.get_focused_text()) == (["billing"], "billing")
        assert "agents are ignored" in page.get_texts(".details li")

    @pytest.mark.parametrize(
        ("count", "names", "notes"), [(3, "r0, r1, r2, r3", []), (4, "r0, r1, r2, r3 and 1 more", ["and 1 more"])]
    )
    def test_attention_card_groups_and_limits_messages(self, open_report, count, names, notes):
        reasons = ["timed out"] * (count + 1) + [f"error {index}" for index in range(count - 1)]
        page = open_report([Row("code", f"r{index}", "failed", reason) for index, reason in enumerate(reasons)])
        assert (page.get_texts("#attention li .link")[0], page.get_texts("#attention .card > .note")) == (names, notes)
        page.click("#attention button", f"Show all {len(reasons)}")
        assert len(list_repository_names(page)) == len(reasons)

    @pytest.mark.parametrize(("excess", "note"), [(0, ""), (1, "and 1 more")])
    def test_stack_cell_and_chart_limit_their_entries(self, open_report, excess, note):
        stack = [f"T{index} 1" for index in range(60 + excess)]
        page = open_report([make_row("a", stack=stack[: 5 + excess]), make_row("b", stack=stack)])
        assert page.get_texts("td.stack .note")[0] == f"T0 1, T1 1, T2 1, T3 1, T4 1 {note}".strip()
        assert (len(page.get_texts("#technologies button")), page.get_texts("#technologies p")) == (60, [note])

    def test_second_run_shows_unchanged_teams(self, open_report, tmp_path, activate):
        arguments = (make_repository(tmp_path / "shop"), "--report", tmp_path / "fleet.html")
        run_batch(*arguments)
        assert open_report().get_texts("#outcome")[0].startswith("Teams were written for 1 of 1 repository.")
        run_batch(*arguments)
        page = open_report()
        assert page.get_texts("#outcome")[0].startswith("No team was written.")
        assert {"0Skipped", "1Unchanged"} <= set(page.get_texts(".tile"))
        activate(".tile", "Unchanged")
        activate(".row button", "shop")
        assert "shop-reviewer" in page.get_texts(".team b")

    def test_search_matches_versions_by_technology_and_segment(self, page):
        expected = {
            "react 17": ["admin"],
            "React@17.0": ["admin"],
            "react v17.x": ["admin"],
            "react 1": [],
            "react router 17": ["team-17"],
            "node 17": ["shop"],
            "spring boot 3.1": ["billing"],
            "spring 3": ["billing", "team-17"],
            "drifted react 18 typescript 5": ["shop"],
            "17": ["admin", "docs", "shop", "team-17"],
            "python 19": [],
            "team 17": ["team-17"],
            "are ignored": ["billing"],
            "(": [],
        }
        assert {query: page.search(query) or list_repository_names(page) for query in expected} == expected
        assert page.get_texts("#count") == ["No repository matches."]

    def test_language_and_technology_filters_with_same_name_intersect(self, page, activate):
        expand_charts(page, activate)
        activate("#languages button", "TypeScript")
        assert list_repository_names(page) == ["admin", "docs"]
        activate("#technologies button", "TypeScript")
        assert page.get_texts("#filters button") == ["Main language: TypeScript", "Technology: TypeScript"]
        assert list_repository_names(page) == ["admin"]
        activate("#filters button", "Main language")
        assert list_repository_names(page) == ["admin", "shop"]

    def test_tile_count_equals_row_count_while_other_filters_are_active(self, page, activate):
        expand_charts(page, activate)
        activate("#languages button", "Python")
        page.search("react")
        counts = page.get_texts(".tile b")
        assert counts == ["2", "0", "1", "0", "1", "1", "0", "0", "2"]
        for text, count in zip(page.get_texts(".tile"), counts, strict=True):
            activate(".tile", text)
            assert len(list_repository_names(page)) == int(count), text

    def test_tiles_list_test_commands_verification_and_drift(self, page, activate):
        expected = {
            "No test command": ["docs"],
            "Not verified": ["billing", "shop", "team-17", "vendor-170"],
            "Drifted": ["shop"],
            "Verified commands": ["admin"],
        }
        assert {label: activate(".tile", label) or list_repository_names(page) for label in expected} == expected
        assert page.get_texts("td.test > *") == ["make test", "in api/", "✓ verified, under ten minutes"]

    def test_drift_is_not_counted_unless_checked_or_found(self, open_report):
        page = open_report([make_row("shop", changed=("a.md",)), make_row("docs")], "dry-run")
        assert page.get_texts("#outcome") == [
            "A dry run: 1 of 2 repositories would change. To look for drift, run with --check."
        ]
        assert "0Drifted" not in page.get_texts(".tile")
        assert "0Drifted" in open_report([make_row("shop")], "check").get_texts(".tile")
        assert "1Drifted" in open_report(FLEET, "write").get_texts(".tile")

    def test_table_and_test_command_are_not_clipped(self, page, activate):
        expand_charts(page, activate)
        activate(".row button", "billing")
        assert page.get_texts("code").count(LONG_COMMAND) == 2
        assert page.evaluate(LIST_CLIPPED) == []
        activate("#languages button", "Python")
        assert page.evaluate("document.getElementById('search').offsetWidth") >= 200

    def test_search_is_first_tab_stop_and_each_list_has_one_tab_stop(self, page):
        page.press_keys("Tab")
        assert page.get_focused_text() == "search"
        page.press_keys("Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowUp")
        assert page.get_focused_text() == "1Failed"
        page.press_keys("Tab", "End")
        assert page.get_focused_text() == "docsTypeScript"
        page.search("billing")
        page.press_keys("Enter")
        assert (page.get_focused_text(), page.get_texts(".details")) == ("billing", [])

    def test_filtering_and_sorting_keep_focus(self, page, activate):
        expand_charts(page, activate)
        controls = {"th button": "Time", ".tile": "OK", "#technologies button": "TypeScript", "#versions button": "17"}
        for selector, text in controls.items():
            activate(selector, text)
            assert page.evaluate(f"document.activeElement.matches({selector!r})")
            assert text in page.get_focused_text()
            assert page.evaluate(IS_FOCUS_VISIBLE)
        for expected in ("Technology: TypeScript", "Version: React 17", "matches"):
            activate("#filters button")
            assert page.get_focused_text() == expected

    def test_large_report_sorts_and_paginates(self, open_report, activate):
        page = open_report([make_row(f"service-{index}", seconds=index / 100) for index in range(1, 2001)])
        activate("th button", "Time")
        assert page.get_texts(".row button")[:2] == ["service-2000", "service-1999"]
        activate("th button", "Repository")
        assert page.get_texts(".row button")[8:10] == ["service-9", "service-10"]
        activate("#next")
        assert (page.get_focused_text(), page.get_texts("#count")) == ("service-51", ["51\u2013100 of 2,000"])

    def test_injected_markup_renders_as_text(self, open_report):
        row = make_injection_row()
        page = open_report([row, replace(row, name="other", status="skipped")])
        page.click("#attention li button", "onerror")
        assert page.get_texts(".row button, .team b, code") == [INJECTION] * 5
        assert page.get_texts("#filters button") == [f"Drifted: {INJECTION}"]
        assert page.evaluate("[document.images.length, document.scripts.length]") == [0, 2]
        assert page.evaluate(LIST_CLIPPED) == []

    @pytest.mark.parametrize("scheme", ["light", "dark"])
    def test_page_follows_color_scheme(self, open_report, tmp_path, scheme):
        is_dark = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128"
        page = open_report(FLEET, scheme=scheme)
        page.save_screenshot(tmp_path / f"{scheme}.png")
        assert page.evaluate(is_dark) == (scheme == "dark")
        page.click("#theme")
        assert page.evaluate(is_dark) != (scheme == "dark")
