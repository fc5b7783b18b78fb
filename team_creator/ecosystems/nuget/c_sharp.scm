(namespace_declaration name: (_) @namespace)
(file_scoped_namespace_declaration name: (_) @namespace)
(using_directive (qualified_name) @import)
(using_directive !name (identifier) @import)

(class_declaration name: (identifier) @definition)
(interface_declaration name: (identifier) @definition)
(record_declaration name: (identifier) @definition)
(base_list (_) @base)
(attribute name: (_) @decorator)
(attribute_argument_list . (attribute_argument) @argument (#match? @argument "^\""))

(_ expression: (_) name: (identifier) @route (#match? @route "^Map(Get|Post|Put|Patch|Delete)$"))
(argument_list . (argument) @argument (#match? @argument "^\""))
(generic_name (identifier) @_set (type_argument_list . (identifier) @model .)
  (#any-of? @_set "DbSet" "IEntityTypeConfiguration"))

(_ returns: (_) name: (identifier) @start (#eq? @start "Main"))
(global_statement) @start
