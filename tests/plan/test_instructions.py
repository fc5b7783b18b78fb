import pytest

from team_creator.model.conventions import Instruction
from team_creator.plan.instructions import _list_sample_files, limit_instructions, select_instructions
from team_creator.scan.file_set import FileSet
from tests.plan.support import make_files, make_profile


@pytest.mark.parametrize(
    ("kind", "expected"), [("tests", 3), ("boundary", 3), ("ban", 3), ("prohibition", 4), ("section", 8)]
)
def test_limit_instructions_truncates_each_kind_to_its_maximum(kind, expected):
    instructions = tuple(Instruction(kind, f"Rule {number}", "a.md", ()) for number in range(10))
    assert limit_instructions(instructions) == instructions[:expected]


@pytest.mark.parametrize(("owned_count", "expected"), [(14, 0), (15, 1)])
def test_select_instructions_requires_share_of_files(owned_count, expected):
    repo = make_profile(make_files("app/m{}.py", 100)).repo
    owned = FileSet(repo.list_files_under("app")[:owned_count])
    assert len(select_instructions(repo, [Instruction("ban", "Rule", "a.md", ("app",))], owned)) == expected


@pytest.mark.parametrize(("file_count", "expected"), [(199, 199), (200, 100)])
def test_list_sample_skips_files_in_large_directory(file_count, expected):
    assert len(_list_sample_files(make_profile(make_files("app/m{}.py", file_count)).repo, "app", ())) == expected
