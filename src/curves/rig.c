#include "curves/rig.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PURPOSE "the sample's fields"

/* In cells. A wider sample gets a longer reservoir, so that the way across it costs next to no pressure. */
enum { SHORTEST_RESERVOIR = 16, WIDTHS_A_RESERVOIR = 16, GAUGE_DISTANCE = 4 };

/* A cell is clear of menisci if its phase is this near to 0 or 1. */
static const double PURITY = 0.01;

/* Of a pore, and of a cell, at most and at least. */
static const double MOST_REYNOLDS = 1, LEAST_OHNESORGE = 0.1;

static double viscosity_of(const duet_rig *rig, int fluid) {
    const duet_fluid own = rig->replica->specimen->fluids[fluid];
    return own.density * own.viscosity;
}

/* Viscosity x Darcy flux. */
static double stress_of(const duet_rig *rig) {
    const duet_displacement *displacement = &rig->replica->specimen->displacement;
    return displacement->capillary_number * displacement->surface_tension;
}

/* A creeping flow does not depend on the density, but a higher one lets the lattice take longer steps. A step
 * that the user chose is for the real fluids. */
static double creeping_density(const duet_rig *rig) {
    const duet_specimen *specimen = rig->replica->specimen;
    if (specimen->spec.si && specimen->spec.lattice.dt > 0)
        return fmax(specimen->fluids[0].density, specimen->fluids[1].density);
    const duet_geometry *geometry = &rig->replica->geometry;
    const double thinner = fmin(viscosity_of(rig, 0), viscosity_of(rig, 1)),
                 pore_speed =
                     (rig->drive.flux > 0 ? rig->drive.flux : stress_of(rig) / thinner) / geometry->porosity;
    return fmin(MOST_REYNOLDS * thinner / (pore_speed * fmax(rig->pore_width, geometry->dx)),
                pow(thinner / LEAST_OHNESORGE, 2) / (specimen->displacement.surface_tension * geometry->dx));
}

static void lay_out(duet_rig *rig, int entering) {
    const duet_specimen *specimen = rig->replica->specimen;
    const duet_geometry *geometry = &rig->replica->geometry;
    if (duet_has_steady_rows(specimen)) {
        rig->drive =
            (duet_drive){.gradient = stress_of(rig) / (rig->core_permeability * geometry->dx * geometry->dx)};
    } else {
        rig->drive = (duet_drive){.entering = entering, .flux = stress_of(rig) / viscosity_of(rig, entering)};
        rig->reservoir = duet_size_max(SHORTEST_RESERVOIR + (size_t)specimen->largest_cap,
                                       geometry->ny / WIDTHS_A_RESERVOIR);
    }
    rig->drive.density = creeping_density(rig);
    rig->nx = geometry->nx + rig->reservoir;
    rig->first_column = entering ? rig->reservoir : 0;
}

static size_t lattice_cell(const duet_rig *rig, size_t cell) {
    const size_t nx = rig->replica->geometry.nx;
    return cell / nx * rig->nx + rig->first_column + cell % nx;
}

static size_t lattice_cells(const duet_rig *rig) { return rig->nx * rig->replica->geometry.ny; }

static void add_reservoir(const duet_rig *rig, const double *of_replica, double in_reservoir, double *out) {
    const duet_geometry *geometry = &rig->replica->geometry;
    for (size_t cell = 0; cell < lattice_cells(rig); cell++) out[cell] = in_reservoir;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
        out[lattice_cell(rig, cell)] = of_replica[cell];
}

static duet_status make_case(duet_rig *rig, duet_error *err) {
    const duet_replica *replica = rig->replica;
    double *pores = duet_allocate(lattice_cells(rig), 2 * sizeof *pores, PURPOSE, err);
    if (!pores) return DUET_E_MEMORY;
    double *angles = replica->angles ? pores + lattice_cells(rig) : NULL;
    add_reservoir(rig, replica->pores, 1, pores);
    if (angles) add_reservoir(rig, replica->angles, 90, angles);
    duet_drive drive = rig->drive;
    drive.pores = (duet_array){NULL, pores, rig->nx, replica->geometry.ny};
    drive.angles = (duet_array){NULL, angles, rig->nx, replica->geometry.ny};
    const duet_status status =
        replica->specimen->displacement.plain_case(replica->specimen->given, &drive, &rig->spec, err);
    free(pores);
    return status;
}

static duet_status plan(duet_rig *rig, int entering, const double *phase, const duet_scales *resumed,
                        duet_error *err) {
    duet_rig_close(rig);
    lay_out(rig, entering);
    DUET_TRY(make_case(rig, err));
    duet_initial_state initial = {{rig->nx, rig->replica->geometry.ny, .count = 0}, .resumed = resumed};
    if (phase) {
        double *start = duet_give_field(&initial.given, "phase", err);
        if (!start) return DUET_E_MEMORY;
        add_reservoir(rig, phase, entering, start);
        /* A sharp start is given the profile of an interface. */
        for (size_t cell = 0; cell < lattice_cells(rig); cell++) start[cell] = start[cell] > 0.5;
    }
    return duet_simulation_plan(rig->spec, rig->engine, &initial, rig->notes, &rig->simulation, err);
}

duet_status duet_rig_plan(duet_rig *rig, int entering, const double *phase, const duet_scales *resumed,
                          duet_error *err) {
    if (rig->pore_width == 0) {
        /* The density depends on what a plan finds of the pores, so the first is only a trial. */
        const size_t note_count = rig->notes->count;
        DUET_TRY(plan(rig, 1, NULL, NULL, err));
        rig->pore_width = rig->simulation->problem->survey.pore_width;
        rig->notes->count = note_count;
    }
    return plan(rig, entering, phase, resumed, err);
}

void duet_rig_close(duet_rig *rig) {
    duet_simulation_destroy(rig->simulation);
    duet_case_free(rig->spec);
    rig->simulation = NULL;
    rig->spec = NULL;
}

double duet_pore_volume_time(const duet_rig *rig) {
    const duet_geometry *geometry = &rig->replica->geometry;
    const double flux = rig->drive.flux > 0
                            ? rig->drive.flux
                            : stress_of(rig) / fmax(viscosity_of(rig, 0), viscosity_of(rig, 1));
    return geometry->porosity * (double)geometry->nx * geometry->dx / flux;
}

static double inlet_pressure(const duet_rig *rig, const double *phase, const double *pressure) {
    const int entering = rig->drive.entering;
    const size_t ny = rig->replica->geometry.ny;
    double mean = NAN;
    for (size_t distance = GAUGE_DISTANCE; distance < rig->reservoir; distance++) {
        const size_t x = entering ? rig->reservoir - 1 - distance : rig->nx - rig->reservoir + distance;
        double sum = 0, clear_sum = 0, clear = 0;
        for (size_t cell = x; cell < lattice_cells(rig); cell += rig->nx) {
            sum += pressure[cell];
            if (fabs(phase[cell] - entering) > PURITY) continue;
            clear_sum += pressure[cell];
            clear++;
        }
        if (2 * clear > (double)ny) return clear_sum / clear;
        mean = sum / (double)ny;
    }
    return mean;
}

static duet_status read_into(const duet_rig *rig, double *fields, double *phase, duet_rig_reading *out,
                             duet_error *err) {
    const duet_geometry *geometry = &rig->replica->geometry;
    const size_t cells = lattice_cells(rig);
    DUET_TRY(duet_simulation_read(rig->simulation, "phase", fields, cells, err));
    if (rig->reservoir > 0)
        DUET_TRY(duet_simulation_read(rig->simulation, "pressure", fields + cells, cells, err));
    double sum = 0;
    for (size_t cell = 0; cell < geometry->nx * geometry->ny; cell++)
        sum += phase[cell] = geometry->solid[cell] ? 0 : fmin(fmax(fields[lattice_cell(rig, cell)], 0), 1);
    *out =
        (duet_rig_reading){sum / (double)geometry->fluid_cells, inlet_pressure(rig, fields, fields + cells)};
    return DUET_OK;
}

duet_status duet_rig_read(const duet_rig *rig, double *phase, duet_rig_reading *out, duet_error *err) {
    double *fields = duet_allocate(lattice_cells(rig), 2 * sizeof *fields, PURPOSE, err);
    const duet_status status = fields ? read_into(rig, fields, phase, out, err) : DUET_E_MEMORY;
    free(fields);
    return status;
}
