"""The JVM: Maven, Gradle, sbt, Leiningen and the Clojure CLI."""

from team_creator.ecosystems import Plugin
from team_creator.ecosystems.maven import clojure, gradle, placeholders, pom, sbt
from team_creator.ecosystems.namespaces import NamespaceResolver

PLUGIN = Plugin(
    {
        "pom": pom.read_pom,
        "gradle": gradle.read_build_script,
        "gradle_settings": gradle.read_settings,
        "sbt": sbt.read_build,
        "leiningen": clojure.read_project,
        "clojure": clojure.read_project,
    },
    create_resolver=NamespaceResolver,
    placeholders={"gradle_build": placeholders.choose_build_task, "gradle_test": placeholders.choose_test_task},
)
