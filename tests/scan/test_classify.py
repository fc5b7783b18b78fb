import pytest

from team_creator.scan.classify import classify_files
from tests.support import scan_files

# (path, expected kind, *other paths in the repository)
KINDS = [
    ("src/app.py", "source"),
    ("src/flask/testing.py", "source"),
    ("src/main/java/com/example/samples/App.java", "source"),
    ("src/main/kotlin/com/acme/test/Rule.kt", "source"),
    ("src/main/java/com/acme/AbTest.java", "source"),
    ("pkg/cmd/docs/docs.go", "source"),
    ("app/views/docs/index.html.erb", "source"),
    ("app/models/vendor/account.rb", "source"),
    ("api/openapi.spec.yaml", "source"),
    ("templates/index.html", "source"),
    ("dist/linux/app.desktop", "source", "Cargo.toml"),
    ("external/payments.go", "source", "go.mod"),
    ("tests/test_app.py", "test"),
    ("pkg/store/store_test.go", "test"),
    ("src/Button.test.tsx", "test"),
    ("src/__tests__/helper.ts", "test"),
    ("spec/models/user_spec.rb", "test"),
    ("app/src/androidTest/java/com/example/Screen.kt", "test"),
    ("src/test/java/com/acme/fixtures/Users.java", "test"),
    ("Shop.UnitTests/Cart.cs", "test"),
    ("testing/helpers.py", "test", "pyproject.toml"),
    ("tests/input/test_forms.py", "test"),
    ("tests/Resources/UserTest.php", "test"),
    ("tests/input/form.json", "fixture"),
    ("pkg/parse/testdata/main.go", "fixture"),
    ("tests/fixtures/app/test_x.py", "fixture"),
    ("test/projects/blog/views.py", "fixture", "test/projects/blog/pyproject.toml"),
    ("src/a.test.ts.snap", "fixture"),
    ("examples/blog/app.py", "example"),
    ("examples/blog/tests/test_app.py", "example"),
    ("src/shop/examples/a.py", "example", "src/shop/pyproject.toml"),
    ("packages/create/template-vue/main.js", "example", "packages/create/template-vue/package.json"),
    ("{{cookiecutter.name}}/setup.py", "example"),
    ("vendor/github.com/x/y_test.go", "vendored"),
    ("src/pip/_vendor/six.py", "vendored"),
    ("external/zlib/zlib.c", "vendored", "CMakeLists.txt"),
    ("src/main/webapp/assets/vendors/editor/mode.js", "vendored"),
    ("src/Web/wwwroot/lib/grid/grid.js", "vendored"),
    ("app/views/vendors/index.html.erb", "source"),
    ("benchmarks/rivals/run.js", "example", "benchmarks/rivals/package.json"),
    ("benchmarks/run.js", "source", "benchmarks/package.json"),
    ("src/app/examples/base/main.ts", "example", "src/app/examples/base/package.json"),
    ("features/steps/login.py", "test", "behave.ini"),
    ("features/login/view.py", "source"),
    ("testing/helpers.py", "test", "tox.ini"),
    ("gradlew", "vendored"),
    ("api/user.pb.go", "generated"),
    ("lib/user.freezed.dart", "generated"),
    ("web/dist/app.js", "generated", "web/package.json"),
    ("README.md", "docs"),
    ("docs/conf.py", "docs"),
]


@pytest.mark.parametrize("row", KINDS, ids=[row[0] for row in KINDS])
def test_classify_files_detects_kind(row):
    path, kind, *other_paths = row
    assert classify_files([path, "main.py", *other_paths])[0][0].kind == kind


@pytest.mark.parametrize(
    ("paths", "language", "is_code"),
    [
        (["a.PY"], "Python", True),
        (["Dockerfile"], "Dockerfile", False),
        (["build.gradle.kts"], "Gradle", False),
        (["a.h", "a.c"], "C", True),
        (["a.h", "a.cpp"], "C++", True),
        (["a.h", "a.m"], "Objective-C", True),
        (["app_de.ts", "main.ui"], "XML", False),
        (["window.ts", "main.ui", "tsconfig.json"], "TypeScript", True),
        ([".bashrc"], "", False),
    ],
)
def test_classify_files_detects_language(paths, language, is_code):
    file = classify_files(paths)[0][0]
    assert (file.language, file.is_code) == (language, is_code)


def test_examples_are_source_when_no_other_code_exists():
    files, _ = classify_files(["README.md", "examples/a/main.go", "examples/a/main_test.go", "examples/b/main.go"])
    assert [file.kind for file in files] == ["docs", "source", "test", "source"]


def test_deepest_gitattributes_overrides_kind(tmp_path):
    attributes = """\
# *.py linguist-vendored
*.api.ts linguist-generated=true
lib/** linguist-vendored
lib/own.c -linguist-vendored
vendor/** linguist-vendored=false
directory linguist-vendored
"with space.js" linguist-documentation
*.inc linguist-language=php
"""
    expected = {
        "a.py": "source",
        "x/a.api.ts": "generated",
        "web/a.api.ts": "source",
        "lib/z.c": "vendored",
        "lib/own.c": "source",
        "vendor/a.go": "source",
        "directory/a.c": "source",
        "with space.js": "docs",
        "a.inc": "source",
    }
    files = dict.fromkeys(expected, "") | {
        ".gitattributes": attributes,
        "web/.gitattributes": "*.ts !linguist-generated",
    }
    repo = scan_files(tmp_path, files)
    assert {path: repo.files[path].kind for path in expected} == expected
    assert repo.files["a.inc"].language == "PHP"
