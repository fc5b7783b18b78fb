"""A scripted Messages API on loopback. A conversation follows the script that its first `[[script:NAME]]` tag names."""

import json
import re
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_TAG = re.compile(r"\[\[script:([\w:.-]+)\]\]")
_USAGE = {"input_tokens": 1, "output_tokens": 1}


def make_script_tag(script):
    return f"[[script:{script}]]"


def make_tool_call(tool, **arguments):
    """Return a content block that calls `tool` with `arguments`, for use as a step of a mock API script."""
    return {"type": "tool_use", "name": tool, "input": arguments}


def make_agent_call(agent, script=None, **extra):
    """Return a call that starts `agent` in the foreground with `script`, which defaults to the agent's name."""
    arguments = {"description": "Scripted", "prompt": make_script_tag(script or agent), "run_in_background": False}
    return make_tool_call("Agent", subagent_type=agent, **arguments | extra)


def extract_text(content):
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content or [])


def get_script_name(request):
    """Return the script name tagged in `request`, or None for the client's internal requests, which have no tools."""
    texts = (extract_text(message["content"]) for message in request["messages"] if message["role"] == "user")
    match = _TAG.search("\n".join(texts))
    return match[1] if match and "tools" in request else None


class MockApi(ThreadingHTTPServer):
    """Replies to turn N of a script with its step N, and with "done" after the last step."""

    def __init__(self, scripts):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.scripts, self.requests, self.finished = scripts, [], set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Ignore the connection errors that occur when the client exits."""

    def build_reply(self, request):
        self.requests.append(request)
        script = get_script_name(request)
        steps = self.scripts.get(script, []) if request.get("tools") else []
        turn = sum(message["role"] == "assistant" for message in request["messages"])
        if turn >= len(steps):
            self.finished.add(script)
            return [{"type": "text", "text": "done"}]
        calls = steps[turn] if isinstance(steps[turn], list) else [steps[turn]]
        return [tool_call | {"id": f"toolu_{uuid.uuid4().hex}"} for tool_call in calls]


def _generate_events(message):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": _USAGE}
    yield {"type": "message_stop"}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.partition("?")[0] != "/v1/messages":
            return self._send("application/json", json.dumps(_USAGE))
        content = self.server.build_reply(request)
        message = {
            "id": f"msg_{uuid.uuid4().hex}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": content,
            "stop_reason": "tool_use" if content[0]["type"] == "tool_use" else "end_turn",
            "usage": _USAGE,
        }
        if not request.get("stream"):
            return self._send("application/json", json.dumps(message))
        stream = "".join(
            f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _generate_events(message)
        )
        return self._send("text/event-stream", stream)

    def _send(self, content_type, body):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())
