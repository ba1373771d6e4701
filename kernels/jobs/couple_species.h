/* The job of kernels/coupling.h. It runs on the first species' lattice, and reaches the others through that
 * one's table. */
#ifndef DUET_JOBS_COUPLE_SPECIES_H
#define DUET_JOBS_COUPLE_SPECIES_H

#include "kernels/jobs/seed_scalar.h"
#include "kernels/physics/chemistry/kinetics.h"

enum { DUET_JOB_LANES = sizeof(duet_vec) / sizeof(duet_real) };

/* One species in the job's cells. */
typedef struct {
    duet_real c[DUET_JOB_LANES], mass[DUET_JOB_LANES], porosity[DUET_JOB_LANES];
    duet_real diffusivity[DUET_JOB_LANES];
    duet_real in_fluid[DUET_JOB_LANES], on_walls[DUET_JOB_LANES]; /* what the reactions add to c */
    duet_real wall_rate[DUET_JOB_LANES];                          /* what the walls take of c in a step */
} duet_species_lanes;

DUET_KERNEL_INLINE bool duet_has_reactions(const duet_coupling *coupling, int from_kind) {
    return coupling->first_reaction[DUET_REACTION_KINDS] > coupling->first_reaction[from_kind];
}

/* The same cells of that species' lattice. Its coefficients are not set. */
DUET_KERNEL_INLINE duet_job_cell duet_cell_of_species(const duet_job_cell *first, int species) {
    const duet_species_table *table = first->params->species;
    const int stepped = duet_first_stepped(first->params->variant);
    duet_job_cell cell = *first;
    cell.params = &table->blocks[species];
    cell.current = (duet_real *)cell.params->populations[table->copies[species]][stepped] +
                   (first->current - (duet_real *)first->params->populations[table->copies[0]][stepped]);
    return cell;
}

DUET_KERNEL_INLINE duet_vec duet_sum_of_set(const duet_job_cell *cell, int first) {
    duet_vec set[DUET_Q];
    for (int i = 0; i < DUET_Q; i++) set[i] = duet_load(cell->current + (first + i) * cell->spacing);
    return duet_total(set);
}

/* `compression` is the fluid's mass beyond that at rest. */
DUET_KERNEL_INLINE void duet_load_species(const duet_job_cell *cell, bool is_recorded, duet_vec compression,
                                          duet_species_lanes *out) {
    const duet_params *p = cell->params;
    const duet_vec porosity = p->fields[DUET_POROSITY]
                                  ? duet_load(duet_cell_value_at(p, DUET_POROSITY, &cell->site))
                                  : duet_splat(1),
                   mass = porosity * duet_load_property(p, true, DUET_RETARDATION, &cell->site) + compression;
    duet_store(out->porosity, porosity);
    duet_store(out->mass, mass);
    duet_store(out->c, is_recorded ? duet_load(duet_cell_value_at(p, DUET_SCALAR, &cell->site))
                                   : duet_sum_of_set(cell, DUET_Q - duet_first_stepped(p->variant)) / mass);
    duet_store(out->diffusivity, DUET_COEFFICIENTS(p)[DUET_SCALAR_WEIGHT] * porosity *
                                     duet_load_property(p, true, DUET_MOLECULAR, &cell->site));
    duet_store(out->in_fluid, duet_splat(0));
    duet_store(out->on_walls, duet_splat(0));
    duet_store(out->wall_rate, duet_splat(0));
}

/* One cell's species, as the reactions need them. */
typedef struct {
    const duet_coupling *coupling;
    double mobility[DUET_MOST_SPECIES];
    double area, closeness; /* of its reacting walls: see DUET_REACTING_AREA */
    const duet_species_lanes *species;
    int lane;
} duet_reactor;

DUET_KERNEL_INLINE duet_reaction_set duet_reactions_of_kind(const duet_coupling *coupling, int kind,
                                                            const double *mobility) {
    const int32_t *first = coupling->first_reaction + kind;
    const duet_reaction_set set = {coupling->reactions + first[0], first[1] - first[0],
                                   coupling->species_count, mobility, coupling->negligible};
    return set;
}

DUET_KERNEL_INLINE void duet_react_in_fluid(const duet_reactor *reactor, double steps, double *c) {
    const duet_reaction_set instant =
                                duet_reactions_of_kind(reactor->coupling, DUET_INSTANT_IN_FLUID, reactor->mobility),
                            finite = duet_reactions_of_kind(reactor->coupling, DUET_IN_FLUID, reactor->mobility);
    duet_react_instantly(&instant, c);
    duet_react_for(&finite, steps, c);
    if (finite.count > 0) duet_react_instantly(&instant, c);
}

/* The rates are those on the wall itself. On the way there, a species falls by what the cell loses, and by
 * what drives that flux from the cell's centre. */
DUET_KERNEL_RARE void duet_react_on_walls(const duet_reactor *reactor, double steps, double *c) {
    const duet_coupling *coupling = reactor->coupling;
    double mobility[DUET_MOST_SPECIES], on_wall[DUET_MOST_SPECIES];
    for (int k = 0; k < coupling->species_count; k++) {
        const duet_species_lanes *species = &reactor->species[k];
        on_wall[k] = c[k];
        mobility[k] = 1.0 / species->mass[reactor->lane] +
                      1 / (steps * reactor->closeness * species->diffusivity[reactor->lane]);
    }
    const duet_reaction_set instant = duet_reactions_of_kind(coupling, DUET_INSTANT_ON_WALLS, mobility),
                            finite = duet_reactions_of_kind(coupling, DUET_ON_WALLS, mobility);
    duet_react_instantly(&instant, on_wall);
    if (finite.count > 0) {
        duet_react_at_equal_rates(&finite, steps * reactor->area, on_wall);
        duet_react_instantly(&instant, on_wall);
    }
    for (int k = 0; k < coupling->species_count; k++)
        c[k] += (on_wall[k] - c[k]) / (mobility[k] * reactor->species[k].mass[reactor->lane]);
}

/* Adds that share of a change, or as much as leaves nothing negative. */
DUET_KERNEL_INLINE void duet_follow_trend(int count, const double *from, const double *to, double share,
                                          double *c) {
    for (int k = 0; k < count; k++)
        if (c[k] + share * (to[k] - from[k]) < 0 && share * (to[k] - from[k]) < 0)
            share = duet_positive(c[k]) / (from[k] - to[k]);
    for (int k = 0; k < count; k++) c[k] += share * (to[k] - from[k]);
}

/* The populations may be ahead of the present step. Slow reactions can simply be run backwards. Stiff ones are
 * first brought to their equilibrium, from which the slow trend is followed back. */
DUET_KERNEL_RARE void duet_react_until_now(const duet_reactor *reactor, double *c) {
    const duet_coupling *coupling = reactor->coupling;
    const duet_reaction_set instant = duet_reactions_of_kind(coupling, DUET_INSTANT_IN_FLUID, reactor->mobility),
                            finite = duet_reactions_of_kind(coupling, DUET_IN_FLUID, reactor->mobility);
    if (instant.count == 0 && duet_react_explicitly(&finite, coupling->lag, c)) return;
    double now[DUET_MOST_SPECIES], ahead[DUET_MOST_SPECIES];
    duet_react_in_fluid(reactor, coupling->steps, c);
    for (int k = 0; k < coupling->species_count; k++) now[k] = ahead[k] = c[k];
    duet_react_in_fluid(reactor, coupling->steps, ahead);
    duet_follow_trend(coupling->species_count, now, ahead, coupling->lag / coupling->steps - 1, c);
}

DUET_KERNEL_INLINE void duet_react_in_lane(const duet_job_cell *cell, duet_species_lanes *species, int lane) {
    const duet_params *p = cell->params;
    const duet_coupling *coupling = &p->species->coupling;
    duet_reactor reactor;
    double c[DUET_MOST_SPECIES], before[DUET_MOST_SPECIES];
    reactor.coupling = coupling;
    reactor.species = species;
    reactor.lane = lane;
    reactor.area = p->fields[DUET_REACTING_AREA] ? duet_cell_value_at(p, DUET_REACTING_AREA, &cell->site)[lane] : 0;
    for (int k = 0; k < coupling->species_count; k++) {
        c[k] = species[k].c[lane];
        reactor.mobility[k] = (double)species[k].porosity[lane] / species[k].mass[lane];
    }
    if (reactor.area > 0) {
        reactor.closeness = duet_cell_value_at(p, DUET_REACTING_CLOSENESS, &cell->site)[lane];
        double after[DUET_MOST_SPECIES];
        for (int k = 0; k < coupling->species_count; k++) before[k] = after[k] = c[k];
        duet_react_on_walls(&reactor, coupling->steps, after);
        duet_follow_trend(coupling->species_count, before, after, coupling->lag / coupling->steps, c);
        for (int k = 0; k < coupling->species_count; k++) {
            species[k].on_walls[lane] = (duet_real)(c[k] - before[k]);
            species[k].wall_rate[lane] = (duet_real)((before[k] - after[k]) / coupling->steps);
        }
    }
    for (int k = 0; k < coupling->species_count; k++) before[k] = c[k];
    if (coupling->lag < coupling->steps)
        duet_react_until_now(&reactor, c);
    else
        duet_react_in_fluid(&reactor, coupling->steps, c);
    for (int k = 0; k < coupling->species_count; k++) species[k].in_fluid[lane] = (duet_real)(c[k] - before[k]);
}

/* A loss takes its share of every population, and a gain arrives in equilibrium. */
DUET_KERNEL_INLINE void duet_add_in_fluid(const duet_vec *base, duet_vec mass, duet_vec c, duet_vec change,
                                          duet_vec *g) {
    const duet_vec zero = duet_splat(0), gain = duet_max(change, zero),
                   kept = duet_select_above(duet_min(-change, c), duet_max(c + change, zero) / c, duet_splat(1)),
                   total = duet_fma(duet_total(g), kept, gain * mass);
    for (int i = 1; i < DUET_Q; i++) g[i] = duet_fma(g[i], kept, gain * base[i]);
    g[0] = total - duet_moving_total(g);
}

/* As a collision would have taken it: the moving populations follow only as fast as their even parts relax. */
DUET_KERNEL_INLINE void duet_add_on_walls(const duet_job_cell *job, const duet_cell_numbers *numbers,
                                          const duet_vec *base, duet_vec change, duet_scalar_cell *cell,
                                          duet_vec *g) {
    const duet_vec diffusivity = numbers->porosity * numbers->molecular,
                   omega = (duet_real)2 * diffusivity /
                           duet_scale_add(4, job->coefficient[DUET_SCALAR_MAGIC], diffusivity);
    cell->total = duet_fma(change, cell->mass, duet_total(g));
    cell->c = cell->total / cell->mass;
    const duet_vec is_changed = duet_abs(change);
    for (int i = 1; i < DUET_Q; i++) g[i] = duet_fma(omega * change, base[i], g[i]);
    g[0] = duet_select_above(is_changed, cell->total - duet_moving_total(g), g[0]);
    duet_bring_into_range(job->coefficient, cell, is_changed, g);
}

/* A cell that does not react keeps its bits, whatever the others of its vector do. */
DUET_KERNEL_RARE void duet_store_reacted(const duet_job_cell *first, int index,
                                         const duet_species_lanes *species) {
    const duet_vec in_fluid = duet_load(species->in_fluid), on_walls = duet_load(species->on_walls);
    if (!duet_any_above(duet_abs(in_fluid) + duet_abs(on_walls), 0)) return;
    duet_job_cell job = duet_cell_of_species(first, index);
    duet_vec coefficient[DUET_COEFFICIENT_COUNT], population[DUET_POPULATIONS], base[DUET_Q], reacted[DUET_Q];
    for (int i = DUET_SCALAR_HALF_ONE_MINUS_OMEGA_EVEN; i < DUET_FIRST_OWN_COEFFICIENT; i++)
        coefficient[i] = duet_splat(DUET_COEFFICIENTS(job.params)[i]);
    job.coefficient = coefficient;
    duet_cell_numbers numbers;
    duet_scalar_cell cell;
    duet_vec *g = duet_find_base(&job, &numbers, &cell, population);
    duet_base_after(coefficient, &cell, base);
    for (int i = 0; i < DUET_Q; i++) reacted[i] = g[i];
    if (duet_any_above(duet_abs(on_walls), 0)) duet_add_on_walls(&job, &numbers, base, on_walls, &cell, reacted);
    for (int i = 0; i < DUET_Q; i++) g[i] = reacted[i] = duet_select_above(duet_abs(on_walls), reacted[i], g[i]);
    duet_add_in_fluid(base, cell.mass, duet_load(species->c) + on_walls, in_fluid, reacted);
    duet_real *stored = job.current + (DUET_Q - duet_first_stepped(job.params->variant)) * job.spacing;
    for (int i = 0; i < DUET_Q; i++)
        duet_store(stored + i * job.spacing, duet_select_above(duet_abs(in_fluid), reacted[i], g[i]));
}

DUET_KERNEL_INLINE duet_vec duet_reacted_value(const duet_species_lanes *species) {
    return duet_load(species->c) + duet_load(species->on_walls) + duet_load(species->in_fluid);
}

DUET_KERNEL_INLINE void duet_show_reacted(const duet_job_cell *first, int index,
                                          const duet_species_lanes *species) {
    const duet_species_table *table = first->params->species;
    const duet_params *p = &table->blocks[index];
    const duet_vec c = duet_reacted_value(species),
                   is_rounding = duet_min(-c, c + (duet_real)table->coupling.negligible[index]);
    duet_store(duet_cell_value_at(p, DUET_SCALAR, &first->site), duet_select_above(is_rounding, duet_splat(0), c));
    if (p->fields[DUET_SURFACE_UPTAKE])
        duet_store(duet_cell_value_at(p, DUET_SURFACE_UPTAKE, &first->site),
                   duet_load(species->wall_rate) * duet_load(species->mass));
}

/* It holds for the coming steps, so it is extrapolated to their middle, as by Adams and Bashforth. */
DUET_KERNEL_INLINE void duet_share_lift(const duet_job_cell *cell, const duet_species_lanes *species) {
    const duet_species_table *table = cell->params->species;
    const duet_coupling *coupling = &table->coupling;
    duet_real *earlier = duet_cell_value_at(cell->params, DUET_EARLIER_LIFT, &cell->site);
    duet_vec lift = duet_splat(0), foreseen;
    for (int k = 0; k < coupling->species_count; k++)
        lift = duet_scale_add((duet_real)coupling->lifts[k], duet_reacted_value(&species[k]), lift);
    foreseen = coupling->task == DUET_START_LIFT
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
    bool has_fluid = false;
    for (int lane = 0; lane < DUET_JOB_LANES; lane++) has_fluid |= roles[lane] != DUET_ROLE_SOLID;
    if (!has_fluid) return;

    duet_species_lanes species[DUET_MOST_SPECIES];
    const duet_vec compression = duet_steps_f(p->variant) && coupling->task != DUET_START_LIFT
                                     ? duet_sum_of_set(cell, 0)
                                     : duet_splat(0);
    for (int k = 0; k < coupling->species_count; k++) {
        const duet_job_cell own = duet_cell_of_species(cell, k);
        duet_load_species(&own, coupling->task != DUET_COUPLE, compression, &species[k]);
    }
    if (coupling->steps > 0 && duet_has_reactions(coupling, DUET_IN_FLUID)) {
        for (int lane = 0; lane < DUET_JOB_LANES; lane++)
            if (roles[lane] != DUET_ROLE_SOLID) duet_react_in_lane(cell, species, lane);
        for (int k = 0; k < coupling->species_count; k++)
            if (coupling->task == DUET_COUPLE)
                duet_store_reacted(cell, k, &species[k]);
            else
                duet_show_reacted(cell, k, &species[k]);
    }
    if (p->fields[DUET_LIFT] && coupling->task != DUET_SHOW_REACTIONS) duet_share_lift(cell, species);
}

#endif
