/* A column of the series. Its one row serves series.csv, the summary, the report and the library. */
#ifndef DUET_MEASURE_COLUMN_H
#define DUET_MEASURE_COLUMN_H

#include "measure/monitor.h"

#include <string.h>

/* What a column can be of. A passage is a side or a cross-section. All but the domain start its name. */
enum { DUET_OF_DOMAIN = 1, DUET_OF_PASSAGE = 2, DUET_OF_SHAPE = 4, DUET_OF_WELL = 8 };

typedef struct {
    double cells, carried; /* of fluid, and the sum of the lattice's phase over them */
} duet_padding_sums;

/* What a value is made from. The sums and the reading are in lattice units. */
typedef struct {
    const duet_solver *solver;
    const duet_problem *problem;
    duet_units units;
    const duet_row_sums *sums;
    const duet_reading *reading; /* of the passage or shape; for the domain, of its sides' reactions */

    const duet_shape *shape; /* or NULL */

    /* Of two fluids. */
    double drops; /* their number; NaN if they were not counted */
    duet_padding_sums padding;
} duet_gauge;

static inline double duet_cell_area(const duet_gauge *gauge) { return gauge->units.dx * gauge->units.dx; }

static inline bool duet_lets_fluid_through(const duet_gauge *gauge) {
    return !gauge->shape ||
           gauge->problem->permeable_shapes[gauge->shape - gauge->problem->spec->geometry.shapes];
}

typedef struct duet_column {
    const char *name; /* NULL ends a table */
    unsigned of;
    const duet_column_kind *kind;
    double (*value)(const duet_gauge *gauge, int index); /* in the case's units; NaN for none */
    int index;                                /* such as an axis, for columns that share a function */
    bool (*applies)(const duet_gauge *gauge); /* NULL: always. The answer must hold for a whole stage */
    bool accumulates;                         /* over the steps, so that a rebuild must carry it over */
    const char *convergence_scale;            /* the column that its changes are charted against, or NULL */
} duet_column;

/* What follows a species' name and an underscore, in the name of its own column of this kind. */
static inline const char *duet_column_ending(const duet_column *column) {
    return column->name + (strncmp(column->name, "scalar_", strlen("scalar_")) == 0 ? strlen("scalar_") : 0);
}

#endif
