import re
from datetime import datetime

import pytest

from team_creator.debug_reports.parse import parse_report
from team_creator.debug_reports.store import load_report, save_report
from tests.debug_reports.support import REPORT, REPORTS, write_shop_repository
from tests.support import commit_files, run_cli, run_git, write_files


def test_save_redacts_secrets_and_is_git_ignored(tmp_path):
    commit_files(write_shop_repository(tmp_path))
    result = run_cli("report", "save", cwd=tmp_path, stdin=REPORT + "\n```diff\n+DB_PASSWORD=fake\n```\n")
    assert (result.code, result.err) == (0, "")
    assert re.fullmatch(rf"{REPORTS}/report-\d{{4}}-\d\d-\d\d-\d{{4}}\.md\n", result.out)
    assert (tmp_path / result.out.strip()).read_text() == REPORT + "\n```diff\n+DB_PASSWORD=[REDACTED]\n```\n"
    assert run_git(tmp_path, "status", "--porcelain") == ""


def test_save_keeps_existing_gitignore(tmp_path):
    commit_files(write_shop_repository(tmp_path), {".claude/reports/.gitignore": ""})
    run_cli("report", "save", cwd=tmp_path, stdin=REPORT)
    assert run_git(tmp_path, "status", "--porcelain") == f"?? {REPORTS}/\n"


def test_save_never_overwrites_and_load_defaults_to_newest(tmp_path):
    names = [save_report(tmp_path, parse_report(f"Number {n}"), datetime(2026, 1, 5, 9, 7)) for n in range(11)]
    assert names[:2] == [f"{REPORTS}/report-2026-01-05-0907.md", f"{REPORTS}/report-2026-01-05-0907-2.md"]
    save_report(tmp_path, parse_report("Dated earlier"), datetime(2026, 1, 4))
    assert load_report(tmp_path, None).report.text == "Number 10\n"
    assert load_report(tmp_path, "report-2026-01-05-0907").report.text == "Number 0\n"


CITATIONS = {
    "`shop/gone.py:1`": ["shop/gone.py does not exist"],
    "see shop/gone.py.": ["shop/gone.py does not exist"],
    "(gone.py:4)": ["gone.py does not exist"],
    "`shop/cart.py:3`": ["shop/cart.py:3 is past the end of the file, at line 2"],
    "`cart.py` line 9": ["cart.py:9 is past the end of the file, at line 2"],
    "[total](shop/cart.py#L1-L7)": ["shop/cart.py:7 is past the end of the file, at line 2"],
    "`./shop/cart.py:1-2`, `shop\\cart.py:2:80`, cart.py:1 and `shop/[id]/page.py:1`": [],
    "Node.js 20 on db.example.com:5432 at 10:30, read/write, https://example.com/a.py:9, `/app/lib/x.py:9`": [],
    '```\nFile "lib/other.py:9"\n```': [],
}


@pytest.mark.parametrize(("text", "expected"), CITATIONS.items())
def test_save_reports_broken_citations_and_still_writes(text, expected, tmp_path):
    result = run_cli(
        "report", "save", "--json", cwd=write_shop_repository(tmp_path), stdin=f"{REPORT}\n## Notes\n\n{text}\n"
    )
    assert (result.json["findings"], result.code) == (expected, 1 if expected else 0)
    assert (tmp_path / result.json["path"]).exists()


def test_save_reports_missing_section(tmp_path):
    result = run_cli("report", "save", cwd=write_shop_repository(tmp_path), stdin=REPORT.replace("## Agents Used", ""))
    assert (result.code, result.err) == (1, "warning: missing section: Agents Used\n")


def test_take_flag_reads_and_deletes_input_file_in_subdirectory(tmp_path):
    commit_files(
        write_shop_repository(tmp_path),
        {".team-creator.lock": "", "shop/.team-creator-input": REPORT.replace("\n", "\r\n").encode("utf-16")},
    )
    result = run_cli("report", "save", "--take", cwd=tmp_path / "shop")
    assert (tmp_path / result.out.strip()).read_text() == REPORT
    assert not (tmp_path / "shop/.team-creator-input").exists()


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "empty"), ("a\0b", "not text"), ("a" * 2**21, "larger than 1 MB")], ids=range(3)
)
def test_save_rejects_invalid_input(text, cause, tmp_path):
    result = run_cli("report", "save", cwd=tmp_path, stdin=text)
    assert (result.code, result.err) == (2, f"error: standard input is {cause}\n")


def test_save_rejects_symlinked_directory_and_keeps_input(tmp_path):
    root = write_files(write_shop_repository(tmp_path / "shop"), {".team-creator-input": REPORT})
    (tmp_path / "other").mkdir()
    (root / ".claude").symlink_to(tmp_path / "other")
    assert run_cli("report", "save", "--take", cwd=root).code == 2
    assert list((tmp_path / "other").iterdir()) == []
    assert (root / ".team-creator-input").exists()
