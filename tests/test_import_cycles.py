from graphlib import TopologicalSorter

import grimp


def test_modules_have_no_import_cycle():
    graph = grimp.build_graph("team_creator", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "team_creator.extract.shell_tree" in imports["team_creator.extract.shell"], "lazy imports must count"
    TopologicalSorter(imports).prepare()  # raises CycleError, which lists the modules
