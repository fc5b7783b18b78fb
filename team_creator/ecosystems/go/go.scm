(package_clause (package_identifier) @namespace)
(import_spec path: (_) @import)

(type_spec name: (type_identifier) @definition)
(function_declaration name: (identifier) @definition)
(field_declaration !name type: (_) @base)
(field_declaration tag: (raw_string_literal) @tag)
(composite_literal type: (qualified_type) @call)

; A route is a call statement with a path and a handler. The result of a client request is used.
(expression_statement
  (call_expression
    function: (selector_expression field: (field_identifier) @_verb) @route
    arguments: (_ . (interpreted_string_literal) @argument . (_)))
  (#any-of? @_verb "GET" "POST" "PUT" "PATCH" "DELETE" "Get" "Post" "Put" "Patch" "Delete" "Handle" "HandleFunc")
  (#match? @argument "^.([A-Z]+ )?/"))
(call_expression
  function: (selector_expression field: (field_identifier) @_verb) @route
  arguments: (_ . (_) @argument . (_))
  (#eq? @_verb "HandleFunc"))

(function_declaration name: (identifier) @start (#eq? @start "main"))
