import pytest

from team_creator.profile.commands.find import find_commands
from team_creator.profile.packages.find import find_packages
from tests.support import scan_files


@pytest.fixture
def detect_commands(tmp_path):
    def find_project_commands(files, configured=()):
        repo = scan_files(tmp_path, files)
        return find_commands(repo, find_packages(repo), configured)[0]

    return find_project_commands


@pytest.fixture
def detect_lines(detect_commands):
    """A function that returns detected commands as `kind: run`, adding `!` for writes and `@cwd` outside the root."""

    def format_command_lines(files, *kinds):
        return [
            f"{command.kind}{'!' * command.writes}: {command.run}" + f" @{command.cwd}" * (command.cwd != ".")
            for command in detect_commands(files)
            if not kinds or command.kind in kinds
        ]

    return format_command_lines
