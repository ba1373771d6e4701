/* The equilibria that a displacement passes through, of which some become the rows of its curves. */
#ifndef DUET_CURVES_COURSE_H
#define DUET_CURVES_COURSE_H

#include "curves/invasion.h"
#include "curves/specimen.h"

enum { DUET_DRAINAGE, DUET_IMBIBITION, DUET_BRANCHES };
extern const char *const duet_branch_names[DUET_BRANCHES];

enum {
    DUET_CURVE_SATURATION,
    DUET_CURVE_PRESSURE,
    DUET_CURVE_PERMEABILITY,
    DUET_CURVE_COLUMNS = DUET_CURVE_PERMEABILITY + 2
};
extern const char *const duet_curve_columns[DUET_CURVE_COLUMNS];

typedef struct {
    int branch;
    int32_t level;
    double curvature;                  /* in the plane */
    double values[DUET_CURVE_COLUMNS]; /* in the case's units */
    double doubt; /* of a steady flow: by how much its relative permeabilities last changed */
} duet_curve_row;

typedef struct {
    const duet_specimen *specimen;
    const duet_geometry *geometry; /* its, or else the cells that the frames show */
    const double *phase; /* on the lattice, that of the last row, in place of the branches; or NULL */
    duet_invasion branches[DUET_BRANCHES];
    duet_curve_row *rows; /* their relative permeabilities are left to the caller */
    size_t count, capacity;
} duet_course;

/* Release *out whatever the status. */
duet_status duet_course_follow(const duet_specimen *specimen, duet_course *out, duet_error *err);
void duet_course_free(duet_course *course);

duet_status duet_course_add(duet_course *course, duet_curve_row row, duet_error *err);

/* Which fluid a pore's cell holds. */
static inline int duet_fluid_in(const duet_course *course, const duet_curve_row *row, size_t cell) {
    if (course->phase) return course->phase[cell] > 0.5;
    return (course->branches[row->branch].levels[cell] <= row->level) == (row->branch == DUET_DRAINAGE);
}

#endif
