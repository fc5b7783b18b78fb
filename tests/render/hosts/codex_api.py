"""A scripted Responses API on loopback, in which Codex's main conversation spawns one agent."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_AGENT_TIMEOUT_SECONDS = 90


def make_shell_call(command, **arguments):
    return {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": command, **arguments})}


def make_patch_call(patch):
    return {"type": "custom_tool_call", "name": "apply_patch", "input": patch}


class CodexApi(ThreadingHTTPServer):
    """Makes `main_calls`, then spawns `agent`, which makes `calls`. `results` receives the output of each of those."""

    def __init__(self, agent, calls, main_calls=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.agent, self.calls, self.main_calls, self.results = agent, calls, main_calls, []
        self.main_thread_id, self.agent_finished = None, threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def build_item(self, thread_id, request):
        self.main_thread_id = self.main_thread_id or thread_id
        results = [str(item["output"]) for item in request["input"] if item.get("type", "").endswith("_call_output")]
        is_main = thread_id == self.main_thread_id
        arguments = json.dumps({"agent_type": self.agent, "message": "Start."})
        spawn = {"type": "function_call", "namespace": "multi_agent_v1", "name": "spawn_agent", "arguments": arguments}
        calls = [*self.main_calls, spawn] if is_main else self.calls
        if len(results) < len(calls):
            return calls[len(results)] | {"call_id": uuid.uuid4().hex}
        if is_main and "agent_id" in results[-1]:
            self.agent_finished.wait(_AGENT_TIMEOUT_SECONDS)
        else:
            self.results = results
            self.agent_finished.set()
        return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        events = (
            {"type": "response.output_item.done", "item": self.server.build_item(self.headers["thread-id"], request)},
            {"type": "response.completed", "response": {"id": uuid.uuid4().hex}},
        )
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode())
