/* A signal given as rows of time and value. */
#ifndef DUET_CASE_TABLE_H
#define DUET_CASE_TABLE_H

#include "case/pool.h"

typedef struct duet_table duet_table;

duet_status duet_table_read(duet_pool *pool, const char *path, duet_table **out);

/* Linear between rows and constant beyond them. At a repeated time, the later row holds. */
double duet_table_at(const duet_table *table, double time);

#endif
