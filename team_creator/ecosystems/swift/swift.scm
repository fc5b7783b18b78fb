(import_declaration (identifier) @import)

(class_declaration name: (type_identifier) @definition)
(protocol_declaration name: (type_identifier) @definition)
(inheritance_specifier) @base
(attribute) @decorator
