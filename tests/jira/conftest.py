import pytest

from tests.debug_reports.support import REPORT, REPORTS, write_shop_repository
from tests.support import run_cli, write_files


@pytest.fixture
def jira(tmp_path):
    """A function that runs `team-creator jira` in a repository with one report; `report` overrides its text."""

    def run_jira(*arguments, report=None, stdin=""):
        if report is not None:
            write_files(tmp_path, {f"{REPORTS}/coupon.md": report})
        return run_cli("jira", *arguments, cwd=tmp_path, stdin=stdin)

    write_files(write_shop_repository(tmp_path), {f"{REPORTS}/coupon.md": REPORT})
    return run_jira
