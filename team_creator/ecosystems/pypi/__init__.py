"""Python: packaging metadata, requirements files and imports."""

from team_creator.ecosystems import Plugin
from team_creator.ecosystems.pypi import install, placeholders, pyproject, requirements, setuptools, tasks, tox
from team_creator.ecosystems.pypi.imports import PythonResolver

PLUGIN = Plugin(
    {
        "pyproject": pyproject.read_pyproject,
        "setup_py": setuptools.read_setup_py,
        "setup_cfg": setuptools.read_setup_cfg,
        "pipfile": requirements.read_pipfile,
        "pixi": pyproject.read_pixi_manifest,
        "requirements": requirements.read_requirements,
        "conda": requirements.read_conda_environment,
    },
    create_resolver=PythonResolver,
    task_readers={
        "hatch": tasks.read_hatch_scripts,
        "nox": tasks.read_noxfile,
        "pdm": tasks.read_pdm_scripts,
        "pipenv": tasks.read_pipenv_scripts,
        "pixi": tasks.read_pixi_tasks,
        "poe": tasks.read_poe_tasks,
        "tox": tox.read_environments,
    },
    placeholders={
        "extra_flag": placeholders.get_extra_flag,
        "requirements": placeholders.list_install_arguments,
        "mypy_paths": placeholders.list_mypy_paths,
        "manage": placeholders.find_manage_script,
    },
    list_missing_install_arguments=install.list_missing_arguments,
)
