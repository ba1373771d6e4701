pkg_check_modules(CASE_LIBRARIES REQUIRED IMPORTED_TARGET libconfig>=1.5 muparser>=2.3.3 libxxhash>=0.8)

add_library(duet_case STATIC
  arrays.c case.c cell_number.c density.c head.c expression.c field_names.c files.c formula.c group.c heading.c items.c keys.c
  override.c parse.c picture.c pool.c record.c reference.c rules.c schema.c sheet.c sides.c simple.c source.c species.c spelling.c
  table.c tree.c unit.c unknown.c value.c varying.c)
target_link_libraries(duet_case PUBLIC duet_base PRIVATE Threads::Threads PkgConfig::CASE_LIBRARIES)
