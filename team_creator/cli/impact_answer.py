"""Answer an impact request. With a committed policy, this imports neither Click nor the analysis."""

import os

from team_creator.errors import InputError
from team_creator.hook.impact_cli import ImpactError, ImpactRequest, load_impact_policy, run_impact
from team_creator.hook.paths import find_checkout_root
lazy from team_creator.impact.policy import build_impact_policy
lazy from team_creator.pipeline import analyze

# As in `model.output`, which would import msgspec.
_POLICY_FILE, _LOCK_FILE = ".claude/hooks/team-creator-impact.json", ".team-creator.lock"


def _find_project_root(start: str) -> str:
    """Return the nearest directory at or above `start` that has a team, or else the root of the git checkout."""
    checkout, directory = find_checkout_root(start), start
    if not checkout:
        raise InputError(f"impact needs a git repository, and {start} is not in one")
    while directory != checkout and not os.path.lexists(os.path.join(directory, _LOCK_FILE)):
        directory = os.path.dirname(directory)
    return directory


def print_impact(request: ImpactRequest) -> int:
    root = _find_project_root(os.path.realpath("."))
    policy_path = os.path.join(root, _POLICY_FILE)
    try:
        if os.path.lexists(policy_path):
            return run_impact(root, load_impact_policy(policy_path), request)
        analysis = analyze(root)
        return run_impact(root, build_impact_policy(analysis.profile, analysis.team), request)
    except ImpactError as error:
        raise InputError(str(error)) from error
