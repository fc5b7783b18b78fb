from tests.support import run_cli


def run_check(root, *flags):
    """Check `root`, assert the exit code, and return each finding as `severity code file:line`."""
    result = run_cli("check", root, "--json", *flags)
    assert result.code == (1 if result.json["failures"] else 0), result.err
    findings = result.json["failures"] + result.json["notices"]
    assert all(finding["message"] and finding["fix"] for finding in findings)
    return [f"{finding['severity']} {finding['code']} {finding['file']}:{finding['line']}" for finding in findings]


def format_agent(keys="tools: Read", body="", name="dev"):
    """Return the text of an agent file in which `keys` start on line 4."""
    return f"---\nname: {name}\ndescription: Helps.\n{keys}\n---\n{body}\n"
