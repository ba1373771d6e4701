/* Lets one cell's species react for a while, however stiff the reactions are. */
#ifndef DUET_PHYSICS_CHEMISTRY_KINETICS_H
#define DUET_PHYSICS_CHEMISTRY_KINETICS_H

#include "kernels/physics/chemistry/rates.h"

/* Of a step's estimated error, which is an order lower than the step. */
#define DUET_KINETIC_TOLERANCE 1e-3

/* Gaussian elimination with partial pivoting. `rows` says where each row came from. */
DUET_KERNEL_RARE void duet_factor_matrix(int count, duet_reaction_matrix matrix, int *rows) {
    for (int r = 0; r < count; r++) rows[r] = r;
    for (int column = 0; column < count; column++) {
        int best = column;
        for (int r = column + 1; r < count; r++)
            if (duet_magnitude(matrix[rows[r]][column]) > duet_magnitude(matrix[rows[best]][column])) best = r;
        const int pivot = rows[best];
        rows[best] = rows[column];
        rows[column] = pivot;
        for (int r = column + 1; r < count; r++) {
            double *row = matrix[rows[r]];
            row[column] /= matrix[pivot][column];
            for (int s = column + 1; s < count; s++) row[s] -= row[column] * matrix[pivot][s];
        }
    }
}

DUET_KERNEL_RARE void duet_solve_factored(int count, duet_reaction_matrix matrix, const int *rows,
                                          const double *given, double *x) {
    for (int r = 0; r < count; r++) {
        x[r] = given[rows[r]];
        for (int s = 0; s < r; s++) x[r] -= matrix[rows[r]][s] * x[s];
    }
    for (int r = count - 1; r >= 0; r--) {
        for (int s = r + 1; s < count; s++) x[r] -= matrix[rows[r]][s] * x[s];
        x[r] /= matrix[rows[r]][r];
    }
}

/* Over what is tolerated; infinite if a value is NaN. */
DUET_KERNEL_INLINE double duet_step_error(const duet_reaction_set *set, const double *first,
                                          const double *result, const double *rough) {
    double worst = 0;
    for (int k = 0; k < set->species_count; k++) {
        const double error = duet_magnitude(result[k] - rough[k]),
                     tolerated = DUET_KINETIC_TOLERANCE *
                                 duet_greater(duet_greater(first[k], result[k]), set->negligible[k]);
        if (!(error <= DBL_MAX)) return DBL_MAX;
        if (error > worst * tolerated) worst = error / tolerated;
    }
    return worst;
}

/* Shu & Osher (1988), J. Comput. Phys. 77, 439, checked against Heun's step. */
DUET_KERNEL_INLINE bool duet_react_explicitly(const duet_reaction_set *set, double time, double *c) {
    double first[DUET_MOST_REACTIONS], mean[DUET_MOST_REACTIONS], last[DUET_MOST_REACTIONS];
    double rough[DUET_MOST_SPECIES], result[DUET_MOST_SPECIES];
    bool is_idle = true;
    duet_find_extents(set, c, time, first);
    for (int r = 0; r < set->count; r++) is_idle &= first[r] == 0;
    if (is_idle) return true;
    duet_add_extents(set, c, first, rough);
    for (int k = 0; k < set->species_count; k++)
        if (rough[k] < 0 && rough[k] < c[k]) return false;
    duet_find_extents(set, rough, time, mean);
    for (int r = 0; r < set->count; r++) mean[r] = (first[r] + mean[r]) / 2;
    duet_add_extents(set, c, mean, rough);
    for (int k = 0; k < set->species_count; k++) result[k] = (c[k] + rough[k]) / 2;
    duet_find_extents(set, result, time, last);
    for (int r = 0; r < set->count; r++) last[r] = mean[r] + (last[r] - mean[r]) * (2.0 / 3);
    duet_add_extents(set, c, last, result);
    for (int k = 0; k < set->species_count; k++) {
        const double size = duet_greater(duet_greater(c[k], result[k]), set->negligible[k]);
        if (!(duet_magnitude(result[k] - rough[k]) <= DUET_KINETIC_TOLERANCE * size) ||
            (result[k] < 0 && result[k] < c[k]))
            return false;
    }
    for (int k = 0; k < set->species_count; k++) c[k] = result[k];
    return true;
}

/* ROS2 of Verwer, Spee, Blom & Hundsdorfer (1999), SIAM J. Sci. Comput. 20, 1456. Returns the error. */
DUET_KERNEL_RARE double duet_rosenbrock_step(const duet_reaction_set *set, const double *first,
                                             const double *c, double time, double *extents) {
    const double gamma = 1.7071067811865475;
    duet_reaction_matrix matrix;
    int rows[DUET_MOST_REACTIONS];
    double stages[2][DUET_MOST_REACTIONS], rough[DUET_MOST_SPECIES], result[DUET_MOST_SPECIES];
    duet_implicit_matrix(set, c, gamma * time, matrix);
    duet_factor_matrix(set->count, matrix, rows);
    duet_find_extents(set, c, time, extents);
    duet_solve_factored(set->count, matrix, rows, extents, stages[0]);
    duet_add_extents(set, c, stages[0], rough);
    duet_find_extents(set, rough, time, extents);
    for (int r = 0; r < set->count; r++) extents[r] -= 2 * stages[0][r];
    duet_solve_factored(set->count, matrix, rows, extents, stages[1]);
    for (int r = 0; r < set->count; r++) extents[r] = 1.5 * stages[0][r] + 0.5 * stages[1][r];
    duet_add_extents(set, c, extents, result);
    return duet_step_error(set, first, result, rough);
}

/* The steps resolve a fast start, on which the shares of competing reactions depend. */
DUET_KERNEL_RARE void duet_react_implicitly(const duet_reaction_set *set, double time, double *c) {
    enum { MOST_TRIES = 5000 };
    double first[DUET_MOST_SPECIES], extents[DUET_MOST_REACTIONS], step = time;
    for (int k = 0; k < set->species_count; k++) first[k] = c[k];
    for (int tries = 0; time > 0 && tries < MOST_TRIES; tries++) {
        if (step > time) step = time;
        const double error = duet_rosenbrock_step(set, first, c, step, extents);
        if (error <= 1) {
            duet_apply_extents(set, extents, c);
            time -= step;
        }
        step *= error > 4 ? 0.125 : error < 0.01 ? 8 : 1.8 / (1 + error); /* about 0.9 / sqrt(error) */
    }
}

DUET_KERNEL_INLINE void duet_react_for(const duet_reaction_set *set, double time, double *c) {
    if (set->count > 0 && !duet_react_explicitly(set, time, c)) duet_react_implicitly(set, time, c);
}

/* Each in turn goes on until a reactant is used up. */
DUET_KERNEL_INLINE void duet_react_instantly(const duet_reaction_set *set, double *c) {
    for (int pass = 0; pass < set->count; pass++) {
        for (int r = 0; r < set->count; r++) {
            const duet_reaction_term *terms = set->reactions[r].terms;
            double extent = DBL_MAX;
            int scarcest = 0;
            for (int i = 0; i < set->reactions[r].term_count && extent > 0; i++) {
                const double change = duet_change_of(set, &terms[i]), value = c[terms[i].species];
                if (terms[i].consumed > 0 && !(value > 0)) extent = 0;
                if (change >= 0 || extent == 0 || -value / change >= extent) continue;
                extent = -value / change;
                scarcest = terms[i].species;
            }
            if (extent == 0) continue;
            for (int i = 0; i < set->reactions[r].term_count; i++) {
                double *value = &c[terms[i].species];
                const double after = *value + duet_change_of(set, &terms[i]) * extent;
                *value = *value < 0 ? after : duet_positive(after);
            }
            c[scarcest] = 0;
        }
    }
}

/* Finds, by Newton's method, the values at which the rates make just the extents that lead there. */
DUET_KERNEL_RARE void duet_react_at_equal_rates(const duet_reaction_set *set, double time, double *c) {
    enum { MOST_ITERATIONS = 60 };
    duet_reaction_matrix matrix;
    int rows[DUET_MOST_REACTIONS];
    double extents[DUET_MOST_REACTIONS], lack[DUET_MOST_REACTIONS], step[DUET_MOST_REACTIONS];
    double now[DUET_MOST_SPECIES], next[DUET_MOST_SPECIES];
    for (int r = 0; r < set->count; r++) extents[r] = 0;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        duet_add_extents(set, c, extents, now);
        duet_find_extents(set, now, time, lack);
        for (int r = 0; r < set->count; r++) lack[r] -= extents[r];
        duet_implicit_matrix(set, now, time, matrix);
        duet_factor_matrix(set->count, matrix, rows);
        duet_solve_factored(set->count, matrix, rows, lack, step);
        duet_add_extents(set, now, step, next);
        double share = 1;
        for (int k = 0; k < set->species_count; k++)
            if (now[k] > 0 && now[k] + share * (next[k] - now[k]) < 0)
                share = 0.9 * now[k] / (now[k] - next[k]);
        bool has_settled = true;
        for (int r = 0; r < set->count; r++) {
            if (!(duet_magnitude(step[r]) <= DBL_MAX)) step[r] = 0;
            extents[r] += share * step[r];
            has_settled &= duet_magnitude(step[r]) <= 1e-7 * duet_magnitude(extents[r]);
        }
        if (has_settled) break;
    }
    duet_apply_extents(set, extents, c);
}

#endif
