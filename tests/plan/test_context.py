import pytest

from team_creator.model.base import Location
from team_creator.model.commands import Generated
from tests.plan.support import make_context, make_files, make_profile


@pytest.mark.parametrize(("file_count", "expected"), [(9, ("app",)), (10, ("app", "mail"))])
def test_main_paths_omit_small_directory(file_count, expected):
    profile = make_profile(make_files("app/m{}.py", 200 - file_count) | make_files("mail/m{}.py", file_count))
    assert make_context(profile, core="/app/** /mail/**").work["core"].main_paths == expected


@pytest.mark.parametrize(("file_count", "expected"), [(9, False), (10, True)])
def test_owns_share_of_requires_ten_percent_of_matching_files(file_count, expected):
    profile = make_profile(make_files("app/m{}.py", file_count) | make_files("lib/m{}.py", 100 - file_count))
    assert make_context(profile, core="/app/**").owns_min_file_share("core", "*.py") == expected


@pytest.mark.parametrize(
    ("directory_count", "expected"), [(3, ["/loc/0/a.po", "/loc/1/a.po", "/loc/2/a.po"]), (4, ["/loc/**/*.po"])]
)
def test_generated_patterns_merge_above_three_translation_directories(directory_count, expected):
    paths = make_files("loc/{}/a.po", directory_count)
    generated = [Generated(f"/{path}", Location(path), translated=True, source="/loc/a.pot") for path in paths]
    assert [entry.pattern for entry in make_context(make_profile(paths, generated=generated)).generated] == expected
