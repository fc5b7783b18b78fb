from team_creator.model.plan_state import OwnershipRule
from team_creator.plan.ownership_index import build_ownership_index
from tests.support import scan_files


def test_duplicate_ownership_rule_takes_precedence_of_last_occurrence(tmp_path):
    outer, inner = OwnershipRule("/a/**", "outer"), OwnershipRule("/a/b/**", "inner")
    index = build_ownership_index(scan_files(tmp_path, {"a/b/c.py": ""}), [outer, inner, outer])
    assert index.get_owner("a/b/c.py") == "outer"
