"""Windows paths, case-insensitive file systems and the PowerShell tool, simulated with `ntpath` and stubs."""

import json
import ntpath
import os
from types import SimpleNamespace

import pytest

from team_creator.hook import decide, operations, paths, writers
from team_creator.model.output import POLICY_FILE
from tests.hook.shop import API, REVIEWER


def get_decision(shop, agent, tool_name, root=None, **tool_input):
    root = root or str(shop)
    call = {"agent_type": agent, "cwd": root, "tool_name": tool_name, "tool_input": tool_input}
    verdict, _ = decide.decide_call(json.loads((shop / POLICY_FILE).read_text()), root, call)
    return verdict.decision if verdict else "none"


@pytest.fixture
def windows(monkeypatch):
    def resolve_path(path):  # Windows returns the drive letter in upper case
        return ntpath.normpath(path[:1].upper() + path[1:])

    windows_path = SimpleNamespace(**vars(ntpath) | {"realpath": resolve_path})
    windows_os = SimpleNamespace(**vars(os) | {"path": windows_path, "environ": {"TEMP": r"C:\Temp"}})
    for module in (decide, operations, paths, writers):
        monkeypatch.setattr(module, "os", windows_os)


@pytest.mark.parametrize(
    ("agent", "line", "expected"),
    [
        (API, "echo x > /c/repo/api/app.py", "none"),
        (API, "echo x > /c/repo/web/app.ts", "ask"),
        (API, "echo x > /d/repo/web/app.ts", "none"),
        (API, "touch /cygdrive/c/repo/web/app.ts", "ask"),
        (API, "touch c:/repo/web/app.ts", "ask"),
        (API, r"touch 'C:\repo\web\client\sdk.ts'", "deny"),
        (API, "cd /c/repo/web && touch client/sdk.ts", "deny"),
        (API, "git -C /c/repo/web rm app.ts", "ask"),
        (API, "cp notes.txt /c/repo/.team-creator.lock", "deny"),
        (REVIEWER, "git diff > /tmp/change.diff 2>/dev/null", "none"),
        (REVIEWER, "git diff > /c/repo/change.diff", "deny"),
    ],
)
def test_git_bash_path_gets_decision_of_windows_path(shop, windows, agent, line, expected):
    assert get_decision(shop, agent, "Bash", r"C:\repo", command=line) == expected


def test_one_letter_directory_is_not_parsed_as_drive_on_posix():
    assert paths.join_path("/repo", "/c/web") == "/c/web"


@pytest.mark.parametrize("ignores_case", [True, False])
@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("WEB/Client/sdk.ts", "deny"),
        (".Team-Creator.LOCK", "deny"),
        ("api/new_PB2.py", "ask"),
        ("Team-Creator.toml", "ask"),
    ],
)
def test_path_matching_uses_file_system_case_sensitivity(shop, monkeypatch, ignores_case, path, expected):
    if ignores_case:
        existing = {str(entry).lower() for entry in (*shop.parents, shop, *shop.rglob("*"))}
        monkeypatch.setattr("os.path.lexists", lambda path: path.lower() in existing)
        path = f"{str(shop).upper()}/{path}"
    assert get_decision(shop, API, "Write", file_path=path) == (expected if ignores_case else "none")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r"Get-Content web\app.ts | Select-String 'git push' 2>$null", "none"),
        (r"Set-Content api\app.py web\app.ts # Remove-Item web\app.ts", "none"),
        (r"Set-Content -Value 'a; b' -Path .\web\app.ts", "ask"),
        (r"'x' | Out-File -Encoding utf8 -Append web\client\sdk.ts", "deny"),
        (r"echo x >> web\client\sdk.ts", "deny"),
        (r"Remove-Item -Recurse -Force api\old, web\client", "deny"),
        (r"if (Test-Path web) { del -LiteralPath:web\app.ts }", "ask"),
        (r"Copy-Item -Destination api\copy.ts web\app.ts", "none"),
        (r"Copy-Item notes.txt -Dest web", "ask"),
        (r"Rename-Item web\app.ts main.ts", "ask"),
        ("Set-Location web; New-Item -ItemType File `\n client\\new.ts", "deny"),
        ("@'\ngit push\n'@ | Set-Content api\\app.py", "none"),
        (r"Remove-Item -Recurse $env:TEMP\scratch", "none"),
        ("$output = git.exe push origin main", "ask"),
        ("& git reset --hard", "ask"),
    ],
)
def test_builder_powershell_line_gets_expected_decision(shop, line, expected):
    assert get_decision(shop, API, "PowerShell", command=line) == expected


def test_checker_is_denied_powershell(shop):
    assert get_decision(shop, REVIEWER, "PowerShell", command="Get-ChildItem") == "deny"
