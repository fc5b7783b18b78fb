"""Serve git repositories on loopback, because the client rejects `file://` marketplace URLs."""

import contextlib
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class GitHttpHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        path, _, query = self.path.partition("?")
        request = {
            "GIT_PROJECT_ROOT": str(self.server.directory),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        result = subprocess.run(["git", "http-backend"], env=os.environ | request, input=body, capture_output=True)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + result.stdout)

    do_POST = do_GET


@contextlib.contextmanager
def serve_repository(repository):
    """Serve `repository` over HTTP and yield its URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHttpHandler) as server:
        server.directory = repository.parent
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{repository.name}/.git"
        finally:
            server.shutdown()
