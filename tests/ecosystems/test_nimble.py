import pytest

from tests.support import profile_files


def profile_package(tmp_path, manifest):
    return profile_files(tmp_path, {"shop.nimble": manifest, "src/shop.nim": "", "tests/tcart.nim": ""})


@pytest.mark.parametrize(
    ("manifest", "expected"),
    [
        ('requires "nim >= 2.0", "jester"', [("jester", "", "runtime")]),
        ('requires "chronos >= 4.0 & < 5.0"', [("chronos", ">= 4.0 & < 5.0", "runtime")]),
        ('requires "cart",  # comment\n  "db>=1"', [("cart", "", "runtime"), ("db", ">=1", "runtime")]),
        ('requires "cart[json, xml] >= 1, db"', [("cart", ">= 1", "runtime"), ("db", "", "runtime")]),
        ('when defined(linux):\n  requires("jester#head")', [("jester", "#head", "runtime")]),
        ('requires "https://user:secret@example.com/team/Cart.git ^= 1.2"', [("cart", "^= 1.2", "runtime")]),
        ('taskRequires "test", "unittest2"', [("unittest2", "", "dev")]),
        ('# requires "jester"\nrequires ""\nrequires computed', []),
    ],
)
def test_dependencies_are_read(tmp_path, manifest, expected):
    (package,) = profile_package(tmp_path, manifest).packages
    actual = [(entry.name, entry.requirement, entry.scope) for entry in package.dependencies]
    assert actual == [(f"nimble:{name}", requirement, scope) for name, requirement, scope in expected]


def test_package_name_is_the_manifest_file_name(tmp_path):
    (package,) = profile_package(tmp_path, 'description = "A shop"\n').packages
    assert (package.name, package.description) == ("shop", "A shop")


def test_library_has_no_build_command(tmp_path):
    commands = profile_package(tmp_path, 'version = "1"\nbinDir = "out"\n').commands
    assert [command.run for command in commands] == [
        "nimble install --depsOnly -y",
        "nimble c -r <file>",
        "nimble test",
    ]


@pytest.mark.parametrize("declaration", ['bin    = @["shop"]', 'bin=@["shop"]', 'namedBin["main"] = "shop"'])
def test_binary_package_has_a_build_command(tmp_path, declaration):
    commands = profile_package(tmp_path, f'version = "1"\n{declaration}\n').commands
    assert [command.run for command in commands if command.kind == "build"] == ["nimble build"]
