"""Each grammar's query, on a small file of its language."""

import pytest

from team_creator.ecosystem_specs import SYNTAXES
from team_creator.extract.syntax.reader import load_query, read_modules
from tests.support import scan_files

FACTS = ("definitions", "decorators", "bases", "routes", "models", "starts", "fields")


def extract_facts(root, name, text):
    module = read_modules(scan_files(root, {name: text}))[name]
    facts = {fact: " ".join(symbol.name for symbol in getattr(module, fact)) for fact in FACTS}
    for fact in ("imports", "type_imports"):
        facts[fact] = " ".join(
            entry.module + (f"({','.join(entry.names)})" if entry.names else "") for entry in getattr(module, fact)
        )
    return {fact: symbols for fact, symbols in {**facts, "namespace": module.namespace}.items() if symbols}


CASES = {
    "a.py": (
        '"""\nimport fake\n@app.get("/doc")\n"""\n# import note\nimport os.path as p\nfrom ..db import a, b as c\n'
        "if TYPE_CHECKING:\n    import boto3\n"
        "class U(m.Base, table=True):\n    class Meta: ...\n"
        '@app.get("/x")\ndef test_x():\n    client.get("/y")\n'
        'if __name__ == "__main__":\n    pass\n',
        {
            "imports": "os.path ..db(a,b)",
            "type_imports": "boto3",
            "definitions": "U test_x",
            "bases": "m.Base",
            "fields": "table",
            "decorators": "app.get",
            "routes": "app.get",
            "starts": "__name__",
        },
    ),
    "a.js": (
        '// import "note"\nconst s = `require("text")`;\nconst e = require("express");\nexport * from "./b";\n'
        'class A extends B {}\napp.get("/x", auth, (q, r) => {});\nawait api.get("/y", options);\n'
        'api.post("/z", { a: 1 });\ntest("works", () => {});\n',
        {"imports": "express ./b", "definitions": "s e A", "bases": "B", "routes": "app.get"},
    ),
    "a.ts": (
        'import type A from "a";\nimport { type B } from "b";\nimport C, { type D, E as F } from "c";\n'
        "@Entity()\nexport class U extends Base<T> {}\n",
        {
            "imports": "c(C,D,E)",
            "type_imports": "a(A) b(B)",
            "definitions": "U",
            "decorators": "Entity",
            "bases": "Base",
        },
    ),
    "a.tsx": (
        'import { x } from "./x";\nexport const Card = () => <p>import "text"</p>;\n',
        {"imports": "./x(x)", "definitions": "Card"},
    ),
    "a.vue": (
        '<template>\nimport "text"\n</template>\n<script setup lang="ts"> \nimport { ref } from "vue";\n</script>\n',
        {"imports": "vue(ref)"},
    ),
    "a.go": (
        'package main\nimport "x.io/chi/v5"\ntype U struct {\n\tgorm.Model\n\tA int `db:"a"`\n}\n'
        'func main() {\n\tr := chi.NewRouter()\n\tr.Get("/x", h)\n\ty, _ := c.Get("/y", z)\n}\nfunc TestA() {}\n',
        {
            "namespace": "main",
            "imports": "x.io/chi/v5",
            "definitions": "U main TestA",
            "bases": "gorm.Model",
            "fields": "db:",
            "routes": "r.Get",
            "starts": "main",
        },
    ),
    "a.rs": (
        "use a::{self, b::{C as D, E}};\nmod x;\n#[derive(Parser)]\nstruct S;\n"
        'fn main() { r.route("/x", get(h)); }\nmod tests {\n  use mock::M;\n  #[test]\n  fn works() {}\n}\n',
        {
            "imports": "a a::b::C a::b::E ./x",
            "definitions": "S main",
            "decorators": "derive Parser test",
            "routes": "route",
            "starts": "main",
        },
    ),
    "A.java": (
        "package a.b;\nimport c.D;\n@Entity class U extends B<T> {\n"
        "  @Test void works() {}\n  public static void main(String[] a) {}\n}\n",
        {
            "namespace": "a.b",
            "imports": "c.D",
            "definitions": "U",
            "decorators": "Entity Test",
            "bases": "B",
            "starts": "main",
        },
    ),
    "a.kt": (
        'package a.b\nimport c.D\n@Entity(name = "u")\nclass U : B() {\n  @Test\n  fun works() {}\n}\n'
        'fun main() {\n  get("/x") { }\n  client.get("/y")\n}\n',
        {
            "namespace": "a.b",
            "imports": "c.D",
            "definitions": "U main",
            "decorators": "Entity Test",
            "bases": "B",
            "routes": "get",
            "starts": "main",
        },
    ),
    "A.cs": (
        "using A.B;\nnamespace N.M;\nclass C : Base {\n  DbSet<U> Us { get; }\n"
        '  [Fact] void Works() { app.MapGet("/x", H); }\n  static void Main() {}\n}\n',
        {
            "namespace": "N.M",
            "imports": "A.B",
            "definitions": "C",
            "bases": "Base",
            "decorators": "Fact",
            "models": "U",
            "routes": "MapGet",
            "starts": "Main",
        },
    ),
    "a.rb": (
        'require "a"\nrequire_relative "b"\nparams.require("user")\nclass U < B::C\n  include D\nend\n'
        'get "/x" do\nend\nclient.get "/y"\nit "works" do\nend\n',
        {"imports": "a ./b", "definitions": "U", "bases": "B::C D", "routes": "get"},
    ),
    "a.php": (
        "<?php\nnamespace A\\B;\nuse C\\D;\nuse E\\{F, G as H};\n#[ORM\\Entity]\nclass U extends Model {\n"
        "  function testIt() {}\n}\nRoute::get('/x', fn () => 1);\nHttp::get('/y', []);\n",
        {
            "namespace": "A\\B",
            "imports": "C\\D E(F,G)",
            "definitions": "U",
            "decorators": "ORM\\Entity",
            "bases": "Model",
            "routes": "get",
        },
    ),
    "a.swift": (
        "import SwiftUI\n@main struct V: App {\n  func testIt() {}\n}\n",
        {"imports": "SwiftUI", "definitions": "V", "decorators": "main", "bases": "App"},
    ),
    "a.ex": (
        'defmodule A.B do\n  use W, :controller\n  alias A.{C, D}\n  get "/x", C, :i\n  test "works" do\n  end\nend\n',
        {
            "namespace": "A.B",
            "imports": "W A.C A.D",
            "definitions": "A.B",
            "bases": ":controller",
            "routes": "get",
        },
    ),
    "a.c": (
        '#include <a/b.h>\n/* #include "note.h" */\nint main(void) { return 0; }\n',
        {"imports": "a/b.h", "definitions": "main", "starts": "main"},
    ),
    "a.cpp": ('#include "a.h"\nclass A : public B {};\n', {"imports": "a.h", "definitions": "A", "bases": "B"}),
}


@pytest.mark.parametrize("name", CASES)
def test_query_captures_expected_facts(tmp_path, name):
    text, expected = CASES[name]
    assert extract_facts(tmp_path, name, text) == expected


@pytest.mark.parametrize("syntax", dict.fromkeys(SYNTAXES.values()), ids=lambda syntax: syntax.grammar)
def test_every_query_compiles_and_has_a_case(syntax):
    assert load_query(syntax).pattern_count
    assert any(name.endswith(syntax.suffixes) for name in CASES)


def test_decorator_owner_is_the_decorated_definition(tmp_path):
    text = '@Controller("users")\nclass A {\n  @Get("/x")\n  f() {}\n}\n@Injectable()\nclass B {}\n'
    symbols = read_modules(scan_files(tmp_path, {"a.ts": text}))["a.ts"].decorators
    assert [(symbol.name, symbol.owner, symbol.argument, symbol.line) for symbol in symbols] == [
        ("Controller", "A", "users", 1),
        ("Get", "A", "/x", 3),
        ("Injectable", "B", "", 6),
    ]
