/* A case with `species` is read once for each, as a case whose `scalar` is that species. Every reading goes
 * through all the values, so that any of them has the whole case's text and identity. */
#ifndef DUET_CASE_SPECIES_H
#define DUET_CASE_SPECIES_H

#include "case/reader.h"

/* Before any key is read: lists the names, and lets this reading's species stand in for `scalar`. */
duet_status duet_find_species(duet_reader *reader);

/* Refuses a name that the case does not have. */
duet_status duet_species_named(const duet_reader *reader, const duet_node *node, const char *name,
                               size_t *index);

/* Whether a condition is a group with a value for each of some species. */
bool duet_is_by_species(const duet_reader *reader, const duet_key *key, const duet_node *node);

/* Only this reading's species reaches the destination. */
duet_status duet_read_by_species(duet_reader *reader, const duet_key *key, duet_node *group,
                                 void *destination);

#endif
