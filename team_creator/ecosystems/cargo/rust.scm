(source_file (use_declaration argument: (_) @import))
(extern_crate_declaration name: (identifier) @import)
(mod_item name: (identifier) @import @import.local !body)

(struct_item name: (type_identifier) @definition)
(enum_item name: (type_identifier) @definition)
(trait_item name: (type_identifier) @definition)
(source_file (function_item name: (identifier) @definition))

(attribute . [(identifier) (scoped_identifier)] @decorator)
(attribute arguments: (token_tree . (string_literal) @argument))
(attribute (identifier) @_derive arguments: (token_tree (identifier) @decorator) (#eq? @_derive "derive"))

(_
  function: (_ field: (field_identifier) @route)
  arguments: (_ . (string_literal) @argument . (call_expression))
  (#eq? @route "route"))

(source_file (function_item name: (identifier) @start) (#eq? @start "main"))
