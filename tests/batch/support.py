"""Create small repositories and run `batch` on them."""

import contextlib
import json
import threading
import time
from base64 import b64encode
from http.server import ThreadingHTTPServer

from tests.plugin.git_server import GitHttpHandler
from tests.support import commit_files, run_cli

FILES = {
    "requirements.txt": "flask==3.0.2\npytest\n",
    "app/views.py": "import flask\n",
    "tests/test_views.py": "def test_home():\n    pass\n",
}
_TIMEOUT_SECONDS = 60


def make_repository(root, extra_files=None):
    return commit_files(root, FILES | (extra_files or {}))


def run_batch(*arguments, code=0):
    """Run `batch --json`, assert the exit `code`, and return the rows keyed by name."""
    result = run_cli("batch", "--json", *arguments)
    assert result.code == code, result.out + result.err
    return {row["name"]: row for row in map(json.loads, result.out.splitlines())}


def get_statuses(rows):
    return {name: row["status"] for name, row in rows.items()}


def read_tree(root):
    paths = (path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def run_analyze(root, out, *flags):
    result = run_cli("analyze", root, "--out", out, *flags)
    assert result.code == 0, result.err
    return read_tree(out)


def wait_until(condition):
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


class _AuthenticatingHandler(GitHttpHandler):
    def do_GET(self):
        login = self.server.login
        if login and self.headers.get("Authorization") != f"Basic {b64encode(login.encode()).decode()}":
            self.wfile.write(b'HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm="git"\r\n\r\n')
        elif "/slow/" in self.path and not self.server.unblocked.is_set():
            self.server.request_received.set()
            self.server.unblocked.wait(_TIMEOUT_SECONDS)
        else:
            super().do_GET()

    do_POST = do_GET


@contextlib.contextmanager
def serve_git(directory, login=""):
    """Serve the repositories in `directory` on loopback. Requests for `slow` block until `unblocked` is set."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _AuthenticatingHandler) as server:
        server.directory, server.login, server.address = directory, login, f"127.0.0.1:{server.server_port}"
        server.request_received, server.unblocked = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.unblocked.set()
            server.shutdown()
