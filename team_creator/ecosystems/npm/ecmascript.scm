; Patterns shared by JavaScript and TypeScript.
(import_statement source: (string) @import)
(export_statement source: (string) @import)
(import_clause (identifier) @import.name)
(import_specifier name: (identifier) @import.name)
(_ function: (_) @_loader arguments: (_ . (string) @import) (#any-of? @_loader "import" "require"))

(class_declaration name: (_) @definition)
(program (function_declaration name: (identifier) @definition))
(export_statement (function_declaration name: (identifier) @definition))
(program (lexical_declaration (variable_declarator name: (identifier) @definition)))
(export_statement (lexical_declaration (variable_declarator name: (identifier) @definition)))

(decorator (identifier) @decorator)
(decorator (_ function: (_) @decorator))
(decorator (_ arguments: (_ . (string) @argument)))

(variable_declarator value: (_ function: (identifier) @call))
(variable_declarator value: (_ function: (_ object: (identifier)) @call))
(variable_declarator value: (_ constructor: (_) @call))

; A route is a call statement whose last argument is a handler. A client's request is awaited, returned or assigned.
(expression_statement
  (_
    function: (_ property: (property_identifier) @_verb) @route
    arguments: (arguments
      . (string) @argument
      [(arrow_function) (function_expression) (identifier) (member_expression) (call_expression)] .))
  (#any-of? @_verb "get" "post" "put" "patch" "delete" "all"))
