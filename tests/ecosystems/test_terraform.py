import pytest

from team_creator.profile.packages.find import find_packages
from tests.support import scan_files

REQUIRED = "terraform {{\n  required_providers {{\n    {}\n  }}\n}}\n"
CASES = {
    "line comments": ('# resource "a_b" "c" {}\n// provider "d" {}\nresource "aws_vpc" "e" {}', ["3 aws"]),
    "block comment": ('/*\nresource "a_b" "c" {}\n*/\nprovider "google" {}', ["4 google"]),
    "heredoc": ('locals {\n  a = <<EOT\nresource "b_c" "d" {}\nEOT\n}\nresource "aws_vpc" "e" {}', ["6 aws"]),
    "comment opener in a heredoc": ('locals {\n  a = <<EOT\nrm /*\nEOT\n}\nresource "aws_vpc" "e" {}', ["6 aws"]),
    "quotes in an interpolation": ('locals { a = "${join("/*", b)}" }\nresource "aws_vpc" "e" {}', ["2 aws"]),
    "line after a skipped body": ('\nresource "aws_vpc" "a" {\n  b {\n  }\n\n}\nprovider "c" {}', ["2 aws", "7 c"]),
    "comment that ends in a body": ('/*\nresource "a_b" "c" {\n  */ locals {\n}\nprovider "d" {}', ["5 d"]),
    "unquoted labels": ("resource aws_vpc main {}", ["1 aws"]),
    "nested block": ('module "a" {\n  provider "b" {}\n}', []),
    "built-in provider": ('resource "terraform_data" "a" {}', []),
    "provider source": (REQUIRED.format('a = { source = "x/aws", version = ">= 5" }'), ["3 aws >= 5"]),
    "quoted keys": (REQUIRED.format('a = { "source" : "x/aws", "version" : "5" }'), ["3 aws 5"]),
    "version string": (REQUIRED.format('aws = "~> 2"'), ["3 aws ~> 2"]),
    "commented provider": (REQUIRED.format('# a = { source = "x/a" }'), []),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES.keys())
def test_read_configuration_finds_providers(tmp_path, text, expected):
    [package] = find_packages(scan_files(tmp_path, {"main.tf": text}))
    actual = [f"{entry.location.line} {entry.name} {entry.requirement}".strip() for entry in package.dependencies]
    assert [entry.replace("terraform:", "") for entry in actual] == expected


def test_read_configuration_links_only_module_sources(tmp_path):
    text = 'module "a" {\n  source = "./a"\n}\nresource "aws_s3_object" "b" {\n  source = "./b"\n}\n'
    root, *_ = find_packages(scan_files(tmp_path, {"main.tf": text, "a/main.tf": "", "b/main.tf": ""}))
    assert root.uses == ("a",)
