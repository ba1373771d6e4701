/* Solids that conduct the scalar. Each link along an axis, or port, has a rate t = 2 d / (1 + d) of its own,
 * where d is its conductance over its weight; lattice/conduction.c works them out. In still fluid the steady
 * state is that of five-point differences with those conductances. The scheme is Duet's own.
 *
 * A solid cell has five populations. A fluid cell keeps its collision, which is shown the populations that
 * would pass each port's flux if the link were ordinary. */
#ifndef DUET_PHYSICS_SCALAR_PORTS_H
#define DUET_PHYSICS_SCALAR_PORTS_H

#include "kernels/physics/scalar/range.h"

/* Port k is where direction k + 1 arrives. */
typedef struct {
    duet_vec rate[DUET_PORTS];   /* 0 where g bounces, and all round a fluid cell whose links are ordinary */
    duet_vec is_cut[DUET_PORTS]; /* above 0 between fluid and solid */
    duet_vec capacity;           /* of a solid; 0 in the fluid */
    duet_vec in_use;             /* above 0 in a solid, or if any rate is */
} duet_ports;

/* A link with a large d carries waves, so a sudden start would ring. Each d is let up slowly instead. */
DUET_KERNEL_INLINE duet_real duet_highest_port_rate(const duet_params *p, uint64_t frame) {
    const duet_real steps = (duet_real)(int32_t)(frame < INT32_MAX ? frame : INT32_MAX),
                    d = DUET_COEFFICIENTS(p)[DUET_FIRST_PORT_LIMIT] + (duet_real)DUET_PORT_RAMP * steps;
    return 2 * d / (1 + d);
}

DUET_KERNEL_INLINE duet_vec duet_port_number(const duet_params *p, int field, ptrdiff_t cell, bool is_alone) {
    const duet_real *value = (const duet_real *)p->fields[field] + cell;
    return is_alone ? duet_splat(*value) : duet_load(value);
}

/* The stored rate of a cut link is negative. A cell that `is_alone` fills all lanes. */
DUET_KERNEL_INLINE void duet_load_ports(const duet_params *p, ptrdiff_t cell, bool is_alone, uint64_t frame,
                                        duet_ports *ports) {
    const duet_vec highest = duet_splat(duet_highest_port_rate(p, frame));
    ports->in_use = ports->capacity = duet_port_number(p, DUET_SOLID_CAPACITY, cell, is_alone);
    DUET_UNROLL
    for (int k = 0; k < DUET_PORTS; k++) {
        const duet_vec stored = duet_port_number(p, DUET_PORT + k, cell, is_alone);
        ports->rate[k] = duet_min(duet_abs(stored), highest);
        ports->is_cut[k] = -stored;
        ports->in_use += ports->rate[k];
    }
}

/* `flow` is the flow's part of an ordinary link's base. */
DUET_KERNEL_INLINE duet_vec duet_port_base(const duet_params *p, const duet_ports *ports, int k,
                                           duet_vec flow) {
    const duet_real *coefficient = DUET_COEFFICIENTS(p);
    const duet_vec in_solid =
        duet_select_above(ports->rate[k], duet_splat(coefficient[DUET_SOLID_WEIGHT]), duet_splat(0));
    return duet_select_above(
        ports->is_cut[k], duet_splat(coefficient[DUET_CUT_WEIGHT]),
        duet_select_above(ports->capacity, in_solid, coefficient[DUET_SCALAR_WEIGHT] + flow));
}

/* How much more than usual the population that arrives there counts in the cell's value. */
DUET_KERNEL_INLINE duet_vec duet_port_surplus(const duet_params *p, const duet_ports *ports, int k) {
    const duet_vec per_usual =
        duet_select_above(ports->capacity, duet_splat(1), duet_splat(DUET_COEFFICIENTS(p)[DUET_SCALAR_TIME]));
    return duet_select_above(ports->rate[k], ports->rate[k] * per_usual - (duet_real)1, duet_splat(0));
}

/* A cell's value is the one over the other. */
typedef struct {
    duet_vec amount, mass;
} duet_holding;

/* Takes what a fluid cell with ordinary links would hold. */
DUET_KERNEL_INLINE duet_holding duet_hold_through_ports(const duet_params *p, const duet_ports *ports,
                                                        const duet_vec *population, duet_holding held) {
    held.mass = duet_select_above(ports->capacity, ports->capacity, held.mass);
    DUET_UNROLL
    for (int k = 0; k < DUET_PORTS; k++) {
        const duet_vec surplus = duet_port_surplus(p, ports, k);
        held.amount = duet_fma(surplus, population[DUET_Q + k + 1], held.amount);
        held.mass = duet_fma(surplus, duet_port_base(p, ports, k, population[k + 1]), held.mass);
    }
    return held;
}

/* What a collision must know of the cell as it arrived. */
typedef struct {
    duet_vec c, mass, total;
    duet_vec returned[DUET_PORTS]; /* along a port with a weight of its own */
    duet_vec hidden[DUET_PORTS];   /* along the others: what the fluid's collision was not shown */
} duet_port_state;

DUET_KERNEL_INLINE void duet_open_ports(const duet_params *p, const duet_ports *ports, duet_holding held,
                                        duet_vec *population, duet_port_state *state) {
    const duet_vec zero = duet_splat(0);
    duet_vec *g = population + DUET_Q;
    held = duet_hold_through_ports(p, ports, population, held);
    state->c = held.amount / held.mass;
    DUET_UNROLL
    for (int k = 0; k < DUET_PORTS; k++) {
        const duet_vec arrived = g[k + 1], base = duet_port_base(p, ports, k, population[k + 1]),
                       excess = duet_fma(-state->c, base, arrived),
                       ordinary = DUET_COEFFICIENTS(p)[DUET_SCALAR_WEIGHT] + population[k + 1],
                       lent = duet_select_above(ports->is_cut[k], state->c * (ordinary - base), zero),
                       shown = duet_fma(duet_port_surplus(p, ports, k), excess, arrived) + lent;
        state->returned[k] =
            duet_select_above(ports->rate[k], duet_fma(-ports->rate[k], excess, arrived), zero);
        state->hidden[k] = arrived - shown;
        g[k + 1] = duet_select_above(ports->in_use, shown, arrived);
        g[0] = duet_select_above(ports->is_cut[k], g[0] - lent, g[0]);
    }
}

/* After a collision, of a cell with that mass in the fluid. */
DUET_KERNEL_INLINE void duet_bases_with_ports(const duet_params *p, const duet_ports *ports, bool steps_f,
                                              const duet_vec *f, duet_vec mass, duet_vec *base) {
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) {
        const duet_vec flow = steps_f ? f[i] : -f[duet_opposite(i)];
        base[i] = duet_is_axis(i)
                      ? duet_port_base(p, ports, duet_opposite(i) - 1, flow)
                      : duet_select_above(ports->capacity, duet_splat(0),
                                          DUET_COEFFICIENTS(p)[DUET_SCALAR_DIAGONAL_WEIGHT] + flow);
    }
    base[0] = duet_select_above(ports->capacity, ports->capacity, mass) - duet_moving_total(base);
}

/* Draws a fluid cell's values towards their mean, as far as the range needs. A solid's may rightly leave the
 * range, since a link with a large d holds its flux in them. */
DUET_KERNEL_INLINE void duet_limit_ports(const duet_vec *coefficient, const duet_port_state *state,
                                         const duet_vec *base, duet_vec *g) {
    const duet_vec mean = state->total / state->mass, one = duet_splat(1);
    const duet_bounds bounds = duet_bounds_of_case(coefficient, mean);
    duet_vec share = one;
    DUET_UNROLL
    for (int i = 0; i <= DUET_PORTS; i++) {
        const duet_vec excess = duet_fma(-mean, base[i], g[i]), size = duet_abs(excess),
                       room = duet_max(duet_select_above(excess, bounds.high, -bounds.low) * base[i],
                                       duet_splat(0));
        if (duet_any_above(size - room, 0))
            share = duet_min(share, duet_select_above(size - room, room / size, one));
    }
    if (!duet_any_above(one - share, 0)) return;
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++)
        g[i] = duet_select_above(one - share, duet_fma(share, duet_fma(-mean, base[i], g[i]), mean * base[i]),
                                 g[i]);
    g[0] = state->total - duet_moving_total(g);
}

DUET_KERNEL_INLINE void duet_close_ports(const duet_params *p, const duet_vec *coefficient,
                                         const duet_ports *ports, bool steps_f, const duet_port_state *state,
                                         duet_vec *population) {
    duet_vec *g = population + DUET_Q, closed[DUET_Q], base[DUET_Q];
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) {
        const int k = duet_is_axis(i) ? duet_opposite(i) - 1 : 0;
        closed[i] = duet_is_axis(i)
                        ? duet_select_above(ports->is_cut[k], state->returned[k], g[i] + state->hidden[k])
                        : g[i];
    }
    closed[0] = state->total - duet_moving_total(closed);
    duet_bases_with_ports(p, ports, steps_f, population, state->mass, base);
    duet_limit_ports(coefficient, state, base, closed);
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++) g[i] = duet_select_above(ports->in_use, closed[i], g[i]);
}

DUET_KERNEL_INLINE void duet_relax_solid(const duet_ports *ports, const duet_port_state *state, duet_vec *g) {
    duet_vec own[DUET_Q];
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++)
        own[i] =
            duet_is_axis(i) ? state->returned[duet_is_axis(i) ? duet_opposite(i) - 1 : 0] : duet_splat(0);
    own[0] = state->total - duet_moving_total(own);
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++) g[i] = duet_select_above(ports->capacity, own[i], g[i]);
}

#endif
