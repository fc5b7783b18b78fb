import json

import pytest

from tests.support import run_cli

PYTHON = """Traceback (most recent call last):
  File "/usr/local/lib/python3.12/site-packages/uvicorn/main.py", line 5, in run
  File "/srv/app/main.py", line 12, in handle
    user = load(key)
  File "/srv/app/models/user.py", line 40, in load
  File "/usr/local/lib/python3.12/ctypes/util.py", line 3, in find
KeyError: 'id'
"""
PYTHON_FRAMES = ["backend/app/models/user.py:40", "backend/app/main.py:12"]
TRACES = {
    "python": (PYTHON, PYTHON_FRAMES),
    "python, in a JSON log": (json.dumps({"error": PYTHON}), PYTHON_FRAMES),
    "python, from compose": ("".join(f"\x1b[36mapi-1 |\x1b[0m {x}\n" for x in PYTHON.splitlines()), PYTHON_FRAMES),
    "python, saved as UTF-16": (PYTHON.replace("\n", "\r\n").encode("utf-16"), PYTHON_FRAMES),
    "python, copied from a web page": (PYTHON.replace(" ", "\N{NO-BREAK SPACE}"), PYTHON_FRAMES),
    "python, installed": ('File "/venv/lib/python3.12/site-packages/app/main.py", line 2', ["backend/app/main.py:2"]),
    "python, at the mount": ('File "/code/manage.py", line 2, in <module>', ["backend/manage.py:2"]),
    "pytest": (
        "app/main.py:3: in test\napp/models/user.py:4: KeyError",
        ["backend/app/models/user.py:4", "backend/app/main.py:3"],
    ),
    "unambiguous frame resolves a tie": (
        'File "/srv/app/jobs.py", line 1\nFile "/srv/app/util.py", line 2',
        ["services/worker/app/util.py:2", "services/worker/app/jobs.py:1"],
    ),
    "same file name outside the repository": ('File "/opt/tools/other/main.py", line 1', []),
    "node": (
        """TypeError: x is undefined
    at Page (/usr/src/app/app/(shop)/[id]/page.tsx:7:3)
    at render (/usr/src/app/node_modules/lib/src/index.ts:1:1)
    at async file:///usr/src/app/dist/index.js:9:1
    at App (http://localhost:5173/src/App.tsx?t=1700:5:3)
    at get (webpack-internal:///./src/client/sdk.ts:2:1)
    at process.tick (node:internal/process/task_queues:95:5)""",
        ["web/app/(shop)/[id]/page.tsx:7", "web/src/index.ts:9", "web/src/App.tsx:5", "web/src/client/sdk.ts:2"],
    ),
    "jvm": (
        """java.lang.IllegalStateException: empty
\tat com.shop.cart.Cart.total(Cart.kt:8)
\tat app//com.shop.web.Controller$Inner.lambda$show$0(Controller.java:31) ~[classes/:na]
\tat org.framework.web.Controller.invoke(Controller.java:99)
\tat java.base/java.lang.Thread.run(Thread.java:1583)""",
        ["services/jvm/src/main/kotlin/Cart.kt:8", "services/jvm/src/main/java/com/shop/web/Controller.java:31"],
    ),
    "go": (
        """goroutine 1 [running]:
example.com/shop/internal/store.(*DB).Get(0x0)
\t/build/internal/store/db.go:21 +0x1d
net/http.HandlerFunc.ServeHTTP(...)
\t/usr/local/go/src/net/http/server.go:2166 +0x29
\t/go/pkg/mod/example.com/orm@v1.2.0/internal/store/db.go:5 +0x1""",
        ["services/go/internal/store/db.go:21"],
    ),
    "rust": (
        """thread 'main' panicked at src/main.rs:4:5:
   0: core::panicking::panic
             at /rustc/9b00956e/library/core/src/main.rs:72:14
   1: shop::main
             at ./src/main.rs:9:5""",
        ["services/rust/src/main.rs:4", "services/rust/src/main.rs:9"],
    ),
    "ruby": (
        """/rails/app/models/order.rb:14:in 'Order#total': undefined method (NoMethodError)
\tfrom /usr/local/bundle/gems/shop-1.0/app/models/order.rb:3:in `call'""",
        ["services/rails/app/models/order.rb:14"],
    ),
    ".net": (
        r"""System.NullReferenceException: Object reference not set
   at Shop.Orders.OrderService.Place(Order order) in C:\My Builds\net\Orders\OrderService.cs:line 42
   at Shop.Orders.OrderService.<Run>d__3.MoveNext() in /src/Orders/OrderService.cs:line 7""",
        ["services/net/Orders/OrderService.cs:42", "services/net/Orders/OrderService.cs:7"],
    ),
    "php": (
        """PHP Fatal error:  Uncaught Error: null in /var/www/html/app/Http/Kernel.php:18
#0 /var/www/html/vendor/framework/src/Http/Kernel.php(144): handle()
#1 /var/www/html/public/index.php(51): App\\Http\\Kernel->handle()
  thrown in /var/www/html/app/Http/Kernel.php on line 18""",
        ["services/php/app/Http/Kernel.php:18", "services/php/public/index.php:51"],
    ),
}


@pytest.mark.parametrize(("trace", "expected"), TRACES.values(), ids=TRACES)
def test_frames_are_listed_innermost_first(root, trace, expected):
    files = run_cli("route", "--json", cwd=root / "web", stdin=trace).json["files"]
    assert [f"{file['path']}:{file['line']}" for file in files] == expected


def test_route_lists_owner_of_innermost_frame_first(root):
    assert run_cli("route", "--json", cwd=root, stdin=PYTHON).json["agents"] == ["db", "api"]


def test_ambiguous_frame_lists_every_match(root):
    assert run_cli("route", cwd=root, stdin='File "/srv/app/util.py", line 2').out.splitlines() == [
        "api       backend/app/util.py:2 (ambiguous)",
        "services  services/worker/app/util.py:2 (ambiguous)",
    ]


def test_absolute_path_in_checkout_matches_exactly(root):
    assert (
        run_cli("route", cwd=root, stdin=f'File "{root}/backend/app/util.py", line 2').out
        == "api  backend/app/util.py:2\n"
    )


@pytest.mark.parametrize("text", ["", "it broke", b"\xff\x00\x01", "at " + "a." * 100_000, "x" * 5_000_000], ids=len)
def test_input_without_frames_is_rejected(root, text):
    result = run_cli("route", cwd=root, stdin=text)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
