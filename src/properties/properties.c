#include "properties/properties.h"

#include "properties/areas.h"
#include "properties/conductance.h"
#include "properties/wall_doubt.h"

#include <math.h>
#include <stdlib.h>

enum { ALONG_X = 1, ALONG_Y = 2, ALONG_BOTH = 3 };
enum { FLOW, DIFFUSION, TRANSPORTS };

/* The equations count their entries in an int. */
static const size_t MOST_FLUID_CELLS = 50000000;
static const double BYTES_PER_CELL = 50, BYTES_PER_FLUID_CELL = 3000;

typedef struct {
    duet_status status;
    duet_error error;
} outcome;

/* A sample between sealed sides needs one along each axis, and a periodic one needs one for both. */
typedef struct {
    unsigned axes;
    duet_conductance conductances[TRANSPORTS];
    outcome outcomes[TRANSPORTS];
} experiment;

static void perform(const duet_pores *pores, bool takes_every_cell, experiment *e) {
    static const duet_transport *const KINDS[TRANSPORTS] = {&duet_creeping_flow, &duet_diffusion};
    duet_islands islands;
    const duet_status found = e->outcomes[0].status =
        duet_islands_find(pores, e->axes, &islands, &e->outcomes[0].error);
    for (int i = 0; i < TRANSPORTS && found == DUET_OK; i++) {
#pragma omp task shared(islands)
        e->outcomes[i].status = duet_conductance_measure(&islands, KINDS[i], takes_every_cell,
                                                         &e->conductances[i], &e->outcomes[i].error);
    }
#pragma omp taskwait
    free(islands.cells);
}

static void copy_entries(unsigned axes, duet_estimate from[2][2], duet_estimate to[2][2]) {
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            if (axes >> i & axes >> j & 1) to[i][j] = from[i][j];
}

static duet_estimate quotient(duet_estimate a, duet_estimate b) {
    if (b.value == 0) return (duet_estimate){INFINITY, 0};
    return (duet_estimate){a.value / b.value, (a.error + a.value * b.error / b.value) / b.value};
}

/* Of a tensor that is diagonal, or that passes flux in only one oblique direction. */
static void invert_entries(duet_estimate tensor[2][2], duet_estimate inverse[2][2]) {
    const bool is_oblique = tensor[0][1].value != 0;
    for (int i = 0; i < 2; i++) {
        inverse[i][i] =
            is_oblique ? (duet_estimate){INFINITY, 0} : quotient((duet_estimate){1, 0}, tensor[i][i]);
        inverse[i][!i] =
            is_oblique ? (duet_estimate){copysign(INFINITY, -tensor[0][1].value), 0} : tensor[0][1];
    }
}

static const char *reason_for(const duet_properties *p, int mode_count) {
    const bool passes[2] = {p->permeability[0][0].value > 0, p->permeability[1][1].value > 0};
    if (!passes[0] && !passes[1]) return "the pores do not connect along x or y";
    if (!passes[0]) return "the pores do not connect along x";
    if (!passes[1]) return "the pores do not connect along y";
    if (p->is_periodic && mode_count == 1)
        return "the pores connect along only one direction, which is oblique";
    return p->porosity.value == 1 ? "the picture has no solid" : NULL;
}

static void gather(const duet_pores *pores, experiment *experiments, duet_properties *p) {
    for (int i = 0; i < 2 && !p->is_periodic; i++)
        p->permeability[i][!i].error = p->relative_diffusivity[i][!i].error = NAN;
    for (experiment *e = experiments; e != experiments + 2; e++) {
        copy_entries(e->axes, e->conductances[FLOW].tensor, p->permeability);
        copy_entries(e->axes, e->conductances[DIFFUSION].tensor, p->relative_diffusivity);
        for (int i = 0; i < TRANSPORTS; i++)
            if (e->conductances[i].spacing > p->spacing) p->spacing = e->conductances[i].spacing;
    }
    for (int i = 0; i < 2 && p->is_periodic && !pores->wall_count; i++) {
        p->permeability[i][i].value = INFINITY;
        p->relative_diffusivity[i][i].value = 1;
    }
    if (experiments->conductances[DIFFUSION].mode_count == 2)
        copy_entries(ALONG_BOTH, experiments->conductances[DIFFUSION].inverse, p->formation_factor);
    else
        invert_entries(p->relative_diffusivity, p->formation_factor);
    for (int i = 0; i < 2; i++)
        p->tortuosity[i] = quotient(duet_porosity(pores, 1U << i), p->relative_diffusivity[i][i]);
    p->reason = reason_for(p, experiments->conductances[DIFFUSION].mode_count);
}

static void leave_cells(double dx, duet_properties *p) {
    p->specific_surface = duet_estimate_times(p->specific_surface, 1 / dx);
    p->pore_sizes.class_width *= dx;
    for (int i = 0; i < DUET_SIZE_MEASURES; i++)
        p->pore_sizes.measures[i] = duet_estimate_times(p->pore_sizes.measures[i], dx);
    for (int i = 0; i < 4; i++)
        p->permeability[i / 2][i % 2] = duet_estimate_times(p->permeability[i / 2][i % 2], dx * dx);
}

static duet_status pass_on(const outcome *part, duet_error *err) {
    if (part->status != DUET_OK) *err = part->error;
    return part->status;
}

static duet_status measure(const duet_pores *pores, bool takes_every_cell, duet_properties *p,
                           duet_error *err) {
    experiment experiments[2] = {{.axes = ALONG_X}, {.axes = ALONG_Y}};
    if (p->is_periodic) {
        experiments[0].axes = pores->wall_count ? ALONG_BOTH : 0;
        experiments[1].axes = 0;
    }
    for (int i = 0; i < 2; i++) {
        if (!experiments[i].axes || duet_porosity(pores, experiments[i].axes).value == 0) continue;
#pragma omp task shared(experiments)
        perform(pores, takes_every_cell, &experiments[i]);
    }
    p->porosity = duet_porosity(pores, 0);
    p->connected_porosity = duet_porosity(pores, ALONG_BOTH);
    p->specific_surface = duet_specific_surface(pores);
    const duet_status sized = duet_pore_sizes_measure(pores, &p->pore_sizes, err);
#pragma omp taskwait
    DUET_TRY(sized);
    for (int i = 0; i < 2 * TRANSPORTS; i++) DUET_TRY(pass_on(&experiments[i % 2].outcomes[i / 2], err));
    gather(pores, experiments, p);
    leave_cells(pores->geometry->dx, p);
    return DUET_OK;
}

double duet_properties_memory(const duet_geometry *geometry) {
    return BYTES_PER_CELL * (double)geometry->nx * (double)geometry->ny +
           BYTES_PER_FLUID_CELL * (double)geometry->fluid_cells;
}

duet_status duet_properties_measure(const duet_geometry *geometry, bool takes_every_cell,
                                    duet_properties *out, duet_error *err) {
    if (geometry->fluid_cells > MOST_FLUID_CELLS)
        return duet_fail(
            err, DUET_E_INPUT,
            "the pores have %zu cells, and %zu is the most. Use geometry.crop, or lower geometry.refine.",
            geometry->fluid_cells, MOST_FLUID_CELLS);
    const size_t refine = geometry->placement.refine;
    *out = (duet_properties){{geometry->nx / refine, geometry->ny / refine},
                             geometry->spec->geometry.pixel,
                             .is_periodic = geometry->periodic[0],
                             .spacing = 1};
    duet_pores pores;
    duet_status status = duet_pores_find(geometry, &pores, err);
    if (status == DUET_OK) status = duet_doubt_walls(&pores, err);
    if (status == DUET_OK) status = measure(&pores, takes_every_cell || refine > 1, out, err);
    duet_pores_free(&pores);
    return status;
}
