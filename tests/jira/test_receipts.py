from tests.debug_reports.support import REPORT, REPORTS
from tests.support import write_files


def test_second_claim_is_rejected(jira):
    assert [jira("claim").code for _ in range(2)] == [0, 1]
    assert jira("prepare", "--json").json["receipt"]["state"] == "sent"
    jira("record", "--key", "shop-12")
    assert jira("claim").out == f"Do not create it: {REPORTS}/coupon.md is already filed as SHOP-12.\n"


def test_receipt_matches_copied_and_edited_report(jira, tmp_path):
    jira("claim")
    write_files(tmp_path, {"copy.md": REPORT})
    assert jira("claim", "copy.md").code == 1
    assert jira("claim", report=REPORT.replace("never", "rarely")).code == 1
    assert jira("claim", write_files(tmp_path, {"other.md": "Another fault."}) / "other.md").code == 0


def test_release_allows_another_claim(jira):
    assert [jira(command).code for command in ("claim", "release", "claim")] == [0, 0, 0]


def test_release_of_recorded_issue_requires_force(jira):
    jira("record", "--key", "SHOP-12")
    assert (jira("release").code, jira("record", "--key", "SHOP-13").code, jira("claim").code) == (2, 2, 1)
    assert (jira("release", "--force").code, jira("claim").code) == (0, 0)


def test_corrupt_receipt_blocks_claim(jira, tmp_path):
    jira("claim")
    next(tmp_path.glob(".claude/reports/jira-receipts/*.json")).write_text("{")
    result = jira("claim")
    assert (result.code, "is corrupt" in result.err) == (2, True)


def test_record_rejects_invalid_issue_key(jira):
    assert "not a Jira issue key" in jira("record", "--key", "done").err
