(import_statement "type" source: (string) @import.types)
(export_statement "type" source: (string) @import.types)
(import_specifier "type" name: (identifier) @import.type)
(import_require_clause source: (string) @import)

(abstract_class_declaration name: (type_identifier) @definition)
(extends_clause value: (_) @base)
