(import_statement name: (dotted_name) @import)
(import_statement name: (aliased_import name: (dotted_name) @import))
(import_from_statement module_name: (_) @import)
(import_from_statement name: (dotted_name) @import.name)
(import_from_statement name: (aliased_import name: (dotted_name) @import.name))
(module (if_statement condition: [(identifier) (attribute)] @_flag consequence: (block) @import.types)
  (#match? @_flag "TYPE_CHECKING$"))

(module (class_definition name: (identifier) @definition))
(module (function_definition name: (identifier) @definition))
(module (decorated_definition definition: (_ name: (identifier) @definition)))
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(class_definition superclasses: (argument_list (keyword_argument name: (identifier) @field value: (true))))

(decorator [(identifier) (attribute)] @decorator)
(decorator (_ function: (_) @decorator))
(decorator (_ arguments: (_ . (string) @argument)))

; Calls and assignments in class bodies, URL tables and module scope.
(class_definition body: (_ (_ (assignment right: (_ function: (_) @call)))))
(class_definition body: (_ (_ (assignment left: (identifier) @field right: (string)))))
(module (_ (assignment left: (identifier) @field right: [(list) (attribute) (binary_operator)])))
(module (_ (assignment right: (_ function: (identifier) @call))))
(assignment right: (_ function: (_ attribute: (identifier) @_name) @call) (#eq? @_name "ArgumentParser"))
(with_item value: (_ function: (identifier) @call))
(with_item value: (as_pattern . (_ function: (identifier) @call)))
(expression_statement (_ function: (_ attribute: (identifier) @call)))

(decorator (_ function: (attribute) @route arguments: (_ . (string) @argument))
  (#match? @route "\\.(route|api_route|get|post|put|patch|delete|websocket)$")
  (#match? @argument "^.(/|.$)"))

(module (if_statement condition: (_ . (identifier) @start operators: _ (string)))
  (#eq? @start "__name__"))
