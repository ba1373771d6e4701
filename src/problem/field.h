/* A field of a result. Its one row serves frames, probes, pictures, exports and the library. */
#ifndef DUET_PROBLEM_FIELD_H
#define DUET_PROBLEM_FIELD_H

#include "base/colour_map.h"
#include "base/error.h"
#include "base/range.h"

typedef struct duet_problem duet_problem;
typedef struct duet_field duet_field;

/* A value for each cell. One stands for all if `values` is NULL. */
typedef struct {
    double *values;
    double uniform;
} duet_cells;

/* A value in the case's units is offset + scale x that of a lattice array. */
typedef struct {
    int array;
    double scale, offset;
} duet_conversion;

/* What some columns of the series measure. They share a chart. */
typedef struct {
    const char *title; /* of the chart; NULL if there is none */
    const char *symbol, *si_units;
    bool is_rate; /* it is of the step that has just ended, so its 0 at step 0 means nothing */
} duet_column_kind;

struct duet_field {
    const char *name, *si_units, *long_name;

    /* NULL in a field that is not stored, but derived from the velocity when a result is read. */
    duet_conversion (*conversion)(const duet_problem *problem, const duet_field *field);
    int array; /* a duet_cell_array */

    /* Its values at step 0, for free(). NULL in a field that follows from others. */
    duet_status (*initial)(const duet_problem *problem, const duet_field *field, duet_cells *out,
                           duet_error *err);
    int initial_array;     /* where the start reads them, if not in `array` */
    duet_range allowed;    /* to be written; all 0 if anything is */
    bool is_carried;       /* it is what g carries */
    size_t species;        /* whose lattice holds it */
    bool is_dissolved;     /* in two fluids; a write of it takes a rebuild */
    bool shapes_interface; /* a write of it takes a rebuild */

    double (*on_host)(const duet_problem *problem,
                      size_t cell); /* of one that no lattice holds; in solids too */

    /* What the lattice's array lacks of it at a place; may be NULL. */
    double (*unstored)(const duet_problem *problem, double x, double y);
    /* For a field that not every case of its model has: which do, and what the others lack. */
    bool (*applies)(const duet_case *spec);
    const char *needs;
    const duet_column_kind *at_probes; /* NULL if probes leave it out */

    const char *name_per_density; /* its long name in a case with no density, if its units hold a mass */

    const char *heading, *symbol; /* in pictures */
    duet_colour_map map;
    bool singular;  /* may spike at corners, so that its extremes are a poor guide to its range */
    bool is_detail; /* left out of an overview that has the carried field */
};

#endif
