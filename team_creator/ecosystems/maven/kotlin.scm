(package_header (qualified_identifier) @namespace)
(import (qualified_identifier) @import)

(class_declaration name: (identifier) @definition)
(object_declaration name: (identifier) @definition)
(source_file (function_declaration name: (identifier) @definition))
(delegation_specifier) @base
(annotation) @decorator

(call_expression (identifier) @route (value_arguments . (value_argument) @argument .)
  (#any-of? @route "get" "post" "put" "patch" "delete" "route")
  (#match? @argument "^\"/"))

(source_file (function_declaration name: (identifier) @start) (#eq? @start "main"))
