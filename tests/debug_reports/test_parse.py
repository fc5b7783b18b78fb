import re

import pytest

from team_creator.debug_reports.parse import parse_report
from tests.debug_reports.support import REPORT


def reformat_headings(format_heading):
    return re.sub(r"(?m)^## (.*)$", lambda match: format_heading(match[1]), REPORT)


MARKER_STYLES = {
    "deeper": re.sub(r"(?m)^(#+ )(?!Solutions\nreturn)", r"#\1", REPORT),
    "all at the top level": reformat_headings("# {}".format),
    "upper case": reformat_headings(lambda name: f"## {name.upper()}"),
    "numbered, with an emoji": reformat_headings("## 🔍 2. {}:".format),
    "bold heading": reformat_headings("## **{}**".format),
    "underlined": reformat_headings("{}\n-----".format),
    "bold line": reformat_headings("**{}**".format),
    "bold label": reformat_headings("**{}:**".format),
    "bold label with its text": re.sub(r"(?m)^## (Issue.*|Root.*)\n\n", r"**\1**: ", REPORT),
    "plain label": reformat_headings(lambda name: f"{name.upper()}:"),
    "short names": REPORT.replace("Issue Summary", "Summary").replace(" Analysis", "").replace(" Assessment", ""),
    "rules between": reformat_headings("---\n\n## {}".format),
    "fenced as a whole": f"````markdown\n{REPORT}````\n",
    "pasted from a page": REPORT.replace(" ", "\xa0"),
    "frontmatter": f"---\ndate: 2026-01-05\n---\n{REPORT}",
    "numbered options": re.sub(r"### (\w+)", r"### Option 1: \1 fix (2 hours)", REPORT).replace(
        "Proper fix (2 hours)", "Proper"
    ),
    "solutions as a list": re.sub(r"### (\w+)\n\n", r"- **\1 fix:** ", REPORT),
}


@pytest.mark.parametrize("text", MARKER_STYLES.values(), ids=MARKER_STYLES)
def test_parse_report_accepts_every_section_marker_style(text):
    report = parse_report(text)
    assert report.missing_sections == []
    assert report.title == "Checkout total ignores the `discount` of a coupon"
    assert report.sections["Issue Summary"].endswith("full. It should be charged less the discount.")
    assert report.sections["Root Cause Analysis"] == parse_report(REPORT).sections["Root Cause Analysis"]
    assert report.sections["Root Cause Analysis"].endswith("return sum(prices)\n```")
    assert report.solutions["proper"] == "Subtract the discount, and test it in `tests/test_new.py`."
    assert report.fields["severity"] == "High"


MISSING = {
    "absent": (REPORT.replace("## Agents Used", "## Thanks"), ["Agents Used"]),
    "empty": (REPORT.partition("- project-debugger")[0], ["Agents Used"]),
    "one solution": (REPORT.replace("### Quick", ""), ["Solutions (quick)"]),
    "a label inside another section": (
        REPORT.replace("## Impact Assessment", "**Impact:** none"),
        ["Impact Assessment"],
    ),
}


@pytest.mark.parametrize(("text", "expected"), MISSING.values(), ids=MISSING)
def test_missing_sections_lists_absent_required_sections(text, expected):
    assert parse_report(text).missing_sections == expected


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("# Debugging Report", ""),
        ("# Debug report - 2026-01-05 14:30", ""),
        ("# Root Cause Analysis: login loops", "login loops"),
        ("# Report export is empty", "Report export is empty"),
        ("", ""),
    ],
)
def test_parse_report_strips_title_boilerplate(opening, title):
    report = parse_report(opening + "\n" + REPORT.partition("\n")[2])
    assert (report.title, report.sections) == (title, parse_report(REPORT).sections)
