(namespace_definition name: (namespace_name) @namespace)
(namespace_use_declaration (namespace_use_clause . [(name) (qualified_name)] @import))
(namespace_use_declaration (namespace_name) @import)
(namespace_use_group (namespace_use_clause . (_) @import.name))

(class_declaration name: (name) @definition)
(interface_declaration name: (name) @definition)
(trait_declaration name: (name) @definition)
(function_definition name: (name) @definition)
(base_clause (_) @base)
(class_interface_clause (_) @base)
(attribute . [(name) (qualified_name)] @decorator)
(attribute parameters: (arguments . (argument (string) @argument)))

(_ scope: (name) @_facade name: (name) @route
  arguments: (_ . (argument [(string) (encapsed_string)] @argument) . (argument))
  (#eq? @_facade "Route"))
(expression_statement
  (_ object: (_) name: (name) @route
    arguments: (_ . (argument [(string) (encapsed_string)] @argument) . (argument)))
  (#any-of? @route "get" "post" "put" "patch" "delete")
  (#match? @argument "^./"))
