/* The rates of a set of reactions. No lane's result depends on another's.
 *
 * The unknowns are the reactions' extents, so every element is conserved whatever their error. A unit of
 * extent changes a species by its net coefficient times its mobility. */
#ifndef DUET_PHYSICS_CHEMISTRY_RATES_H
#define DUET_PHYSICS_CHEMISTRY_RATES_H

#include "kernels/coupling.h"
#include "kernels/numbers/wide.h"

typedef struct {
    const duet_reaction *reactions;
    int count, instant_count; /* the instant ones follow the others, and keep up with them */
    int species_count;
    const duet_wide *mobility, *sources;
    const double *unimportant;
} duet_reaction_set;

#define DUET_HUGE 1e300

typedef duet_wide duet_reaction_matrix[DUET_MOST_REACTIONS][DUET_MOST_REACTIONS];

DUET_KERNEL_INLINE duet_wide duet_times_power(duet_wide factor, duet_wide base, int exponent) {
    for (int i = 0; i < exponent; i++) factor *= base;
    return factor;
}

DUET_KERNEL_INLINE duet_wide duet_change_of(const duet_reaction_set *set, const duet_reaction_term *term) {
    return (double)(term->produced - term->consumed) * set->mobility[term->species];
}

/* Mass action, or Monod (1949), Annu. Rev. Microbiol. 3, 371. With `derived` of 0 or more, the derivative by
 * that term's species instead. */
DUET_KERNEL_INLINE duet_wide duet_reaction_rate(const duet_reaction *reaction, const duet_wide *c,
                                                int derived) {
    duet_wide forward = duet_widen(reaction->rate), reverse = duet_widen(reaction->reverse_rate);
    for (int i = 0; i < reaction->term_count; i++) {
        const duet_reaction_term *term = &reaction->terms[i];
        const duet_wide value = duet_positive(c[term->species]);
        const double half = term->half_saturation;
        const int lost = i == derived;
        if (lost) {
            forward *= half > 0 ? half / (half + value) : duet_widen(term->consumed);
            reverse *= (double)term->produced;
        }
        forward = half > 0 ? duet_times_power(forward, value, 1 - lost) / (half + value)
                           : duet_times_power(forward, value, term->consumed - lost);
        if (reaction->reverse_rate > 0) reverse = duet_times_power(reverse, value, term->produced - lost);
    }
    return forward - reverse;
}

/* Only what was negative may stay so. */
DUET_KERNEL_INLINE duet_wide duet_without_rounding(duet_wide before, duet_wide after) {
    return duet_where(-before, after, duet_positive(after));
}

/* Each instant one in turn goes on until a reactant is used up. */
DUET_KERNEL_INLINE void duet_react_instantly(const duet_reaction_set *set, duet_wide *c) {
    for (int turn = 0; turn < set->instant_count * set->instant_count; turn++) {
        const duet_reaction *reaction = &set->reactions[set->count + turn % set->instant_count];
        duet_wide extent = duet_widen(DUET_HUGE), allowed[DUET_MOST_TERMS];
        for (int i = 0; i < reaction->term_count; i++) {
            const duet_reaction_term *term = &reaction->terms[i];
            const duet_wide value = c[term->species];
            allowed[i] =
                term->consumed > term->produced ? -value / duet_change_of(set, term) : duet_widen(DUET_HUGE);
            if (term->consumed > 0)
                extent = duet_where(value, duet_lesser(allowed[i], extent), duet_widen(0));
        }
        for (int i = 0; i < reaction->term_count; i++) {
            duet_wide *value = &c[reaction->terms[i].species];
            const duet_wide after =
                duet_without_rounding(*value, *value + duet_change_of(set, &reaction->terms[i]) * extent);
            *value = duet_where(extent, duet_where(allowed[i] - extent, after, duet_widen(0)), *value);
        }
    }
}

DUET_KERNEL_INLINE void duet_add_extents(const duet_reaction_set *set, const duet_wide *c,
                                         const duet_wide *extents, duet_wide *after) {
    for (int k = 0; k < set->species_count; k++) after[k] = c[k];
    for (int r = 0; r < set->count; r++) {
        const duet_reaction_term *terms = set->reactions[r].terms;
        for (int i = 0; i < set->reactions[r].term_count; i++)
            after[terms[i].species] += duet_change_of(set, &terms[i]) * extents[r];
    }
    duet_react_instantly(set, after);
}

/* The extents that the rates at c would make in that time. */
DUET_KERNEL_INLINE void duet_find_extents(const duet_reaction_set *set, const duet_wide *c, duet_wide time,
                                          duet_wide *extents) {
    for (int r = 0; r < set->count; r++) {
        const duet_reaction *reaction = &set->reactions[r];
        extents[r] = time * (reaction->is_source ? set->sources[reaction->terms->species]
                                                 : duet_reaction_rate(reaction, c, -1));
    }
}

/* The identity, less that time by the derivatives of the rates by the extents, as its factors L and U. A
 * reaction slows as it goes on, so the diagonal dominates for a short enough time, and there is no pivoting.
 */
DUET_KERNEL_RARE void duet_factor_implicit(const duet_reaction_set *set, const duet_wide *c, duet_wide time,
                                           duet_reaction_matrix matrix) {
    for (int r = 0; r < set->count; r++) {
        const duet_reaction *reaction = &set->reactions[r];
        duet_wide slopes[DUET_MOST_SPECIES], *row = matrix[r];
        for (int k = 0; k < set->species_count; k++) slopes[k] = duet_widen(0);
        for (int i = 0; i < reaction->term_count; i++)
            slopes[reaction->terms[i].species] = time * duet_reaction_rate(reaction, c, i);
        for (int s = 0; s < set->count; s++) {
            const duet_reaction_term *terms = set->reactions[s].terms;
            row[s] = duet_widen(r == s);
            for (int i = 0; i < set->reactions[s].term_count; i++)
                row[s] -= slopes[terms[i].species] * duet_change_of(set, &terms[i]);
        }
        for (int above = 0; above < r; above++) {
            row[above] *= matrix[above][above];
            for (int s = above + 1; s < set->count; s++) row[s] -= row[above] * matrix[above][s];
        }
        row[r] = 1.0 / row[r];
    }
}

DUET_KERNEL_INLINE void duet_solve_factored(int count, duet_reaction_matrix matrix, duet_wide *x) {
    for (int r = 0; r < count; r++)
        for (int s = 0; s < r; s++) x[r] -= matrix[r][s] * x[s];
    for (int r = count - 1; r >= 0; r--) {
        for (int s = r + 1; s < count; s++) x[r] -= matrix[r][s] * x[s];
        x[r] *= matrix[r][r];
    }
}

/* Above 0 by what a species would have given up beyond all that it had, rounding aside. */
DUET_KERNEL_INLINE duet_wide duet_overdraft(duet_wide before, duet_wide after) {
    return before - after - (1 + 1e-14) * duet_positive(before);
}

DUET_KERNEL_INLINE void duet_hold_back(const duet_reaction_set *set, int species, duet_wide overdraft,
                                       duet_wide *extents) {
    duet_wide taken[DUET_MOST_REACTIONS], all = duet_widen(0);
    for (int r = 0; r < set->count; r++) {
        const duet_reaction_term *terms = set->reactions[r].terms;
        taken[r] = duet_widen(0);
        for (int i = 0; i < set->reactions[r].term_count; i++)
            if (terms[i].species == species)
                taken[r] = duet_positive(-duet_change_of(set, &terms[i]) * extents[r]);
        all += taken[r];
    }
    const duet_wide share = duet_where(overdraft, duet_positive(1 - 2e-14 - overdraft / all), duet_widen(1));
    for (int r = 0; r < set->count; r++) extents[r] = duet_where(taken[r], extents[r] * share, extents[r]);
}

/* Holds back the reactions that would take more of a species than there is, and then applies them all. If
 * that does not settle, it applies none. */
DUET_KERNEL_RARE void duet_apply_extents(const duet_reaction_set *set, duet_wide *extents, duet_wide *c) {
    duet_wide after[DUET_MOST_SPECIES], worst = duet_widen(1);
    for (int pass = 0; pass < 4 * set->count && duet_any_wide(worst); pass++) {
        worst = duet_widen(0);
        duet_add_extents(set, c, extents, after);
        for (int k = 0; k < set->species_count; k++) {
            const duet_wide overdraft = duet_overdraft(c[k], after[k]);
            if (!duet_any_wide(overdraft)) continue;
            worst = duet_greater(overdraft, worst);
            duet_hold_back(set, k, overdraft, extents);
            duet_add_extents(set, c, extents, after);
        }
    }
    for (int k = 0; k < set->species_count; k++)
        c[k] = duet_where(worst, c[k], duet_without_rounding(c[k], after[k]));
}

#endif
