"""Small repositories, each with all its packages: `path manager name` and then its dependencies.

A dependency is `name version`, ending in `(dev)` or `(optional)`. `-> path` is a package that it uses.
"""

POM = "<project xmlns='http://maven.apache.org/POM/4.0.0'>{}</project>"

CASES = {
    "pyproject": (
        {
            "pyproject.toml": """
[project]
name = "Shop"
dependencies = ["Flask_Login[x]>=0.6,<1; python_version>'3'", "httpx"]  # "django"
optional-dependencies = { pg = ["psycopg"], test = ["shop[pg]", "pytest~=8.1"] }
[dependency-groups]
lint = ["ruff", { include-group = "x" }]
[build-system]
requires = ["hatchling"]
""",
            "uv.lock": '[[package]]\nname = "httpx"\nversion = "0.27.2"\n',
            "docs/requirements.txt": "sphinx==7.1",
        },
        {
            ". uv Shop": "flask-login 0.6, httpx 0.27.2, psycopg (optional), pytest 8.1 (dev), ruff (dev), "
            "hatchling (dev), sphinx 7.1 (dev)"
        },
    ),
    "poetry": (
        {
            "pyproject.toml": '[tool.poetry]\nname = "a"\ndependencies = { python = "^3.11", django = "^5.0" }\n'
            'group.test.dependencies = { pytest = { version = "*" } }'
        },
        {". poetry a": "django 5.0, pytest (dev)"},
    ),
    "uv workspace": (
        {
            "pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]',
            "libs/a/pyproject.toml": '[project]\nname = "a"\ndependencies = ["b_c"]',
            "libs/b/pyproject.toml": '[project]\nname = "b-c"',
        },
        {". uv": "", "libs/a uv a": "-> libs/b", "libs/b uv b-c": ""},
    ),
    "tool settings without a project": ({"pyproject.toml": "[tool.ruff]\nline-length = 99"}, {}),
    "requirements": (
        {
            "api/requirements.txt": "# django\n-r x.txt\nflask==3.0 \\\n  --hash=a:b\n    # via -r requirements.in\n"
            "jinja2==3.1\n    # via\n    #   flask\ngit+https://example.com/a.git#egg=Lib\n==1\nnumpy<2",
            "api/requirements/dev.in": "pytest",
            "api/requirements/dev.txt": "pytest==8\npluggy==1",
        },
        {"api pip": "flask 3.0, lib, numpy, pytest (dev)"},
    ),
    "setuptools": (
        {
            "setup.py": 'from setuptools import setup\nBASE = ["click>=8"]\n'
            'setup(name="a", install_requires=BASE + ["rich"], extras_require=dict(dev=["tox"]))',
            "setup.cfg": "[options]\ninstall_requires =\n  attrs>=23\n",
            "a/setup.py": "def setup(): ...",
        },
        {". pip a": "click 8, rich, tox (dev), attrs 23"},
    ),
    "pipenv and conda": (
        {
            "a/Pipfile": '[packages]\nflask = "*"\n[dev-packages]\npytest = "==8.0"',
            "b/environment.yml": "dependencies:\n- python=3.11\n- conda-forge::numpy=1.26\n- pip: [torch]",
        },
        {"a pipenv": "flask, pytest 8.0 (dev)", "b conda": "numpy 1.26, torch"},
    ),
    "pnpm workspace": (
        {
            "package.json": '{"name": "top", "packageManager": "pnpm@9.0.0"}',
            "pnpm-workspace.yaml": "packages: ['apps/*', 'examples/*', e2e]\ncatalog: {react: ^19.0.0}",
            "pnpm-lock.yaml": "importers:\n\n  apps/ui:\n    dependencies:\n      vue:\n        specifier: ^3\n"
            "        version: 3.5.1(x@1)\n\n  apps/web:\n    dependencies:\n      vue:\n        specifier: ^2\n"
            "        version: 2.7.0\n",
            "apps/web/package.json": '{"name": "web",'
            ' "dependencies": {"react": "catalog:", "redis": "*", "vue": "^2"}}',
            "apps/ui/package.json": '{"name": "redis", "dependencies": {"vue": "^3"}}',
            "apps/ui/esm/package.json": '{"type": "module"}',
            "apps/ui/src/__tests__/package.json": '{"name": "input"}',
            "examples/a/package.json": '{"name": "example"}',
            "e2e/package.json": '{"devDependencies": {"cypress": "13.x"}}',
            "test/fixtures/a/package.json": "{",
            "test/blog/package.json": '{"name": "blog"}',
            ".github/actions/a/package.json": '{"name": "action"}',
        },
        {
            ". pnpm top": "",
            "apps/ui pnpm redis": "vue 3.5.1",
            "apps/web pnpm web": "react 19.0.0, vue 2.7.0, -> apps/ui",
            "e2e pnpm": "cypress 13 (dev)",
        },
    ),
    "npm, Yarn and Bun": (
        {
            "a/package.json": '{"dependencies": {"x": "^1"}}',
            "a/package-lock.json": '{"node_modules/y/node_modules/x": {"version": "9"},'
            ' "node_modules/x": {"version": "1.2"}}',
            "b/package.json": '{"dependencies": {"x": "^1"}}',
            "b/yarn.lock": '\nx@^0.1:\n  version "0.1.0"\n\nx@^1, x@^1.1:\n  version "1.3.0"\n',
            "c/package.json": '{"dependencies": {"x": "^1"}}',
            "c/bun.lock": '{"x": ["x@1.4.0"]}',
        },
        {"a npm": "x 1.2", "b yarn": "x 1.3.0", "c bun": "x 1.4.0"},
    ),
    "Deno and Nx": (
        {
            "a/deno.jsonc": '{"imports": {"@/": "./", "web": "jsr:@hono/hono@^4.1"}, // c\n}',
            "b/nx.json": "{}",
            "b/apps/api/project.json": '{"name": "api"}',
            "c/project.json": '{"name": "unrelated"}',
        },
        {"a deno": "@hono/hono 4.1", "b npm": "", "b/apps/api npm api": ""},
    ),
    "Go": (
        {
            "go.work": "use (\n ./a\n ./b\n)",
            "a/go.mod": "module x.io/a\nrequire (\n github.com/A/b v1.2.0\n x.io/b v0.0.0\n c.io/d v1.0.0 // indirect\n"
            " e.io/t v0.3.0 // indirect\n)\ntool e.io/t/cmd/t",
            "b/go.mod": "module x.io/b",
        },
        {
            ". go-modules": "",
            "a go-modules x.io/a": "github.com/a/b 1.2.0, e.io/t 0.3.0 (dev), -> b",
            "b go-modules x.io/b": "",
        },
    ),
    "Cargo": (
        {
            "Cargo.toml": '[workspace]\ndependencies = { rand = "0.8", unused = "1", b = { path = "b" } }',
            "Cargo.lock": '\nname = "rand"\nversion = "0.8.5"\n\nname = "rand"\nversion = "0.9.0"\n',
            "a/Cargo.toml": '[package]\nname = "a"\n[dependencies]\nrand.workspace = true\nb.workspace = true\n'
            '[target."cfg(unix)".dev-dependencies]\nn = { package = "nix", version = "0.2" }',
            "b/Cargo.toml": '[package]\nname = "b"',
        },
        {". cargo": "", "a cargo a": "rand 0.8.5, nix 0.2 (dev), -> b", "b cargo b": ""},
    ),
    "Ruby": (
        {
            "Gemfile": "gem 'rails', '~> 7.1'\n# gem 'pg'\ngroup :test do\n gem 'rspec'\nend\n"
            "gem 'puma'\ngem 'pry', group: :development",
            "Gemfile.lock": "GEM\n  specs:\n    rails (7.1.3)\n      puma (>= 1)\n",
            "a.gemspec": "Gem::Specification.new do |s|\n s.name = 'a'\n s.add_dependency 'rack', '>= 2'\nend",
        },
        {". bundler a": "rails 7.1.3, rspec (dev), puma, pry (dev), rack 2"},
    ),
    "Maven beside Gradle": (
        {
            "pom.xml": POM.format(
                "<groupId>g</groupId><artifactId>top</artifactId><modules><module>a</module></modules>"
                "<properties><v>2.1</v></properties><dependencyManagement><dependencies><dependency><groupId>x</groupId>"
                "<artifactId>y</artifactId><version>${v}</version></dependency></dependencies></dependencyManagement>"
            ),
            "a/pom.xml": POM.format(
                "<parent><groupId>g</groupId><artifactId>top</artifactId></parent><artifactId>a</artifactId>"
                "<dependencies>"
                "<dependency><groupId>x</groupId><artifactId>y</artifactId><scope>test</scope></dependency></dependencies>"
            ),
            "build.gradle": """plugins { id 'java'
  id 'a.b' version '1.0' apply false }
ext.v = '3.2'
dependencies {
  // implementation 'no:no:1'
  implementation("x:y:$v") { exclude group: 'no', module: 'no' }
  testImplementation group: 'junit', name: 'junit', version: '4.13'
  constraints { api 'only:managed:1' }
}""",
        },
        {
            ". gradle": "plugin:java, x:y 3.2, junit:junit 4.13 (dev)",
            ". maven g:top": "",
            "a maven g:a": "x:y 2.1 (dev)",
        },
    ),
    "Gradle modules that the root configures": (
        {
            "settings.gradle": "include 'api',\n  ':lib:store'\ninclude 'gone'",
            "build.gradle": "subprojects {\n dependencies { testImplementation 'a:unit:4' }\n}\n"
            "project(':api') {\n dependencies { api project(':lib:store')\n api 'a:web:1' }\n}",
            "api/src/A.java": "",
            "lib/store/build.gradle": "",
        },
        {
            ". gradle": "a:unit 4 (dev), a:web 1, -> lib/store",
            "api gradle api": "a:unit 4 (dev), a:web 1, -> lib/store",
            "lib/store gradle store": "a:unit 4 (dev)",
        },
    ),
    "setup.py module and requirements used as test input": (
        {"pyproject.toml": '[project]\nname = "a"', "a/__init__.py": "", "a/setup.py": "from setuptools import setup"}
        | {f"test/requirements/{number}.in": "pandas" for number in range(9)},
        {". pip a": ""},
    ),
    "Gradle catalogs and conventions": (
        {
            "settings.gradle.kts": 'rootProject.name = "shop"\ninclude(":app", ":core:my-data")',
            "gradle/libs.versions.toml": '[versions]\nk = "2.3"\n[libraries]\nunused = "u:u:1"\nroom = "a:room:2.6"\n'
            'ktor-core = { module = "io.ktor:core", version.ref = "k" }\n[bundles]\nnet = ["ktor-core"]\n'
            '[plugins]\nksp = { id = "g.ksp", version = "1.9" }',
            "buildSrc/src/main/kotlin/shop.db.gradle.kts": 'dependencies { api(libs.findLibrary("room").get()) }',
            "app/build.gradle.kts": 'plugins {\n id("shop.db")\n alias(libs.plugins.ksp)\n kotlin("jvm")\n}\n'
            "dependencies {\n implementation(libs.bundles.net)\n implementation(projects.core.myData)\n}",
            "core/my-data/build.gradle.kts": "plugins { `java-library` }",
        },
        {
            ". gradle shop": "",
            "app gradle app": "plugin:g.ksp 1.9, plugin:org.jetbrains.kotlin.jvm, io.ktor:core 2.3, a:room 2.6, "
            "-> core/my-data",
            "core/my-data gradle my-data": "plugin:java-library",
        },
    ),
    "sbt": (
        {
            "build.sbt": 'val v = "2.1"\nlazy val core = project.in(file("mod/core"))\n'
            'lazy val web = myProject("www")\nlibraryDependencies += "a" %% "cats" % v % Test',
            "mod/core/A.scala": "",
            "www/A.scala": "",
        },
        {". sbt": "a:cats 2.1 (dev)", "mod/core sbt core": "", "www sbt web": ""},
    ),
    "sbt subprojects with named lists of libraries": (
        {
            "build.sbt": 'val web = Seq("a" %% "http" % "1")\nval all = web ++ Nil\n'
            "lazy val api = project.settings(libraryDependencies ++= all)\nlazy val cli = project.dependsOn(api)\n",
            "api/A.scala": "",
            "cli/A.scala": "",
        },
        {". sbt": "a:http 1", "api sbt api": "a:http 1", "cli sbt cli": ""},
    ),
    ".NET": (
        {
            "Shop.sln": 'Project("{1}") = "A", "src\\A\\A.csproj"\nProject("{1}") = "T", "tests\\T\\T.csproj"',
            "Directory.Packages.props": '<Project><ItemGroup><PackageVersion Include="Serilog" Version="4.0"/>'
            '<PackageVersion Include="Unused" Version="1"/></ItemGroup></Project>',
            "src/A/A.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup><UseMaui>true</UseMaui><UseWPF>false'
            '</UseWPF></PropertyGroup><ItemGroup><PackageReference Include="Serilog"/></ItemGroup></Project>',
            "tests/T/T.csproj": '<Project><ProjectReference Include="..\\..\\src\\A\\A.csproj"/></Project>',
        },
        {
            ". dotnet Shop": "",
            "src/A dotnet A": "sdk:microsoft.net.sdk.web, use:maui, serilog 4.0",
            "tests/T dotnet T": "-> src/A",
        },
    ),
    "Composer": (
        {
            "composer.json": '{"name": "a/b", "require": {"php": "^8", "laravel/framework": "^11"}}',
            "composer.lock": '{"name": "laravel/framework",\n "version": "v11.2.0"}',
        },
        {". composer a/b": "laravel/framework 11.2.0"},
    ),
    "Swift": (
        {
            "App.xcodeproj/project.pbxproj": '{ repositoryURL = "https://example.com/a/Nuke.git";\n requirement = {\n'
            " kind = x;\n minimumVersion = 12.0.0;\n }; }",
            "Podfile": "target 'App' do\n pod 'Firebase/Auth', '~> 10.0'\nend",
            "Kit/Package.swift": 'import PackageDescription\nlet package = Package(name: "Kit", dependencies: [\n'
            '// .package(url: "no")\n.package(url: "https://example.com/vapor.git", .upToNextMajor(from: "4.1.0"))])',
        },
        {". cocoapods": "firebase 10.0", ". xcode App": "nuke 12.0.0", "Kit swiftpm Kit": "vapor 4.1.0"},
    ),
    "Flutter": (
        {
            "pubspec.yaml": "name: app\ndependencies:\n  flutter: {sdk: flutter}\n  dio: ^5.0.0",
            "pubspec.lock": 'packages:\n  dio:\n    source: hosted\n    version: "5.4.0"\n',
            "android/app/build.gradle": "",
        },
        {". pub app": "flutter, dio 5.4.0"},
    ),
    "Mix": (
        {
            "mix.exs": 'def project, do: [apps_path: "apps"]',
            "mix.lock": '%{"phoenix": {:hex, :phoenix, "1.7.9"}}',
            "apps/a/mix.exs": "def project, do: [app: :a]\ndef application, do: [mod: {:a_app, []}]\ndefp deps do\n"
            '[{:phoenix, "~> 1.7"}, {:credo, ">= 1.0.0", only: [:dev]}, {:b, in_umbrella: true}]\nend',
            "apps/b/mix.exs": "def project, do: [app: :b]",
        },
        {". mix": "", "apps/a mix a": "phoenix 1.7.9, credo 1.0.0 (dev), -> apps/b", "apps/b mix b": ""},
    ),
    "CMake, Meson and Bazel": (
        {
            "CMakeLists.txt": "project(tool CXX)\n# find_package(No)\nfind_package(Boost 1.80)\nfind_package(${X})",
            "src/CMakeLists.txt": "project(inner)\nFetchContent_Declare(fmt URL x)",
            "vcpkg.json": '{"dependencies": ["zlib"]}',
            "meson.build": "project('tool', 'c')\ndependency('glib-2.0', version: '>=2.7')",
            "MODULE.bazel": 'module(name = "tool")\nbazel_dep(name = "gtest", version = "1.1", dev_dependency = True)',
        },
        {
            ". bazel tool": "gtest 1.1 (dev)",
            ". cmake tool": "boost 1.80, fmt, zlib",
            ". meson tool": "glib-2.0 2.7, zlib",
        },
    ),
    "infrastructure": (
        {
            "main.tf": 'module "a" { source = "./modules/a" }\nterraform {\n required_providers {\n'
            '  # no = {}\n  aws = { source = "hashicorp/aws", version = "~> 5.1" }\n }\n}',
            "modules/a/main.tf": 'resource "random_id" "x" {}',
            "tests/a/main.tf": "",
            "chart/Chart.yaml": "name: shop\ndependencies: [{name: redis, version: 18.1.0}]",
            "dw/dbt_project.yml": "name: dw",
            "dw/packages.yml": "packages: [{package: dbt-labs/dbt_utils, version: ['>=1.1.0', '<2']}]",
        },
        {
            ". terraform": "aws 5.1, -> modules/a",
            "chart helm shop": "redis 18.1.0",
            "dw dbt dw": "dbt_utils 1.1.0",
            "modules/a terraform": "random",
        },
    ),
    "Haskell, Zig, OCaml, R, Julia, Clojure, Erlang and Gleam": (
        {
            "c/project.clj": '(defproject c "0.1" :dependencies [[ring "1.9"]] :profiles {:dev [[a/b "2"]]})',
            "e/rebar.config": '{deps, [jsx, {cowboy, {git, "x", {tag, "2"}}}]}.',
            "h/h.cabal": "name: h\nlibrary\n  build-depends: base >=4.1\n    , aeson\n  ghc-options: -Wall, x",
            "h/stack.yaml": "",
            "j/Project.toml": 'name = "J"\n[deps]\nFlux = "id"',
            "o/o.opam": 'depends: ["lwt" {>= "5"} "alcotest" {with-test}]',
            "r/DESCRIPTION": "Package: r\nImports:\n    dplyr (>= 1.1),\n    rlang\nSuggests: testthat",
            "z/build.zig": "",
            "z/build.zig.zon": '.{ .name = .z, .dependencies = .{ .zap = .{ .url = "x" } } }',
        },
        {
            "c leiningen c": "ring:ring 1.9, a:b 2 (dev)",
            "e rebar3": "jsx, cowboy",
            "h stack h": "base 4.1, aeson",
            "j julia J": "flux",
            "o dune o": "lwt, alcotest (dev)",
            "r r r": "dplyr 1.1, rlang, testthat (dev)",
            "z zig z": "zap",
        },
    ),
}
