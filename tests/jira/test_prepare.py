import pytest

from team_creator.jira.limits import DESCRIPTION_LIMIT, TRUNCATION_NOTICE, count_utf16_units, estimate_stored_size
from tests.debug_reports.support import REPORT, REPORTS
from tests.support import run_cli, write_files

BODY = REPORT.partition("\n")[2]


def test_prepare_derives_all_fields(jira):
    jira("project", "shop", "--cloud-id", "site-1")
    issue = jira("prepare", "--json").json
    digest = issue["fingerprint"]
    assert issue.pop("description").endswith(f"- [ ] The existing tests pass.\n\nFingerprint: {digest}")
    assert issue == {
        "report": f"{REPORTS}/coupon.md",
        "draft": None,
        "project": {"projectKey": "SHOP", "cloudId": "site-1"},
        "receipt": None,
        "issue_type": "Bug",
        "priority": "High",
        "summary": "Checkout total ignores the discount of a coupon",
        "labels": ["debug-report", digest, "shop-api", "shop-database"],
        "fingerprint": digest,
        "duplicate_jql": {
            "exact": f'project = "SHOP" AND (labels = "{digest}" OR description ~ "{digest}") ORDER BY created DESC',
            "similar": 'project = "SHOP" AND text ~ "checkout total ignores" AND statusCategory != Done'
            " ORDER BY updated DESC",
        },
        "warnings": [],
    }


FIELDS = {
    "no title": (BODY, "summary", "An order with a coupon is charged in full"),
    "identifiers keep underscores": (
        f"# `__init__` and __call__ **hang**\n{BODY}",
        "summary",
        "__init__ and __call__ hang",
    ),
    "secret in the title": (
        f"# Login with API_KEY=abc fails\n{BODY}",
        "summary",
        "Login with API_KEY=[REDACTED] fails",
    ),
    "long": (f"# {'word ' * 80}\n{BODY}", "summary", "word " * 49 + "word…"),
    "wide": (f"# {'😀' * 200}\n{BODY}", "summary", "😀" * 127 + "…"),
    "no sections at all": ("The cart is slow.\n\nVery.", "summary", "The cart is slow"),
    "stated type": (f"**Type:** Feature\n{BODY}", "issue_type", "Story"),
    "implied type": (f"# Refactor the cart\n{BODY}", "issue_type", "Task"),
    "no severity": (REPORT.replace("**Severity:** High", ""), "priority", None),
}


@pytest.mark.parametrize(("report", "field", "expected"), FIELDS.values(), ids=FIELDS)
def test_prepare_derives_expected_field_value_from_report(jira, report, field, expected):
    assert jira("prepare", "--json", report=report).json[field] == expected


def test_labels_are_normalized_and_unique(jira):
    labels = jira("prepare", "--json", report=f'Labels: Check Out, "check-out", Größe, !!\n{BODY}').json["labels"]
    assert labels[2:] == ["check-out", "größe", "shop-api", "shop-database"]


def test_jql_excludes_search_operators(jira):
    issue = jira("prepare", "--json", report=f'# Why? "cart" AND NOT get_user(\\) ~slow*\n{BODY}').json
    assert issue["duplicate_jql"]["similar"].startswith('text ~ "why cart slow" AND status')


def test_fingerprint_depends_on_cause_not_formatting(jira):
    reformatted = REPORT.replace("## Issue Summary", "**ISSUE SUMMARY**").replace("\n", "\r\n").encode("utf-16")
    texts = (REPORT, reformatted, REPORT.replace("never subtracts", "twice subtracts"))
    first, same, other = (jira("prepare", "--json", report=text).json["fingerprint"] for text in texts)
    assert first == same != other


@pytest.mark.parametrize(
    "filler", ["```\n" + "a line of the log\n" * 9000 + "```", "- `a` **b**\n" * 3000, "😀" * 40000], ids=range(3)
)
def test_long_description_is_truncated_and_keeps_solutions(jira, filler, tmp_path):
    issue = jira("draft", "--json", report=REPORT.replace("## Root Cause", f"\n{filler}\n\n## Root Cause")).json
    for text in (issue["description"], (tmp_path / issue["draft"]).read_text()):
        assert count_utf16_units(text) < estimate_stored_size(text) <= DESCRIPTION_LIMIT
        assert text.count("```") % 2 == 0
        assert all(
            part in text for part in (TRUNCATION_NOTICE, "never subtracts", "Move pricing", "## Acceptance criteria")
        )


def test_stale_or_incomplete_report_gets_warnings(jira, tmp_path):
    write_files(
        tmp_path, {f"{REPORTS}/report-2020-01-05-0900.md": REPORT.replace("## Agents Used", "").replace("py:2", "py:5")}
    )
    old, *others = jira("prepare", "report-2020-01-05-0900.md", "--json").json["warnings"]
    assert old.endswith("days old: the code may have changed")
    assert others == ["missing section: Agents Used", "shop/cart.py:5 is past the end of the file, at line 2"]


def test_missing_report_is_an_error(jira, tmp_path):
    assert "report nope not found" in jira("prepare", "nope").err
    result = run_cli("jira", "draft", cwd=tmp_path / "shop")
    assert (result.code, "contains no report" in result.err) == (2, True)


@pytest.mark.parametrize("cached", ["{", {"projectKey": 'A" OR project = "B'}])
def test_corrupt_project_file_is_reported_and_ignored(jira, cached, tmp_path):
    write_files(tmp_path, {".claude/jira-project.json": cached})
    issue = jira("prepare", "--json").json
    assert issue["project"] is None
    assert "jira project KEY" in issue["warnings"][0]
    assert (jira("project").code, jira("project", "OPS").code, jira("project").out) == (2, 0, "OPS\n")
