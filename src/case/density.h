/* An SI case may leave flow.density out where that would only scale some outputs. They are then per density.
 */
#ifndef DUET_CASE_DENSITY_H
#define DUET_CASE_DENSITY_H

#include "case/keys.h"

#define DUET_PRESSURE_PER_DENSITY "m^2/s^2"

/* Refuses a case that is per density, but whose flow or pressure would depend on it otherwise. `fluid_group`
 * is the group that gives a second fluid, or NULL. */
duet_status duet_check_density(const duet_reader *reader, const char *fluid_group);

/* Fails, saying that `what` needs a density. */
duet_status duet_ask_for_density(const char *what, duet_error *err);

/* What becomes of these SI units in a case that is per density; NULL if they hold no mass. */
const char *duet_units_per_density(const char *si_units);

#endif
