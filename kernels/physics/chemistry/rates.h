/* The rates of a set of reactions in one cell, in double precision.
 *
 * The unknowns are the reactions' extents, so every element is conserved whatever their error. A unit of
 * extent changes a species by its net coefficient times its mobility. */
#ifndef DUET_PHYSICS_CHEMISTRY_RATES_H
#define DUET_PHYSICS_CHEMISTRY_RATES_H

#include "kernels/coupling.h"
#include "kernels/numbers/real.h"

typedef struct {
    const duet_reaction *reactions;
    int count, species_count;
    const double *mobility, *negligible;
} duet_reaction_set;

typedef double duet_reaction_matrix[DUET_MOST_REACTIONS][DUET_MOST_REACTIONS];

DUET_KERNEL_INLINE double duet_positive(double x) { return x > 0 ? x : 0; }
DUET_KERNEL_INLINE double duet_magnitude(double x) { return x < 0 ? -x : x; }
DUET_KERNEL_INLINE double duet_greater(double a, double b) { return a > b ? a : b; }

DUET_KERNEL_INLINE double duet_whole_power(double base, int exponent) {
    double power = 1;
    for (int i = 0; i < exponent; i++) power *= base;
    return power;
}

DUET_KERNEL_INLINE double duet_change_of(const duet_reaction_set *set, const duet_reaction_term *term) {
    return (term->produced - term->consumed) * set->mobility[term->species];
}

/* Mass action, or Monod (1949), Annu. Rev. Microbiol. 3, 371. With `derived` of 0 or more, the derivative by
 * that term's species instead. */
DUET_KERNEL_INLINE double duet_reaction_rate(const duet_reaction *reaction, const double *c, int derived) {
    double forward = reaction->rate, reverse = reaction->reverse_rate;
    for (int i = 0; i < reaction->term_count; i++) {
        const duet_reaction_term *term = &reaction->terms[i];
        const double value = duet_positive(c[term->species]), half = term->half_saturation;
        const int lost = i == derived;
        if (half > 0)
            forward *= (lost ? half / (half + value) : value) / (half + value);
        else
            forward *= (lost ? term->consumed : 1) * duet_whole_power(value, term->consumed - lost);
        if (reverse != 0)
            reverse *= (lost ? term->produced : 1) * duet_whole_power(value, term->produced - lost);
    }
    return forward - reverse;
}

/* `after` may be `c`. */
DUET_KERNEL_INLINE void duet_add_extents(const duet_reaction_set *set, const double *c, const double *extents,
                                         double *after) {
    for (int k = 0; k < set->species_count; k++) after[k] = c[k];
    for (int r = 0; r < set->count; r++) {
        const duet_reaction_term *terms = set->reactions[r].terms;
        for (int i = 0; i < set->reactions[r].term_count; i++)
            after[terms[i].species] += duet_change_of(set, &terms[i]) * extents[r];
    }
}

/* The extents that the rates at c would make in that time. */
DUET_KERNEL_INLINE void duet_find_extents(const duet_reaction_set *set, const double *c, double time,
                                          double *extents) {
    for (int r = 0; r < set->count; r++) extents[r] = time * duet_reaction_rate(&set->reactions[r], c, -1);
}

/* The identity, less that time by the derivatives of the rates by the extents. */
DUET_KERNEL_RARE void duet_implicit_matrix(const duet_reaction_set *set, const double *c, double time,
                                           duet_reaction_matrix matrix) {
    for (int r = 0; r < set->count; r++) {
        const duet_reaction *reaction = &set->reactions[r];
        double slopes[DUET_MOST_SPECIES];
        for (int k = 0; k < set->species_count; k++) slopes[k] = 0;
        for (int i = 0; i < reaction->term_count; i++)
            slopes[reaction->terms[i].species] = time * duet_reaction_rate(reaction, c, i);
        for (int s = 0; s < set->count; s++) {
            const duet_reaction_term *terms = set->reactions[s].terms;
            matrix[r][s] = r == s;
            for (int i = 0; i < set->reactions[s].term_count; i++)
                matrix[r][s] -= slopes[terms[i].species] * duet_change_of(set, &terms[i]);
        }
    }
}

/* Holds back the reactions that would take more of a species than there is, and then applies them all. */
DUET_KERNEL_RARE void duet_apply_extents(const duet_reaction_set *set, double *extents, double *c) {
    double after[DUET_MOST_SPECIES];
    for (int pass = 0;; pass++) {
        duet_add_extents(set, c, extents, after);
        int lacking = 0;
        while (lacking < set->species_count &&
               after[lacking] >= c[lacking] - duet_positive(c[lacking]) * (1 + 1e-14))
            lacking++;
        if (lacking == set->species_count) break;
        if (pass == 4 * set->species_count) return;
        double taken[DUET_MOST_REACTIONS], all = 0;
        for (int r = 0; r < set->count; r++) {
            const duet_reaction_term *terms = set->reactions[r].terms;
            taken[r] = 0;
            for (int i = 0; i < set->reactions[r].term_count; i++)
                if (terms[i].species == lacking)
                    taken[r] = duet_positive(-duet_change_of(set, &terms[i]) * extents[r]);
            all += taken[r];
        }
        const double left = after[lacking] - c[lacking] + duet_positive(c[lacking]),
                     share = duet_positive((all + left) / all - 1e-15);
        for (int r = 0; r < set->count; r++)
            if (taken[r] > 0) extents[r] *= share;
    }
    for (int k = 0; k < set->species_count; k++) c[k] = c[k] < 0 ? after[k] : duet_positive(after[k]);
}

#endif
