import re

PLAN = "**Solution:** the proper one.\n\n**Steps**\n\n1. Subtract it.\n\n**Risks**\n\nTOKEN=abc is logged.\n"
TEXT = "# Summary\n**Coupons** are ignored\n# Description\nIn full.\n## Tests we ran\n```\nopen\n"


def list_headings(text):
    return re.findall(r"(?m)^#{1,2} (.*)", text)


def test_draft_is_rendered_from_report_alone(jira, tmp_path):
    result = jira("draft")
    assert re.fullmatch(r"\.claude/reports/jira-drafts/coupon-tc\w+\.md\n", result.out)
    text = (tmp_path / result.out.strip()).read_text()
    assert text.startswith("# Checkout total ignores the discount of a coupon\n\n- Type: Bug\n- Priority: High\n")
    assert all(part in text for part in ("charged in full", "return sum(prices)", "### Proper", "- [ ] A test"))


def test_stdin_replaces_only_given_sections(jira):
    jira("draft", "--stdin", stdin=PLAN)
    issue = jira("draft", "--stdin", "--json", stdin=TEXT).json
    assert issue["summary"] == "Coupons are ignored"
    assert list_headings(issue["description"]) == ["Description", "Solution", "Steps", "Risks", "Acceptance criteria"]
    assert "### Tests we ran\n```\nopen\n```\n\n## Solution\n\nthe proper one." in issue["description"]
    assert "TOKEN=[REDACTED] is logged." in issue["description"]


def test_manual_draft_edit_is_preserved_in_issue(jira, tmp_path):
    draft = tmp_path / jira("draft").out.strip()
    edited = draft.read_text().replace("# Checkout", "# Cart") + "\n## Rollout\n\nOn Monday.\n"
    draft.write_text(edited)
    jira("draft")
    assert draft.read_text() == edited
    issue = jira("draft", "--stdin", "--json", stdin=PLAN).json
    assert issue["summary"].startswith("Cart total")
    assert "## Rollout\n\nOn Monday." in issue["description"]


def test_stdin_without_known_heading_is_rejected(jira):
    result = jira("draft", "--stdin", stdin="I could not read the report.")
    assert (result.code, "none of these headings: Summary, Description" in result.err) == (2, True)
