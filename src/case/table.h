/* A signal given as rows of time and value. */
#ifndef DUET_CASE_TABLE_H
#define DUET_CASE_TABLE_H

#include "case/pool.h"

typedef struct duet_table duet_table;

typedef struct {
    const char *value; /* the unit of the key, as in its duet_key */
    bool si;
} duet_table_units;

/* Converts from the units that the header gives, or refuses them. */
duet_status duet_table_read(duet_pool *pool, const char *path, duet_table_units units, duet_table **out);

/* Linear between rows and constant beyond them. At a repeated time, the later row holds. */
double duet_table_at(const duet_table *table, double time);

/* False past the last row. */
bool duet_table_row(const duet_table *table, size_t index, double *time, double *value);

#endif
