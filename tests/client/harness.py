"""Drive the real Claude Code client, from the `claude-agent-sdk` wheel, against a scripted API on loopback.

    client = Client(tmp_path / "client", project)
    run = client.run({"main": [spawn("dev")], "dev": [call("Bash", command="ls")]}, "--allowedTools", "Bash")
    run.tools("dev"), run.results("dev"), run.init

The client inherits no environment variable, and has a temporary HOME and a fake API key.
"""

import contextlib
import json
import os
import pty
import select
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from tests.client.mock_api import (
    MockApi,
    extract_text,
    get_script_name,
    make_agent_call,
    make_script_tag,
    make_tool_call,
)

__all__ = ["Client", "make_agent_call", "make_script_tag", "make_tool_call"]

BINARY = Path(find_spec("claude_agent_sdk").origin).parent / "_bundled" / "claude"
TIMEOUT_SECONDS = 180  # one test installs the CLI inside the client
_KEY = "made-up-key-for-a-mock-on-loopback"


@dataclass
class ToolResult:
    tool: str
    input: dict
    failed: bool
    text: str


@dataclass
class Run:
    """The API requests and the output of one client run."""

    requests: list[dict]
    out: str
    err: str = ""

    @property
    def events(self):
        return [json.loads(line) for line in self.out.split("\n") if line.startswith("{")]

    @property
    def init(self):
        """The client's `init` event, which lists the loaded agents, skills, plugins and MCP servers."""
        return next(event for event in self.events if event.get("subtype") == "init")

    def get_requests(self, script):
        requests = [request for request in self.requests if get_script_name(request) == script]
        assert requests, f"the conversation {script} never started:\n{self.out[-2000:]}\n{self.err}"
        return requests

    def get_tools(self, script):
        """Return the sorted names of the tools offered to the model in the conversation `script`."""
        return sorted(tool["name"] for tool in self.get_requests(script)[0]["tools"])

    def get_prompt(self, script):
        """Return the text of the first request of `script`: the system prompt, preloaded skills and the task."""
        first = self.get_requests(script)[0]
        return "\n".join(
            [extract_text(first["system"]), *(extract_text(message["content"]) for message in first["messages"])]
        )

    def get_results(self, script):
        """Return the result of each tool call of `script`, in call order."""
        messages = self.get_requests(script)[-1]["messages"]
        blocks = [block for message in messages if isinstance(message["content"], list) for block in message["content"]]
        results = {block["tool_use_id"]: block for block in blocks if block["type"] == "tool_result"}
        return [
            ToolResult(use["name"], use["input"], bool(result.get("is_error")), extract_text(result.get("content")))
            for use in blocks
            if use["type"] == "tool_use" and (result := results.get(use["id"]))
        ]


class Client:
    """A client that stores its state under `state_directory` and runs in `project`."""

    def __init__(self, state_directory, project, *, trusted=True):
        self.home, self.project = state_directory / "home", project.resolve()
        for directory in (self.home, state_directory / "tmp"):
            directory.mkdir(parents=True)
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(state_directory / "tmp"),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), "/usr/bin", "/bin"]),
            "SHELL": "/bin/bash",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "ENABLE_TOOL_SEARCH": "false",  # so that each request lists every tool
        }
        # The state that results from completing onboarding and the trust dialog.
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [_KEY[-20:]]},
            "projects": {str(self.project): {"hasTrustDialogAccepted": trusted}},
        }
        (self.home / ".claude.json").write_text(json.dumps(state))

    def run_command(self, *arguments, cwd=None, env=None, stdin=""):
        """Run a Claude Code subcommand that needs no API, such as `plugin validate`, with `arguments`."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with self._start_process(arguments, cwd, env, text=True, **pipes) as process:
            out, err = process.communicate(stdin, timeout=TIMEOUT_SECONDS)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def run(self, scripts, *flags, prompt=None, mode="default", cwd=None, env=None) -> Run:
        """Run Claude Code in print mode against the mock API's `scripts`. Permission prompts are denied."""
        arguments = ("-p", "--output-format", "stream-json", "--verbose", "--permission-mode", mode, *flags)
        with MockApi(scripts) as api:
            process = self.run_command(
                *arguments,
                cwd=cwd,
                env=_build_api_environment(api) | (env or {}),
                stdin=prompt or make_script_tag("main"),
            )
        return Run(api.requests, process.stdout, process.stderr)

    def interact(self, scripts, *flags, until, mode="default", env=None, on_screen=None) -> Run:
        """Run Claude Code interactively until the script named `until` ends.

        `on_screen(output)` returns keys to press.
        """
        master_fd, slave_fd = pty.openpty()
        terminal = dict.fromkeys(("stdin", "stdout", "stderr"), slave_fd)
        arguments, screen = (make_script_tag("main"), "--permission-mode", mode, *flags), b""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        with (
            open(master_fd, "r+b", buffering=0) as master,
            open(slave_fd, "rb"),
            MockApi(scripts) as api,
            self._start_process(
                arguments, None, _build_api_environment(api) | {"TERM": "xterm"} | (env or {}), **terminal
            ) as process,
        ):
            while until not in api.finished:
                assert process.poll() is None and time.monotonic() < deadline, screen[-3000:].decode(errors="replace")
                if select.select([master_fd], [], [], 0.05)[0]:
                    screen += master.read(2**16)
                elif on_screen:
                    master.write(on_screen(screen.decode(errors="replace")).encode())
        return Run(api.requests, screen.decode(errors="replace"))

    @contextlib.contextmanager
    def _start_process(self, arguments, cwd, env, **streams):
        argv, env = [BINARY, *map(str, arguments)], self.env | (env or {})
        with subprocess.Popen(argv, cwd=cwd or self.project, env=env, start_new_session=True, **streams) as process:
            try:
                yield process
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def _build_api_environment(api):
    return {"ANTHROPIC_API_KEY": _KEY, "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{api.server_port}"}
