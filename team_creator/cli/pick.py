"""`analyze --interactive`: select the roles."""

import re
import sys

from tomlkit import TOMLDocument

from team_creator.cli.printing import print_warning
from team_creator.errors import InputError
from team_creator.model.output import CONFIG_FILE
from team_creator.pipeline import Analysis
from team_creator.write.config_file import edit_config, set_dropped

_LINE_WIDTH = 79


def pick_roles(analysis: Analysis) -> None:
    """Prompt on standard error for the roles of `analysis` to keep, and save the changes in the configuration."""
    descriptions = {agent.role: agent.description for agent in analysis.team.agents}
    dropped = [role for role, settings in analysis.config.roles.items() if settings.drop]
    initial = dict.fromkeys(descriptions, True) | dict.fromkeys(dropped, False)
    selected = _prompt_for_roles(initial, descriptions)

    def save_selection(document: TOMLDocument) -> None:
        for role in initial:
            if selected[role] != initial[role]:
                set_dropped(document, role, not selected[role])

    if edit_config(analysis.profile.repo.root, save_selection):
        print_warning(f"Saved in {CONFIG_FILE}: commit it with the team.")


def _prompt_for_roles(initial: dict[str, bool], descriptions: dict[str, str]) -> dict[str, bool]:
    """Let the user toggle the role selection `initial` until an empty line is entered. Return {role: is selected}."""
    selected = dict(initial)
    roles = {str(number): role for number, role in enumerate(initial, 1)}
    width = max(map(len, initial), default=0)
    while True:
        for number, role in roles.items():
            print_warning(
                f"{number:>2} [{'x' if selected[role] else ' '}] {role:<{width}}  {descriptions.get(role, '')}"[
                    :_LINE_WIDTH
                ]
            )
        print_warning("Type the numbers or roles to switch, or Enter to go on:")
        answer = sys.stdin.readline()
        if not answer:
            raise InputError("--interactive got no answer, so nothing was written")
        tokens = re.findall(r"[^\s,]+", answer)
        if not tokens and any(selected.values()):
            return selected
        if not tokens:
            print_warning("A team needs at least one role.")
        for token in tokens:
            if (role := roles.get(token, token)) in selected:
                selected[role] = not selected[role]
            else:
                print_warning(f"There is no role {token!r}.")
