/* The job of kernels/coupling.h. It runs on the first species' lattice, and reaches the others through that
 * one's table. */
#ifndef DUET_JOBS_COUPLE_SPECIES_H
#define DUET_JOBS_COUPLE_SPECIES_H

#include "kernels/jobs/species_cells.h"
#include "kernels/physics/chemistry/reactor.h"

enum { DUET_JOB_LANES = sizeof(duet_vec) / sizeof(duet_real) };

DUET_KERNEL_INLINE duet_wide duet_lanes_of(const duet_vec *values, int first) {
    return duet_load_wide((const duet_real *)values + first);
}

/* Solid cells and a run that has diverged have no values to react. */
DUET_KERNEL_INLINE duet_wide duet_sound_lanes(const duet_vec *values, int first, duet_wide is_fluid,
                                              double other) {
    const duet_wide own = duet_lanes_of(values, first);
    return duet_where(duet_where(DUET_HUGE - duet_magnitude(own), is_fluid, duet_widen(0)), own,
                      duet_widen(other));
}

/* Sets the changes of values 0 to `directions` - 1. */
DUET_KERNEL_INLINE void duet_find_changes_in_fluid(const duet_coupling *coupling,
                                                   const duet_common_cell *common, int directions,
                                                   duet_species_cell *species) {
    duet_wide mobility[DUET_MOST_SPECIES], sources[DUET_MOST_SPECIES], before[DUET_MOST_SPECIES],
        c[DUET_MOST_SPECIES];
    const duet_reaction_set set = duet_reaction_set_of(coupling, DUET_IN_FLUID, mobility, sources);
    for (int first = 0; first < DUET_JOB_LANES; first += DUET_WIDE_LANES) {
        const duet_wide is_fluid = duet_lanes_of(&common->is_fluid, first);
        for (int k = 0; k < coupling->species_count; k++)
            mobility[k] = duet_where(
                is_fluid, duet_lanes_of(&species[k].porosity, first) / duet_lanes_of(&species[k].mass, first),
                duet_widen(1));
        for (int k = 0; k < coupling->species_count; k++)
            sources[k] = duet_sound_lanes(&species[k].source, first, is_fluid, 0);
        for (int i = 0; i < directions; i++) {
            for (int k = 0; k < coupling->species_count; k++)
                before[k] = c[k] = duet_sound_lanes(&species[k].value[i], first, is_fluid, 0);
            if (coupling->lag < coupling->steps)
                duet_make_up_lag(&set, coupling->lag, coupling->steps, !coupling->is_stiff, c);
            else
                duet_react_for(&set, coupling->steps, c);
            for (int k = 0; k < coupling->species_count; k++)
                duet_store_wide((duet_real *)&species[k].change[i] + first, c[k] - before[k]);
        }
    }
}

/* Sets change 0 to what the lag brings, and change 1 to what a step takes. */
DUET_KERNEL_RARE void duet_find_changes_on_walls(const duet_job_cell *cell, const duet_common_cell *common,
                                                 duet_species_cell *species) {
    const duet_species_table *table = cell->params->species;
    const duet_coupling *coupling = &table->coupling;
    duet_wide mass[DUET_MOST_SPECIES] = {0}, conductance[DUET_MOST_SPECIES] = {0}, c[DUET_MOST_SPECIES] = {0},
              change[DUET_MOST_SPECIES];
    for (int first = 0; first < DUET_JOB_LANES; first += DUET_WIDE_LANES) {
        const duet_wide is_fluid = duet_lanes_of(&common->is_fluid, first),
                        area = duet_load_wide(
                            duet_cell_value_at(cell->params, DUET_REACTING_AREA, &cell->site) + first),
                        closeness = duet_load_wide(
                            duet_cell_value_at(cell->params, DUET_REACTING_CLOSENESS, &cell->site) + first);
        for (int k = 0; k < coupling->species_count; k++) {
            const duet_params *p = &table->blocks[k];
            const duet_vec diffusivity = DUET_COEFFICIENTS(p)[DUET_SCALAR_WEIGHT] * species[k].porosity *
                                         duet_load_property(p, true, DUET_MOLECULAR, &cell->site);
            c[k] = duet_sound_lanes(&species[k].c, first, is_fluid, 0);
            mass[k] = duet_sound_lanes(&species[k].mass, first, is_fluid, 1);
            conductance[k] = coupling->steps * closeness * duet_lanes_of(&diffusivity, first);
        }
        duet_react_on_walls(coupling, duet_where(is_fluid, coupling->steps * area, duet_widen(0)), mass,
                            conductance, c, change);
        duet_follow_trend(coupling->species_count, change, coupling->lag / coupling->steps, c);
        for (int k = 0; k < coupling->species_count; k++) {
            duet_store_wide((duet_real *)&species[k].change[0] + first,
                            c[k] - duet_sound_lanes(&species[k].c, first, is_fluid, 0));
            duet_store_wide((duet_real *)&species[k].change[1] + first,
                            0.0 - change[k] * mass[k] / coupling->steps);
        }
    }
}

DUET_KERNEL_INLINE void duet_react_cells_on_walls(const duet_job_cell *cell, const duet_common_cell *common,
                                                  duet_species_cell *species) {
    const duet_params *p = cell->params;
    const duet_coupling *coupling = &p->species->coupling;
    if (!p->fields[DUET_REACTING_AREA] ||
        !duet_any_above(duet_load(duet_cell_value_at(p, DUET_REACTING_AREA, &cell->site)), 0))
        return;
    duet_find_changes_on_walls(cell, common, species);
    for (int k = 0; k < coupling->species_count; k++) {
        const duet_job_cell own = duet_cell_of_species(cell, k);
        if (coupling->task == DUET_COUPLE)
            duet_add_on_walls(&own, common, &species[k]);
        else
            duet_store(duet_cell_value_at(own.params, DUET_SURFACE_UPTAKE, &cell->site),
                       species[k].change[1]);
        species[k].value[0] = species[k].c += species[k].change[0];
    }
}

DUET_KERNEL_INLINE void duet_find_shares(const duet_species_table *table, const duet_common_cell *common,
                                         const duet_species_cell *species, duet_vec *shares) {
    for (int i = 1; i < DUET_Q; i++) {
        shares[i] = duet_splat(1);
        for (int k = 0; k < table->coupling.species_count; k++)
            if (table->coupling.negligible[k] > 0)
                shares[i] =
                    duet_min(shares[i], duet_moving_base(&table->blocks[k], common, i) / species[k].mass);
        shares[i] = duet_max(shares[i], duet_splat(0));
    }
    shares[0] = (duet_real)1 - duet_moving_total(shares);
}

DUET_KERNEL_INLINE void duet_react_populations(const duet_job_cell *cell, const duet_common_cell *common,
                                               duet_species_cell *species) {
    const duet_coupling *coupling = &cell->params->species->coupling;
    duet_vec shares[DUET_Q];
    if (coupling->has_thin_fronts) duet_find_shares(cell->params->species, common, species, shares);
    for (int k = 0; k < coupling->species_count && coupling->has_thin_fronts; k++) {
        const duet_job_cell own = duet_cell_of_species(cell, k);
        duet_split_by_direction(&own, common, shares, &species[k]);
    }
    duet_find_changes_in_fluid(coupling, common, coupling->has_thin_fronts ? DUET_Q : 1, species);
    for (int k = 0; k < coupling->species_count; k++) {
        const duet_job_cell own = duet_cell_of_species(cell, k);
        if (coupling->has_thin_fronts)
            duet_add_in_fluid(&own, common, shares, &species[k]);
        else
            duet_add_in_fluid(&own, common, NULL, &species[k]);
    }
}

/* What the flow has carried through a metered link has then reacted as far as the fields have. */
DUET_KERNEL_RARE void duet_react_fluxes(const duet_job_cell *cell, const duet_params *p, duet_vec change) {
    const int32_t *roles = p->roles + cell->site.row + cell->site.column[1];
    duet_real changes[DUET_JOB_LANES];
    duet_store(changes, change);
    for (int lane = 0; lane < DUET_JOB_LANES && cell->site.column[1] + lane < (p->turned ? p->ny : p->nx);
         lane++) {
        for (int k = 0; roles[lane] >= 0 && k < p->special_cells[roles[lane]].link_count; k++) {
            const duet_link *link = p->links + p->special_cells[roles[lane]].first_link + k;
            if (link->tally == DUET_NO_TALLY) continue;
            duet_tally *tally = &p->tallies[link->tally];
            if (link->passes_fluid ? tally->volume < 0 : link->scalar_rule == DUET_SCALAR_LINK_OPEN)
                tally->scalar += tally->volume * changes[lane];
        }
    }
}

DUET_KERNEL_INLINE void duet_react_fields(const duet_job_cell *cell, const duet_common_cell *common,
                                          duet_species_cell *species) {
    const duet_species_table *table = cell->params->species;
    duet_find_changes_in_fluid(&table->coupling, common, 1, species);
    for (int k = 0; k < table->coupling.species_count; k++) {
        const duet_vec c = species[k].c + species[k].change[0],
                       is_rounding = duet_min(-c, c + (duet_real)table->coupling.negligible[k]);
        duet_store(duet_cell_value_at(&table->blocks[k], DUET_SCALAR, &cell->site),
                   duet_select_above(is_rounding, duet_splat(0), c));
        if (table->coupling.steps > 1) duet_react_fluxes(cell, &table->blocks[k], species[k].change[0]);
    }
}

/* It holds for the coming steps, so it is extrapolated to their middle, as by Adams and Bashforth. */
DUET_KERNEL_INLINE void duet_share_lift(const duet_job_cell *cell, const duet_species_cell *species) {
    const duet_species_table *table = cell->params->species;
    const duet_coupling *coupling = &table->coupling;
    duet_real *earlier = duet_cell_value_at(cell->params, DUET_EARLIER_LIFT, &cell->site);
    duet_vec lift = duet_splat(0);
    for (int k = 0; k < coupling->species_count; k++)
        lift = duet_scale_add((duet_real)coupling->lifts[k], species[k].c, lift);
    const duet_vec foreseen =
        coupling->task == DUET_START_LIFT
            ? lift
            : duet_scale_add((duet_real)coupling->foresight, lift - duet_load(earlier), lift);
    duet_store(earlier, lift);
    for (int k = 0; k < coupling->species_count; k++)
        duet_store(duet_cell_value_at(&table->blocks[k], DUET_LIFT, &cell->site), foreseen);
}

DUET_KERNEL_RARE void duet_couple_species(const duet_job_cell *cell) {
    const duet_params *p = cell->params;
    const duet_coupling *coupling = &p->species->coupling;
    const int32_t *roles = p->roles + cell->site.row + cell->site.column[1];
    duet_real is_fluid[DUET_JOB_LANES];
    for (int lane = 0; lane < DUET_JOB_LANES; lane++) is_fluid[lane] = roles[lane] != DUET_ROLE_SOLID;
    duet_common_cell common;
    common.is_fluid = duet_load(is_fluid);
    if (duet_has_ports(p->variant))
        common.is_fluid =
            duet_select_above(duet_load(duet_cell_value_at(p, DUET_SOLID_CAPACITY, &cell->site)),
                              duet_splat(0), common.is_fluid);
    if (!duet_any_above(common.is_fluid, 0)) return;

    duet_species_cell species[DUET_MOST_SPECIES];
    duet_load_common(cell, &common);
    for (int k = 0; k < coupling->species_count; k++) {
        const duet_job_cell own = duet_cell_of_species(cell, k);
        duet_load_species(&own, &common, coupling->task != DUET_COUPLE, &species[k]);
    }
    if (coupling->steps > 0) {
        duet_react_cells_on_walls(cell, &common, species);
        if (coupling->task == DUET_SHOW_REACTIONS)
            duet_react_fields(cell, &common, species);
        else if (coupling->first_reaction[DUET_ON_WALLS] > 0)
            duet_react_populations(cell, &common, species);
    }
    if (p->fields[DUET_LIFT] && coupling->task != DUET_SHOW_REACTIONS) duet_share_lift(cell, species);
}

#endif
