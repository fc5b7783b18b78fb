(package_declaration [(identifier) (scoped_identifier)] @namespace)
(import_declaration (scoped_identifier) @import)

(class_declaration name: (identifier) @definition)
(interface_declaration name: (identifier) @definition)
(record_declaration name: (identifier) @definition)
(enum_declaration name: (identifier) @definition)
(superclass (_) @base)
(type_list (_) @base)

(marker_annotation name: (_) @decorator)
(annotation name: (_) @decorator)
(annotation_argument_list . (string_literal) @argument)

(expression_statement
  (method_invocation name: (identifier) @route arguments: (_ . (string_literal) @argument . [(lambda_expression) (method_reference)]))
  (#any-of? @route "get" "post" "put" "patch" "delete")
  (#match? @argument "^./"))

(method_declaration (modifiers "static") name: (identifier) @start (#eq? @start "main"))
