(preproc_include path: [(string_literal) (system_lib_string)] @import)

(struct_specifier name: (type_identifier) @definition body: (field_declaration_list))
(_ declarator: (function_declarator declarator: (identifier) @definition) body: (compound_statement))
(function_declarator declarator: (identifier) @start (#eq? @start "main"))
