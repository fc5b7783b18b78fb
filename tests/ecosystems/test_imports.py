import pytest

from team_creator.extract.syntax.reader import read_modules
from team_creator.profile.imports.resolve import resolve_imports
from team_creator.profile.packages.find import find_packages
from tests.support import scan_files

# The first file of each case is the importer.
CASES = {
    "python": (
        {
            "src/shop/api/a.py": "import json\nimport requests\nfrom shop import db, NAME\nfrom ..db import connect\n",
            "src/shop/__init__.py": "",
            "src/shop/db.py": "",
            "src/shop/api/json.py": "",
        },
        ["src/shop/db.py", "src/shop/__init__.py", "src/shop/db.py"],
    ),
    "python script": ({"tools/a.py": "import b\n", "tools/b.py": ""}, ["tools/b.py"]),
    "typescript": (
        {
            "web/src/a.ts": 'import { b } from "./b.js";\nimport "#lib/c";\nimport "@shop/ui";\nimport "react";\n',
            "web/src/b.ts": "",
            "web/lib/c/index.tsx": "",
            "web/tsconfig.json": '{"extends": "../base", /* note */}',
            "base.json": {"compilerOptions": {"paths": {"#lib/*": ["web/lib/*"]}}},
            "package.json": {"workspaces": ["ui"]},
            "ui/package.json": {"name": "@shop/ui"},
            "ui/src/index.ts": "",
        },
        ["web/src/b.ts", "web/lib/c/index.tsx", "ui/src/index.ts"],
    ),
    "configs in a cycle": (
        {
            "a.ts": 'import "@/b";\nimport "../../etc/passwd";\n',
            "src/b.ts": "",
            "tsconfig.json": {"extends": "./tsconfig"},
        },
        ["src/b.ts"],
    ),
    "go": (
        {
            "main.go": 'package main\nimport (\n"fmt"\n"x.io/shop/db"\n"x.io/shopping"\n)\nvar _ = db.Open()\n',
            "db/db.go": "package db\n",
            "go.mod": "module x.io/shop\n",
        },
        ["db"],
    ),
    "rust": (
        {
            "src/a/b.rs": "use crate::db::Pool;\nuse super::C;\nuse serde::D;\n",
            "src/a/mod.rs": "",
            "src/db.rs": "",
            "src/lib.rs": "",
            "Cargo.toml": '[package]\nname = "shop"\n',
        },
        ["src/db.rs", "src/a/mod.rs"],
    ),
    "java": (
        {
            "src/main/java/io/shop/A.java": "package io.shop;\nimport io.shop.db.B;\nimport io.other.C;\n",
            "src/main/java/io/shop/db/B.java": "",
        },
        ["src/main/java/io/shop/db/B.java"],
    ),
    "php": (
        {"app/Http/A.php": "<?php\nnamespace App\\Http;\nuse App\\Models\\B;\n", "app/Models/B.php": ""},
        ["app/Models/B.php"],
    ),
    "c#": ({"Shop/A.cs": "using Shop.Data;\nusing System;\nnamespace Shop;\n", "Shop/Data/B.cs": ""}, ["Shop/Data"]),
    "elixir": (
        {"lib/shop/a.ex": "defmodule Shop.A do\n  alias Shop.LineItem\nend\n", "lib/shop/line_item.ex": ""},
        ["lib/shop/line_item.ex"],
    ),
    "ruby": (
        {"lib/a.rb": 'require "s/b"\nrequire_relative "c"\n', "lib/s/b.rb": "", "lib/c.rb": ""},
        ["lib/s/b.rb", "lib/c.rb"],
    ),
    "swift": ({"App/a.swift": "import Models\nimport SwiftUI\n", "P/Sources/Models/b.swift": ""}, ["P/Sources/Models"]),
    "c": (
        {"src/a.c": "#include <s/b.h>\n#include <time.h>\n", "include/s/b.h": "", "port/time.h": ""},
        ["include/s/b.h"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES.keys())
def test_resolve_imports_finds_first_party_targets(tmp_path, files, expected):
    repo = scan_files(tmp_path, files)
    edges = resolve_imports(repo, find_packages(repo), read_modules(repo))
    assert [edge.target for edge in edges if edge.source.path == next(iter(files))] == expected
