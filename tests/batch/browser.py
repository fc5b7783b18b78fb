"""Drive Chromium through its debugging pipe, which needs no port and no driver."""

import base64
import contextlib
import json
import os
import shutil
import signal
import subprocess

_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--remote-debugging-pipe",
]
_OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND"
_KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowUp": 38, "ArrowDown": 40, "/": 191}
_MAX_KEY_PRESSES = 20


def _find_element(selector, text):
    return f"[...document.querySelectorAll({selector!r})].find(element => element.textContent.includes({text!r}))"


class Page:
    def __init__(self, process):
        self._process, self._session, self._buffer, self._request_id = process, {}, b"", 0
        self.events = []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")

    def send(self, method, **params):
        self._request_id += 1
        message = {"id": self._request_id, "method": method, "params": params} | self._session
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        return self._read_until(lambda response: response.get("id") == self._request_id)["result"]

    def _read_until(self, predicate):
        while True:
            while b"\0" not in self._buffer:
                chunk = self._process.stdout.read(2**20)
                assert chunk, "Chromium closed the pipe"
                self._buffer += chunk
            text, _, self._buffer = self._buffer.partition(b"\0")
            if predicate(message := json.loads(text)):
                return message
            self.events.append(message)

    def open(self, file, scheme="light", width=1400, height=1100):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.send("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events.clear()
        self.send("Page.navigate", url=file.as_uri())
        self._read_until(lambda message: message.get("method") == "Page.loadEventFired")

    def evaluate(self, expression):
        response = self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in response, response
        return response["result"].get("value")

    def get_texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({selector!r})].map(element => element.textContent)")

    def get_focused_text(self):
        return self.evaluate("document.activeElement.id || document.activeElement.textContent")

    def click(self, selector, text=""):
        """Click the element matching `selector` and `text` with mouse events, which miss hidden or covered elements."""
        element = _find_element(selector, text)
        self.evaluate(f"{element}.scrollIntoView({{block: 'center'}})")
        box = self.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        position = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for event in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=event, button="left", clickCount=1, **position)

    def press_keys(self, *keys):
        for key in keys:
            fields = {"key": key, "windowsVirtualKeyCode": _KEY_CODES[key]}
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            self.send("Input.dispatchKeyEvent", type="keyDown", text=text, **fields)
            self.send("Input.dispatchKeyEvent", type="keyUp", **fields)

    def activate_by_keyboard(self, selector, text=""):
        """Focus the element matching `selector` and `text` using only Tab and arrow keys, then press Enter."""
        element = _find_element(selector, text)
        self._focus_search()
        self._press_until("Tab", f"({element}.closest('[data-group]') ?? {element}).contains(document.activeElement)")
        if not self.evaluate(is_focused := f"{element} === document.activeElement"):
            self.press_keys("Home")
            self._press_until("ArrowDown", is_focused)
        self.press_keys("Enter")

    def _press_until(self, key, condition):
        for _ in range(_MAX_KEY_PRESSES):
            if self.evaluate(condition):
                return
            self.press_keys(key)
        raise AssertionError(f"still false after {_MAX_KEY_PRESSES} presses of {key}: {condition}")

    def _focus_search(self):
        if self.get_focused_text() != "search":
            self.press_keys("/")

    def search(self, text):
        self._focus_search()
        self.evaluate("document.activeElement.select()")
        self.send("Input.insertText", text=text)

    def save_screenshot(self, file):
        file.write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))


@contextlib.contextmanager
def launch_chromium(profile):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "these tests need Chromium on PATH"
    flags = [*_FLAGS, _OFFLINE, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    # Chromium reads from file descriptor 3 and writes to 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags]
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as process:
        try:
            yield Page(process)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
