/* The models that Duet has. Other folders reach them only from here. */
#ifndef DUET_MODELS_REGISTRY_H
#define DUET_MODELS_REGISTRY_H

#include "measure/column.h"

/* Ends with NULL. */
extern const duet_model *const duet_models[];

/* What the models of a case declare. The second takes only the flow and its medium. */
duet_physics duet_physics_of(const duet_case *spec);
duet_physics duet_flow_physics_of(const duet_case *spec);

/* The row of that name in any model, or NULL. The field may be a derived one. */
const duet_field *duet_find_field(const char *name);
/* The same for a name in a result, where any other is that of a species. */
const duet_field *duet_find_stored_field(const char *name);
const duet_column *duet_find_column(const char *name);

/* Reads a case that the user wrote again, with the overrides and arrays of `changes`. Messages keep the
 * places of `original`, which must outlive the new case. */
duet_status duet_case_vary(const duet_case *original, duet_case_source changes, duet_case **out,
                           duet_error *err);

/* Every key with its type, default, range, unit and meaning, as plain text or Markdown tables. For free(). */
char *duet_key_reference(bool markdown, duet_error *err);

#endif
