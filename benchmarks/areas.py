"""Plan each repository's team at an earlier commit, and test it against the commits that followed.

It reports cohesion, and can write a routing test: descriptions and commit subjects for a reader, and their answers.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.common import list_repositories, print_table
from team_creator.history.log import Commit, parse_log, read_log
from team_creator.model.plan_state import OwnershipRule
from team_creator.pipeline import Analysis, Options, analyze
from team_creator.plan.areas.units import list_handwritten_code
from team_creator.plan.ownership_index import build_ownership_index
from team_creator.profile.conventions.find import exclude_routine_commits
from team_creator.scan.git import run_git

HELD_OUT_COMMITS, QUESTIONS_PER_REPOSITORY = 300, 10


def analyze_earlier_commit(root: Path, scratch: Path) -> tuple[Analysis, list[Commit]]:
    """Analyze an earlier commit of `root` in a clone under `scratch`. Return the analysis and the later commits."""
    mainline = run_git(root, "rev-list", "--first-parent", "HEAD").split()
    base, clone = mainline[min(HELD_OUT_COMMITS, len(mainline) // 3)], scratch / root.name.rpartition("+")[2]
    subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", root, clone], check=True)
    # A mirror may lack its largest blobs, so the checkout of the files may fail in part.
    for arguments in (["update-ref", "--no-deref", "HEAD", base], ["read-tree", base], ["checkout-index", "--all"]):
        subprocess.run(["git", *arguments], cwd=clone, capture_output=True)
    commits = exclude_routine_commits(parse_log(read_log(root, f"{base}..HEAD")))
    return analyze(clone, Options(replan=True)), commits


def replay_repository(root: Path, seed: int) -> tuple[list[bool], dict[str, Any]]:
    """Plan a team at an earlier commit of `root`, and evaluate the team on the later commits.

    Return whether each multi-file commit touched only one agent's files, and a sample of commit subjects with the agent
    that each should be routed to.
    """
    with tempfile.TemporaryDirectory() as scratch:
        analysis, commits = analyze_earlier_commit(root, Path(scratch))
        team, code = analysis.team, list_handwritten_code(analysis.profile).paths
        rules = (OwnershipRule(rule.pattern, rule.agent) for rule in team.ownership)
        get_owner = build_ownership_index(analysis.profile.repo, rules).get_owner
    source_owners = ([get_owner(path) for path in commit.paths if path in code] for commit in commits)
    results = [len(set(owners) - {""}) == 1 for owners in source_owners if sum(map(bool, owners)) > 1]
    owner_sets = ((commit.subject, set(map(get_owner, commit.paths)) - {""}) for commit in commits)
    questions = [(subject, min(owners)) for subject, owners in owner_sets if len(owners) == 1]
    sample = random.Random(seed).sample(questions, min(len(questions), QUESTIONS_PER_REPOSITORY))
    return results, {
        "agents": {agent.name: agent.description for agent in team.agents if agent.owns},
        "subjects": [subject for subject, _ in sample],
        "answers": [owner for _, owner in sample],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="a directory of full clones")
    parser.add_argument("--routing", type=Path, help="write questions.json and answers.json into this directory")
    parser.add_argument("--seed", type=int, default=0, help="selects the commits of the routing test")
    options = parser.parse_args()
    replays = {root.name: replay_repository(root, options.seed) for root in list_repositories(options.directory)}
    cohesion = {name: mean(results) for name, (results, _) in replays.items() if results}
    rows = [(name, len(replays[name][1]["agents"]), f"{share:.0%}") for name, share in cohesion.items()]
    print_table(["Repository", "Builders", "Cohesion"], [*rows, ("Mean", "", f"{mean(cohesion.values()):.0%}")])
    if options.routing:
        tests = {name: test for name, (_, test) in replays.items() if len(test["agents"]) > 1}
        answers = {name: test.pop("answers") for name, test in tests.items()}
        options.routing.mkdir(parents=True, exist_ok=True)
        for name, content in (("questions", tests), ("answers", answers)):
            (options.routing / f"{name}.json").write_text(json.dumps(content, indent=1))


if __name__ == "__main__":
    main()
