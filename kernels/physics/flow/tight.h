/* The flow's collision in a cell whose permeability is less than its area. It is Duet's own.
 *
 * A drag on a cell's momentum resists two sums of the flows in its eight links. Any other pattern, such as in
 * by the sides and out by the top and bottom, meets only viscosity. So here each link has a resistance r in
 * series with the cell, which by itself is TRT without inertia or drag. With a the population that a link
 * brings and a + q the one that it takes away, the link's pressure is z (2 a + q), and
 *     z (2 a + q) + r q = 2 w rho - Z+ q+  +  6 w e.(Z- u + F / 2) - Z- q-,    u = sum(e q) / 2.
 * q+ and q- are the even and odd parts of q, Z+ is 2 tau+ - 1, and Z- is 1 / (2 tau- - 1). With r = 0 and
 * z = 1 this is trt.h for a creeping flow.
 *
 * The stiffness z is the same at both ends of a link, so no steady flow depends on it. It lessens what the
 * link stores, so that pressure crosses a tight matrix quickly. src/lattice/tight_links.c has the numbers. */
#ifndef DUET_PHYSICS_FLOW_TIGHT_H
#define DUET_PHYSICS_FLOW_TIGHT_H

#include "kernels/physics/flow/trt.h"

typedef struct {
    duet_vec f[DUET_Q], half_force[2], half_inertial_drag; /* given */
    duet_vec density, u[2];
    duet_even_odd after;
} duet_tight_cell;

DUET_KERNEL_INLINE duet_vec duet_number_of(const duet_params *p, int field, ptrdiff_t cell) {
    return duet_load((const duet_real *)p->fields[field] + cell);
}

/* Above 0 in tight cells, and in no others. */
DUET_KERNEL_INLINE duet_vec duet_tight_lanes(const duet_params *p, ptrdiff_t cell) {
    return duet_number_of(p, DUET_LINK_RESISTANCE, cell);
}

DUET_KERNEL_INLINE duet_real duet_odd_impedance(const duet_params *p) {
    return DUET_COEFFICIENTS(p)[DUET_DIAGONAL_ODD] / DUET_COEFFICIENTS(p)[DUET_FORCE_ODD];
}

DUET_KERNEL_INLINE duet_vec duet_along(int i, const duet_vec *vector) {
    return (duet_real)duet_ex(i) * vector[0] + (duet_real)duet_ey(i) * vector[1];
}

/* Two opposite links, solved for their flows. With U = Z- u + F / 2,
 *     q+ = even 2 w rho - mixed 6 w e.U - even_inflow,    q- = odd 6 w e.U - mixed 2 w rho - odd_inflow. */
typedef struct {
    duet_vec even, odd, mixed, even_inflow, odd_inflow;
} duet_link_pair;

DUET_KERNEL_INLINE duet_link_pair duet_pair_links(const duet_params *p, ptrdiff_t cell, const duet_vec *f,
                                                  int i) {
    const int back = duet_opposite(i);
    const duet_real even = DUET_COEFFICIENTS(p)[DUET_FORCE_EVEN] / 2, odd = duet_odd_impedance(p);
    const duet_vec r = duet_number_of(p, DUET_LINK_RESISTANCE + !duet_is_axis(i), cell),
                   ahead = duet_number_of(p, DUET_LINK_STIFFNESS + i, cell),
                   behind = duet_number_of(p, DUET_LINK_STIFFNESS + back, cell);
    const duet_vec mean = (duet_real)0.5 * (ahead + behind) + r,
                   inverse = (duet_real)1 / ((ahead + r) * (behind + r) + mean * (even + odd) + even * odd);
    const duet_vec sum = ahead * f[back] + behind * f[i], difference = ahead * f[back] - behind * f[i];
    duet_link_pair pair;
    pair.even = (mean + odd) * inverse;
    pair.odd = (mean + even) * inverse;
    pair.mixed = (duet_real)0.5 * (ahead - behind) * inverse;
    pair.even_inflow = pair.even * sum - pair.mixed * difference;
    pair.odd_inflow = pair.odd * difference - pair.mixed * sum;
    return pair;
}

/* Of the whole cell, whose mass is kept: rho = density + 6 coupling.U, and u = velocity + mobility U. */
typedef struct {
    duet_vec density, coupling[2], velocity[2], mobility[2], cross_mobility;
} duet_cell_response;

/* `capacity` and `mass` start as those of the resting population, which relaxes at once. */
DUET_KERNEL_INLINE duet_cell_response duet_respond(const duet_link_pair *pairs, duet_vec capacity,
                                                   duet_vec mass) {
    const duet_vec zero = duet_splat(0);
    duet_cell_response cell = {zero, {zero, zero}, {zero, zero}, {zero, zero}, zero};
    duet_vec mixed[2] = {zero, zero};
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        const int i = duet_forward(k), e[2] = {duet_ex(i), duet_ey(i)};
        const duet_real w = (duet_real)duet_weight(i);
        capacity += 4 * w * pairs[k].even;
        mass += (duet_real)2 * pairs[k].even_inflow;
        if (!duet_is_axis(i)) cell.cross_mobility += 6 * w * (duet_real)(e[0] * e[1]) * pairs[k].odd;
        DUET_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            if (e[axis] == 0) continue;
            mixed[axis] += 2 * w * (duet_real)e[axis] * pairs[k].mixed;
            cell.velocity[axis] -= (duet_real)e[axis] * pairs[k].odd_inflow;
            cell.mobility[axis] += 6 * w * pairs[k].odd;
        }
    }
    const duet_vec per_capacity = (duet_real)1 / capacity;
    cell.density = mass * per_capacity;
    DUET_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        cell.coupling[axis] = mixed[axis] * per_capacity;
        cell.velocity[axis] -= mixed[axis] * cell.density;
        cell.mobility[axis] -= (duet_real)6 * mixed[axis] * cell.coupling[axis];
    }
    cell.cross_mobility -= (duet_real)6 * mixed[0] * cell.coupling[1];
    return cell;
}

/* Where U is `feedback` times u, plus half the force. */
DUET_KERNEL_INLINE void duet_solve_velocity(const duet_cell_response *cell, const duet_vec *half_force,
                                            duet_vec feedback, duet_vec *u) {
    duet_vec pushed[2], diagonal[2];
    DUET_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        pushed[axis] = cell->velocity[axis] + cell->mobility[axis] * half_force[axis] +
                       cell->cross_mobility * half_force[!axis];
        diagonal[axis] = (duet_real)1 - feedback * cell->mobility[axis];
    }
    const duet_vec cross = feedback * cell->cross_mobility,
                   inverse = (duet_real)1 / (diagonal[0] * diagonal[1] - cross * cross);
    u[0] = (diagonal[1] * pushed[0] + cross * pushed[1]) * inverse;
    u[1] = (diagonal[0] * pushed[1] + cross * pushed[0]) * inverse;
}

DUET_KERNEL_INLINE duet_vec duet_speed_of(duet_vec ux, duet_vec uy) {
    return duet_sqrt(duet_fma(ux, ux, uy * uy));
}

/* The root s of s (linear + quadratic s) = push. */
DUET_KERNEL_INLINE duet_vec duet_resisted_speed(duet_vec linear, duet_vec quadratic, duet_vec push) {
    return (duet_real)2 * push / (linear + duet_sqrt(duet_scale_add(4, quadratic * push, linear * linear)));
}

DUET_KERNEL_RARE void duet_collide_tight(const duet_params *p, ptrdiff_t index, duet_tight_cell *cell) {
    duet_link_pair pairs[DUET_PAIRS];
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) pairs[k] = duet_pair_links(p, index, cell->f, duet_forward(k));
    const duet_cell_response response =
        duet_respond(pairs, (duet_real)(4.0 / 9) / duet_number_of(p, DUET_LINK_STIFFNESS, index), cell->f[0]);
    duet_vec feedback = duet_splat(duet_odd_impedance(p)), *u = cell->u;
    duet_solve_velocity(&response, cell->half_force, feedback, u);
    if (p->fields[DUET_HALF_INERTIAL_DRAG]) {
        const duet_vec mobility = (duet_real)0.5 * (response.mobility[0] + response.mobility[1]),
                       linear = (duet_real)1 - feedback * mobility;
        feedback -=
            cell->half_inertial_drag * duet_resisted_speed(linear, mobility * cell->half_inertial_drag,
                                                           linear * duet_speed_of(u[0], u[1]));
        duet_solve_velocity(&response, cell->half_force, feedback, u);
    }
    const duet_vec drive[2] = {feedback * u[0] + cell->half_force[0], feedback * u[1] + cell->half_force[1]};
    cell->density =
        response.density + (duet_real)6 * (response.coupling[0] * drive[0] + response.coupling[1] * drive[1]);
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        const int i = duet_forward(k);
        const duet_vec forward = cell->f[i], backward = cell->f[duet_opposite(i)],
                       even = (duet_real)(2 * duet_weight(i)) * cell->density,
                       odd = (duet_real)(6 * duet_weight(i)) * duet_along(i, drive);
        cell->after.even[k] = (duet_real)0.5 * (backward + forward) +
                              (pairs[k].even * even - pairs[k].mixed * odd - pairs[k].even_inflow);
        cell->after.odd[k] = (duet_real)0.5 * (backward - forward) +
                             (pairs[k].odd * odd - pairs[k].mixed * even - pairs[k].odd_inflow);
    }
}

/* Gives the tight lanes of f what a uniform flow of the cell's density and velocity brings. A velocity that
 * was only guessed would need a vast pressure, so no link takes more drag than its stiffness. */
DUET_KERNEL_RARE void duet_equilibrate_tight(const duet_params *p, ptrdiff_t index, duet_vec half_drag,
                                             const duet_flow_state *flow, duet_vec *f) {
    const duet_vec lanes = duet_tight_lanes(p, index), u[2] = {flow->ux, flow->uy},
                   half_force[2] = {flow->half_force_x, flow->half_force_y};
    duet_vec conductance[2];
    for (int kind = 0; kind < 2; kind++)
        conductance[kind] =
            (duet_real)1 / (duet_odd_impedance(p) + duet_number_of(p, DUET_LINK_RESISTANCE + kind, index));
    for (int i = 0; i < DUET_Q; i++) {
        const duet_vec stiffness = duet_number_of(p, DUET_LINK_STIFFNESS + i, index),
                       speed = duet_along(i, u);
        const duet_vec pressure = flow->density + (duet_real)3 * (duet_along(i, half_force) -
                                                                  duet_min(half_drag, stiffness) * speed),
                       outflow = (duet_real)9 * speed * conductance[!duet_is_axis(i)] /
                                 (conductance[0] + conductance[0] + conductance[1]);
        f[duet_opposite(i)] = duet_select_above(
            lanes, (duet_real)duet_weight(i) * (pressure / stiffness - outflow), f[duet_opposite(i)]);
    }
}

#endif
