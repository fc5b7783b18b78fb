(class_specifier name: (type_identifier) @definition body: (field_declaration_list))
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
