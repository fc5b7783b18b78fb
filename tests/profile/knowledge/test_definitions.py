import pytest

from team_creator.catalog.load import load_builtin_catalog
from team_creator.ecosystem_specs import SYNTAXES
from team_creator.extract.syntax.reader import read_modules
from team_creator.model.stack import Technology
from team_creator.profile.definitions.find import find_definitions
from team_creator.profile.definitions.rules import load_path_rules, load_syntax_rules
from tests.support import scan_files


def list_definitions(root, files, stack=""):
    repo = scan_files(root, files)
    technologies = [Technology(name, name, ("library",), ()) for name in stack.split()]
    return [f"{item.kind} {item.name}".strip() for item in find_definitions(repo, read_modules(repo), technologies)]


# Each case: a path, the file's text, the technology ids, and all expected definitions.
CASES = [
    ("a.py", 'from fastapi import A\n@router.get("/x")\ndef f(): ...\n', "", ["route /x"]),
    ("a.py", '@mock.patch("/x")\ndef f(): ...\nhttpx.get("/x")\n', "", []),
    ("a.py", 'import fastapi\n@mock.patch("app.x")\ndef f(): ...\n', "", []),
    ("urls.py", "from django.urls import path\nurlpatterns = []\n", "", ["route"]),
    ("a.py", "import sqlmodel\nclass A(SQLModel): ...\nclass B(A, table=True): ...\n", "", ["model B"]),
    ("models.py", "from pydantic import BaseModel\nclass A(BaseModel): ...\n", "django", []),
    ("models.py", "from django.db import models\nclass A(models.Model): ...\n", "", ["model A"]),
    ("a.py", "import sqlalchemy\nclass Base(DeclarativeBase): ...\nclass A(Base): ...\n", "", ["model A"]),
    ("a.py", "import celery\n@shared_task\ndef send(): ...\n", "", ["job send"]),
    ("a.py", "import click\n@click.command()\ndef run(): ...\n", "", ["command run"]),
    ("a.py", "from torch import nn\nclass Net(nn.Module): ...\n", "", ["training Net"]),
    ("a.py", "import torch\ndef fit():\n    loss.backward()\n", "", ["training fit"]),
    ("a.py", 'import airflow\nwith DAG("d") as dag:\n    pass\n', "", ["pipeline"]),
    ("main.py", 'if __name__ == "__main__":\n    pass\n', "", ["main"]),
    ("shapes.py", 'if __name__ == "__main__":\n    pass\n', "", []),
    ("a.js", 'import e from "express";\napp.get("/x", show);\napp.get("env", x);\n', "", ["route /x"]),
    ("a.js", 'import axios from "axios";\naxios.post("/x", body);\n', "express", []),
    ("a.js", 'userRouter.get("/x", show);\n', "express", ["route /x"]),
    ("a.ts", 'import type { R } from "express";\napi.get("/x", options);\n', "", []),
    ("a.ts", 'import { C } from "@nestjs/common";\n@Controller("users")\nclass A {}\n', "", ["route users"]),
    ("a.ts", 'import { t } from "drizzle-orm/pg-core";\nconst users = pgTable("u", {});\n', "", ["model users"]),
    ("a.tsx", "export const Card = () => <p />;\nconst LIMIT = 1;\nfunction useA() {}\n", "react", ["component Card"]),
    ("a.go", 'package a\nfunc f() {\n\tm.HandleFunc("GET /x", h)\n}\n', "", ["route GET /x"]),
    ("a.go", 'package a\ntype A struct {\n\tB int `json:"b"`\n}\n', "", []),
    ("a.go", 'package a\ntype A struct {\n\tB int `json:"b" gorm:"b"`\n}\n', "", ["model A"]),
    ("a.go", 'package a\nimport "github.com/spf13/cobra"\nfunc New() { _ = cobra.Command{} }\n', "", ["command New"]),
    ("a.rs", "use clap::Parser;\n#[derive(Parser)]\nstruct Cli;\n", "", ["command Cli"]),
    ("a.rs", '#[get("/x")]\nfn show() {}\n', "rocket", ["route /x"]),
    ("build.rs", "fn main() {}\n", "", []),
    ("A.java", "import jakarta.persistence.Entity;\n@Entity\nclass A {}\n", "", ["model A"]),
    ("A.java", "import org.springframework.web.R;\n@RestController\nclass A {}\n", "", ["route A"]),
    ("A.java", "import org.springframework.cloud.F;\n@FeignClient\ninterface A { @GetMapping void f(); }\n", "", []),
    ("a.kt", "import androidx.compose.runtime.Composable\n@Composable\nfun Home() {}\n", "", ["component Home"]),
    ("A.cs", "class Shop : DbContext {\n  DbSet<Order> Orders { get; }\n}\n", "", ["model Order"]),
    ("a.rb", "class A < ApplicationRecord\nend\nclass B < A\nend\n", "", ["model A", "model B"]),
    ("a.rb", "class ApplicationJob < ActiveJob::Base\nend\n", "", []),
    ("config/routes.rb", "Rails.application.routes.draw do\n  resources :users\nend\n", "", ["route :users"]),
    ("a.php", "<?php\nclass A extends Model {}\n", "laravel", ["model A"]),
    ("a.php", "<?php\nclass A extends Model {}\n", "", []),
    ("a.swift", "import SwiftUI\nstruct Home: View {}\n", "", ["component Home"]),
    ("a.ex", 'defmodule Shop.Order do\n  schema "orders" do\n  end\nend\n', "", ["model Order"]),
    ("a.prisma", "// model A {}\n/*\nmodel B {}\n*/\nmodel C {}\n", "", ["model C"]),
    ("a.proto", "message A {}\nservice Cart {}\n", "", ["route Cart"]),
    ("Card.vue", "<template></template>\n", "", ["component Card"]),
    ("app/migrations/0001_a.py", "class A:\n    __tablename__ = 'a'\n", "", ["migration 0001_a"]),
    ("app/migrations/runner.py", "x = 1\n", "", []),
    ("app/api/users/route.ts", "export function GET() {}\n", "nextjs", ["route route"]),
    ("app/api/users/route.ts", "export function GET() {}\n", "", []),
    ("models/orders.sql", "select 1\n", "dbt", ["pipeline orders"]),
    ("tests/test_a.py", 'import flask\n@app.route("/x")\ndef f(): ...\n', "", []),
]


@pytest.mark.parametrize(("path", "text", "stack", "expected"), CASES)
def test_find_definitions_returns_kind_and_name(tmp_path, path, text, stack, expected):
    assert list_definitions(tmp_path, {path: text}, stack) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.prisma": "/*\n*/\n\nmodel A {}\n"}, "a.prisma:4"),
        ({"a.prisma": "\n/* a\n*/\nmodel A {}\n"}, "a.prisma:4"),
        (
            {"Shop.Data/Db.cs": "class Db { DbSet<A> As { get; } }", "Client/A.cs": "", "Shop.Domain/A.cs": ""},
            "Shop.Domain/A.cs",
        ),
    ],
)
def test_find_definitions_locates_model_declaration(tmp_path, files, expected):
    repo = scan_files(tmp_path, files)
    assert [str(item.location) for item in find_definitions(repo, read_modules(repo), ())] == [expected]


def test_rules_reference_known_technologies_and_languages():
    syntax_rules = [rule for rules in load_syntax_rules().values() for rule in rules]
    path_rules = [rule for rules in load_path_rules().values() for rule in rules]
    assert {name for rule in syntax_rules + path_rules for name in rule.stack} <= set(load_builtin_catalog().entries)
    assert {name for rule in syntax_rules for name in rule.languages} <= {language for language, _ in SYNTAXES}
