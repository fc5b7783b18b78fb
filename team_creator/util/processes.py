"""Terminate a process together with its descendants."""

import os
import signal
import subprocess
import sys
from contextlib import suppress


def kill_process_tree(leader_pid: int) -> None:
    """Kill the process `leader_pid` and its descendants. The process must be a session leader."""
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(leader_pid)], capture_output=True, check=False)
        else:
            os.killpg(leader_pid, signal.SIGKILL)
