/* The rules of links on solids, and beside those that move. Both complete a rule that duet_rule_for has
 * begun. */
#ifndef DUET_LATTICE_SOLID_LINKS_H
#define DUET_LATTICE_SOLID_LINKS_H

#include "lattice/link_rules.h"

duet_status duet_rule_on_solid(const duet_link_setting *setting, duet_link_place place, duet_link_rule *rule,
                               duet_error *err);
duet_status duet_rule_between_cells(const duet_link_setting *setting, duet_link_place place,
                                    duet_link_rule *rule, duet_error *err);

/* Whether their cells need nothing but bounce-back and wall numbers. */
bool duet_solids_are_plain(const duet_problem *problem);

#endif
