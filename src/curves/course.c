#include "curves/course.h"

#include "base/memory.h"
#include "curves/cut_off.h"
#include "curves/depth.h"
#include "curves/holes.h"

#include <stdlib.h>

const char *const duet_branch_names[] = {"drainage", "imbibition"};
const char *const duet_curve_columns[] = {"saturation", "capillary_pressure", "relative_permeability0",
                                          "relative_permeability1"};

/* A branch ends when less of the pores is left to take: corners would yield it only at absurd pressures. */
static const double LAST_SHARE = 1e-3;

/* The row before a jump is short of the jump's pressure by this share. */
static const double JUST_SHORT = 1e-3;

/* From one equilibrium to the next, over the pressure. */
static const double STEEP_RISE = 0.05;

typedef struct {
    duet_course *course;
    const duet_displacement *displacement;
    int branch;
    size_t *gains; /* of each level, in cells */
    size_t held;   /* by the invader */
} tally;

static double last_saturation(const tally *t) {
    return t->course->rows[t->course->count - 1].values[DUET_CURVE_SATURATION];
}

static double saturation_of(const tally *t) {
    const size_t pores = t->course->geometry->fluid_cells;
    return (double)(t->branch == DUET_DRAINAGE ? t->held : pores - t->held) / (double)pores;
}

static double pressure_at(const tally *t, double curvature) {
    const double depth = t->displacement->depth,
                 in_plane =
                     (t->branch == DUET_DRAINAGE ? curvature : 0 - curvature) / t->course->geometry->dx;
    const duet_specimen *specimen = t->course->specimen;
    const double tension = t->displacement->surface_tension;
    if (specimen->is_mixed_at_depth)
        return tension * specimen->in_plane.tension_share * in_plane + duet_depth_pressure(t->displacement);
    return tension *
           (depth > 0 ? duet_curvature_at_depth(in_plane, specimen->cosines.uniform, depth) : in_plane);
}

duet_status duet_course_add(duet_course *course, duet_curve_row row, duet_error *err) {
    duet_curve_row *rows = duet_grow(course->rows, course->count, &course->capacity, sizeof *rows, err);
    if (!rows) return DUET_E_MEMORY;
    course->rows = rows;
    rows[course->count++] = row;
    return DUET_OK;
}

static duet_status add_row(const tally *t, int32_t level, double curvature, duet_error *err) {
    const duet_curve_row row = {t->branch, level, curvature,
                                .values = {saturation_of(t), pressure_at(t, curvature), NAN, NAN}};
    return duet_course_add(t->course, row, err);
}

/* Counts the cells, and ends the branch. */
static void count_gains(tally *t) {
    const duet_geometry *geometry = t->course->geometry;
    duet_invasion *invasion = &t->course->branches[t->branch];
    int32_t *levels = invasion->levels;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++) {
        t->held += levels[cell] == DUET_HELD_AT_START;
        if (levels[cell] >= 0 && levels[cell] != DUET_NEVER_REACHED) t->gains[levels[cell]]++;
    }
    for (size_t left = 0; invasion->level_count > 0; invasion->level_count--)
        if ((double)(left += t->gains[invasion->level_count - 1]) >
            LAST_SHARE * (double)geometry->fluid_cells)
            break;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
        if (levels[cell] >= invasion->level_count) levels[cell] = DUET_NEVER_REACHED;
}

static double just_short_of(double curvature) { return curvature - JUST_SHORT * fabs(curvature); }

static double first_curvature(const tally *t) {
    const duet_invasion *invasion = &t->course->branches[t->branch];
    if (t->branch == DUET_IMBIBITION) return invasion->least_curvature;
    for (int32_t level = 0; level < invasion->level_count; level++)
        if (t->gains[level]) return fmin(just_short_of(invasion->curvatures[level]), 0);
    return 0;
}

static bool is_knee(const tally *t, double reached, double next) {
    return next - reached > STEEP_RISE * fabs(next) &&
           fabs(saturation_of(t) - last_saturation(t)) >= t->displacement->row_spacing / 10;
}

/* A row wherever the saturation has changed by the spacing, on each side of a jump of half as much, and
 * before a steep rise. */
static duet_status choose_rows(tally *t, duet_error *err) {
    const duet_invasion *invasion = &t->course->branches[t->branch];
    const double spacing = t->displacement->row_spacing;
    double shown = first_curvature(t), reached = shown;
    DUET_TRY(add_row(t, DUET_HELD_AT_START, shown, err));
    for (int32_t level = 0, last = DUET_HELD_AT_START; level < invasion->level_count; level++) {
        if (!t->gains[level]) continue;
        const double curvature = invasion->curvatures[level],
                     before = fmax(just_short_of(curvature), reached);
        const bool jumps = (double)t->gains[level] >= spacing / 2 * (double)t->course->geometry->fluid_cells;
        if (is_knee(t, reached, curvature)) DUET_TRY(add_row(t, last, shown = reached, err));
        if (jumps && before > shown) DUET_TRY(add_row(t, last, before, err));
        t->held += t->gains[level];
        reached = curvature;
        last = level;
        if (jumps || level == invasion->level_count - 1 ||
            fabs(saturation_of(t) - last_saturation(t)) >= spacing)
            DUET_TRY(add_row(t, level, shown = curvature, err));
    }
    return DUET_OK;
}

static duet_invasion drainage_of(const duet_specimen *specimen) {
    return (duet_invasion){DUET_LEFT,
                           specimen->is_mixed_at_depth ? specimen->in_plane.cosines : specimen->cosines,
                           .least_curvature = -INFINITY, .pauses = specimen->displacement.pauses};
}

static duet_invasion imbibition_after(const duet_invasion *drainage) {
    const double reached = drainage->level_count ? drainage->curvatures[drainage->level_count - 1] : 0;
    return (duet_invasion){DUET_RIGHT, drainage->cosines, .least_curvature = -reached};
}

static duet_status follow_branch(tally *t, const duet_shore *shore, duet_error *err) {
    const duet_geometry *geometry = shore->geometry;
    const duet_invasion *drainage = &t->course->branches[DUET_DRAINAGE];
    duet_invasion *invasion = &t->course->branches[t->branch];
    const bool returns = t->branch == DUET_IMBIBITION;
    *invasion = returns ? imbibition_after(drainage) : drainage_of(t->course->specimen);
    const size_t cells = geometry->nx * geometry->ny;
    if (!(invasion->levels = duet_allocate(cells, sizeof *invasion->levels, "the fluids", err)))
        return DUET_E_MEMORY;
    for (size_t cell = 0; cell < cells; cell++) {
        const bool is_held =
            returns && !geometry->solid[cell] && drainage->levels[cell] == DUET_NEVER_REACHED;
        invasion->levels[cell] = is_held ? DUET_HELD_AT_START : DUET_NEVER_REACHED;
    }
    DUET_TRY(duet_invade(shore, invasion, err));
    DUET_TRY(duet_keep_cut_off_cells(geometry, invasion, err));
    DUET_TRY(duet_fill_holes(geometry, invasion, err));
    t->gains = duet_allocate((size_t)invasion->level_count + 1, sizeof *t->gains, "the equilibria", err);
    if (!t->gains) return DUET_E_MEMORY;
    count_gains(t);
    return choose_rows(t, err);
}

duet_status duet_course_follow(const duet_specimen *specimen, duet_course *out, duet_error *err) {
    const duet_geometry *geometry = &specimen->geometry;
    const duet_displacement *displacement = &specimen->displacement;
    *out = (duet_course){specimen, .geometry = geometry};
    duet_shore shore;
    duet_status status = duet_shore_trace(geometry, &shore, err);
    for (int branch = 0; branch <= displacement->returns && status == DUET_OK; branch++) {
        tally t = {out, displacement, .branch = branch};
        status = follow_branch(&t, &shore, err);
        free(t.gains);
    }
    duet_shore_free(&shore);
    return status;
}

void duet_course_free(duet_course *course) {
    for (int branch = 0; branch < DUET_BRANCHES; branch++) {
        free(course->branches[branch].levels);
        free(course->branches[branch].curvatures);
    }
    free(course->rows);
    *course = (duet_course){0};
}
