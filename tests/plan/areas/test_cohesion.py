from team_creator.plan.areas.cohesion import compute_cohesion, list_commit_owners
from team_creator.plan.areas.units import list_handwritten_code
from tests.plan.support import make_commits, make_profile


def test_list_commit_owners_requires_two_owned_files():
    owners = {"a.py": "api", "b.py": "api", "c.py": "web", "d.py": ""}
    commits = [*make_commits(1, "a.py", "d.py"), *make_commits(1, "a.py", "b.py"), *make_commits(1, "a.py", "c.py")]
    profile = make_profile(owners, commits=commits)
    commit_owners = list_commit_owners(profile, list_handwritten_code(profile), owners.get)
    assert (commit_owners, compute_cohesion(commit_owners)) == ([{"api"}, {"api", "web"}], 0.5)
