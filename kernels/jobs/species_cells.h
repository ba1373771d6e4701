/* A job's cells in the lattices of all species, and what reactions do to their populations. */
#ifndef DUET_JOBS_SPECIES_CELLS_H
#define DUET_JOBS_SPECIES_CELLS_H

#include "kernels/coupling.h"
#include "kernels/jobs/seed_scalar.h"

/* One species. Its populations' values say how it lies within the cell, which decides what reacts at a thin
 * front. So a share of the cell may react with each moving one. The rest, or else all, reacts as value 0. */
typedef struct {
    duet_vec mass, porosity, source, c;
    duet_vec value[DUET_Q], change[DUET_Q];
} duet_species_cell;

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

DUET_KERNEL_INLINE duet_real *duet_g_of(const duet_job_cell *cell) {
    return cell->current + (DUET_Q - duet_first_stepped(cell->params->variant)) * cell->spacing;
}

DUET_KERNEL_INLINE void duet_load_set(const duet_real *first, ptrdiff_t spacing, duet_vec *set) {
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++) set[i] = duet_load(first + i * spacing);
}

/* A cell that does not react keeps its bits, whatever the others of its vector do. */
DUET_KERNEL_INLINE void duet_store_g_where(const duet_job_cell *cell, duet_vec is_changed,
                                           const duet_vec *g) {
    duet_real *at = duet_g_of(cell);
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++, at += cell->spacing)
        duet_store(at, duet_select_above(is_changed, g[i], duet_load(at)));
}

/* What all species have in common. */
typedef struct {
    duet_vec is_fluid, compression; /* the latter is the mass beyond that at rest */
    duet_scalar_cell flow;          /* only the flow's part of the base */
    duet_vec flow_base[DUET_Q];
} duet_common_cell;

DUET_KERNEL_INLINE void duet_load_common(const duet_job_cell *job, duet_common_cell *out) {
    const bool steps_f = duet_steps_f(job->params->variant);
    duet_vec population[DUET_POPULATIONS];
    duet_cell_numbers numbers;
    if (steps_f)
        duet_load_set(job->current, job->spacing, population);
    else
        duet_load_fixed_in_job(job, population, &numbers);
    duet_base_from_populations(steps_f, duet_splat(0), population, &out->flow);
    out->compression = out->flow.mass;
    duet_recombine(&out->flow.after, out->compression, out->flow_base);
}

DUET_KERNEL_INLINE duet_vec duet_moving_base(const duet_params *p, const duet_common_cell *common, int i) {
    return DUET_COEFFICIENTS(p)[duet_is_axis(i) ? DUET_SCALAR_WEIGHT : DUET_SCALAR_DIAGONAL_WEIGHT] +
           common->flow_base[i];
}

DUET_KERNEL_INLINE void duet_load_species(const duet_job_cell *cell, const duet_common_cell *common,
                                          bool is_recorded, duet_species_cell *out) {
    const duet_params *p = cell->params;
    out->porosity = p->fields[DUET_POROSITY] ? duet_load(duet_cell_value_at(p, DUET_POROSITY, &cell->site))
                                             : duet_splat(1);
    out->mass =
        out->porosity * duet_load_property(p, true, DUET_RETARDATION, &cell->site) + common->compression;
    out->source = p->fields[DUET_REACTING_SOURCE]
                      ? duet_load(duet_cell_value_at(p, DUET_REACTING_SOURCE, &cell->site))
                      : duet_splat(0);
    if (is_recorded) {
        out->c = duet_load(duet_cell_value_at(p, DUET_SCALAR, &cell->site));
    } else {
        duet_vec g[DUET_Q];
#ifndef __CUDACC__ /* a processor follows fewer streams than all these by itself */
        for (int i = 0; i < DUET_Q; i++)
            __builtin_prefetch(duet_g_of(cell) + i * cell->spacing + 2 * DUET_LANES, 1);
#endif
        duet_load_set(duet_g_of(cell), cell->spacing, g);
        out->c = duet_total(g) / out->mass;
    }
    out->value[0] = out->c;
}

/* `shares` of the cell are the same for all species, and within what each has on the move. */
DUET_KERNEL_INLINE void duet_split_by_direction(const duet_job_cell *cell, const duet_common_cell *common,
                                                const duet_vec *shares, duet_species_cell *species) {
    duet_vec g[DUET_Q], rest = species->c;
    duet_load_set(duet_g_of(cell), cell->spacing, g);
    for (int i = 1; i < DUET_Q; i++) {
        species->value[i] =
            duet_select_above(shares[i], g[i] / duet_moving_base(cell->params, common, i), duet_splat(0));
        rest -= shares[i] * species->value[i];
    }
    species->value[0] = rest / shares[0];
}

/* Of the rest, a loss takes its part of every population, and a gain arrives in equilibrium. `shares` may be
 * NULL. */
DUET_KERNEL_INLINE void duet_add_in_fluid(const duet_job_cell *cell, const duet_common_cell *common,
                                          const duet_vec *shares, duet_species_cell *species) {
    const duet_vec zero = duet_splat(0), rest = species->value[0], change = species->change[0],
                   gain = duet_max(change, zero),
                   lost = duet_select_above(duet_min(-change, rest), duet_min(-change / rest, duet_splat(1)),
                                            zero);
    duet_vec g[DUET_Q], mean = shares ? shares[0] * change : change, is_changed = duet_abs(change);
    for (int i = 1; shares && i < DUET_Q; i++) {
        mean = duet_fma(shares[i], species->change[i], mean);
        is_changed += duet_abs(species->change[i]);
    }
    if (!duet_any_above(is_changed, 0)) return;
    duet_load_set(duet_g_of(cell), cell->spacing, g);
    const duet_vec total = duet_fma(mean, species->mass, duet_total(g));
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) {
        const duet_vec base = duet_moving_base(cell->params, common, i),
                       own = shares ? shares[i] * species->mass : zero,
                       of_rest = duet_fma(-lost, shares ? g[i] - own * species->value[i] : g[i],
                                          gain * (base - own));
        g[i] += shares ? duet_fma(own, species->change[i], of_rest) : of_rest;
    }
    g[0] = total - duet_moving_total(g);
    duet_store_g_where(cell, is_changed, g);
    species->c += mean;
}

/* As a collision would have taken it: the moving populations follow only as fast as their even parts relax.
 */
DUET_KERNEL_RARE void duet_add_on_walls(const duet_job_cell *job, const duet_common_cell *common,
                                        const duet_species_cell *species) {
    const duet_params *p = job->params;
    const duet_vec change = species->change[0];
    if (!duet_any_above(duet_abs(change), 0)) return;
    duet_vec coefficient[DUET_FIRST_OWN_COEFFICIENT], g[DUET_Q];
    for (int i = 0; i < DUET_FIRST_OWN_COEFFICIENT; i++) coefficient[i] = duet_splat(DUET_COEFFICIENTS(p)[i]);
    const duet_vec diffusivity = species->porosity * duet_load_property(p, true, DUET_MOLECULAR, &job->site),
                   omega = (duet_real)2 * diffusivity /
                           duet_scale_add(4, coefficient[DUET_SCALAR_MAGIC], diffusivity);
    duet_load_set(duet_g_of(job), job->spacing, g);
    duet_scalar_cell cell = common->flow;
    cell.mass = species->mass;
    cell.total = duet_fma(change, cell.mass, duet_total(g));
    cell.c = cell.total / cell.mass;
    for (int i = 1; i < DUET_Q; i++) g[i] = duet_fma(omega * change, duet_moving_base(p, common, i), g[i]);
    g[0] = cell.total - duet_moving_total(g);
    duet_bring_into_range(coefficient, &cell, duet_splat(1), g);
    duet_store_g_where(job, duet_abs(change), g);
}

#endif
