/* The scalar's collision at any cell Peclet number, and for any tensor of dispersion. It is Duet's own.
 *
 * A link holds one value, which the cells at its two ends change in turn. If both change it alike, it passes
 * only what the flow carries; a difference is a diffusive flux. With v the value that arrives from a side of
 * the cell, and y and E the odd and even parts of v - c on a pair of links, v changes by
 *     -(1 - K) y        on the axes: diffusion, as in TRT. K is a tensor, after Ginzburg (2005), Adv. Water
 *                       Resour. 28, 1171;
 *     + r               the rate at which the flow changes c, so that a linear profile moves exactly;
 *     + bias r t / T    where t is the link's flux out over its weight, and T the largest. This leaves the
 *                       upstream link alone, as in a residual distribution: Deconinck, Roe & Struijs (1993),
 *                       Comput. Fluids 22, 215;
 *     - omega (E - E0)  faster on links that the flow outruns diffusion on. E0 = -bias r / T puts all links
 *                       ahead of the resting value by what cancels the bias's diffusion along the flow.
 *
 * A part of E - E0, and of the strain, goes back into the odd parts, or their sum of squares would grow. In
 * still fluid all this is TRT. A linear profile hardly takes a value outside those that arrived, so one that
 * would go further is at a front, and is clipped. */
#ifndef DUET_PHYSICS_SCALAR_UPWIND_H
#define DUET_PHYSICS_SCALAR_UPWIND_H

#include "kernels/physics/scalar/range.h"

/* Found by von Neumann analysis, and by trial on steps, discs and Gaussians. No wave grows up to a cell
 * Peclet number of 100. Beyond that, or with no dispersion across the flow, one may grow by 2% a cell until
 * it is clipped. */
#define DUET_FULL_BIAS ((duet_real)1.15)
#define DUET_UNBIASED_PECLET ((duet_real)5) /* as a link's flux over the diffusivity */
#define DUET_TRT_PECLET ((duet_real)4)      /* likewise */
#define DUET_DAMPING ((duet_real)4)
#define DUET_CROSS_SHARE ((duet_real)0.25)    /* of the fastest link's, which all get */
#define DUET_STRETCH_DAMPING ((duet_real)0.1) /* of the slopes, for stagnation points */
#define DUET_CARRIED_SLACK ((duet_real)0.0005)
#define DUET_UNBIASED_SLACK ((duet_real)0.25) /* without the bias, a moving slope passes what arrived */
#define DUET_DIFFUSED_SLACK ((duet_real)0.03)

/* In a cell. The diffusivities are over the axes' weight. */
typedef struct {
    duet_vec along, across, mean;
    duet_vec omega; /* of the even parts */
    duet_vec velocity[2];
    bool is_isotropic;
} duet_diffusion;

/* The values that have arrived, less c, by the side that they came from; and the range of them all. */
DUET_KERNEL_INLINE duet_bounds duet_arrived_values(const duet_vec *coefficient, const duet_scalar_cell *cell,
                                                   const duet_vec *f, const duet_vec *g, duet_vec *v) {
    const duet_vec resting =
        duet_scale_add(-4, coefficient[DUET_SCALAR_WEIGHT] + coefficient[DUET_SCALAR_DIAGONAL_WEIGHT],
                       cell->mass - duet_sum_of_four(cell->before.sum));
    duet_bounds range = {duet_splat(0), duet_splat(0)};
    DUET_UNROLL
    for (int i = 0; i < DUET_Q; i++) {
        const duet_vec base = i ? duet_resting_weight(coefficient, i) + f[i] : resting;
        const duet_vec value =
            duet_fma(-cell->c, base, g[i]) * duet_reciprocal(duet_positive_base(coefficient, i, base));
        v[duet_opposite(i)] = value;
        range.low = duet_smaller(range.low, value);
        range.high = duet_larger(range.high, value);
    }
    return range;
}

/* K - 1, for a diffusivity over its links' weight. */
DUET_KERNEL_INLINE duet_vec duet_loss_of_slope(duet_vec diffusivity) {
    return (duet_real)-2 * diffusivity * duet_reciprocal((duet_real)1 + diffusivity);
}

DUET_KERNEL_INLINE void duet_diffuse(const duet_vec *coefficient, const duet_diffusion *diffusion,
                                     const duet_scalar_cell *cell, duet_vec fastest, const duet_vec *y,
                                     duet_vec *change) {
    const duet_diffusion_shares shares = duet_share_diffusion(
        coefficient, cell, diffusion->across,
        (duet_real)0.5 * fastest * fastest * duet_reciprocal(diffusion->across + DUET_TINY));
    const duet_vec across = duet_loss_of_slope(shares.of_axes),
                   diagonals = duet_loss_of_slope(shares.of_diagonals);
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) change[k] = (k < 2 ? across : diagonals) * y[k];
    if (diffusion->is_isotropic) return;
    const duet_vec *u = diffusion->velocity,
                   along = duet_loss_of_slope(shares.of_axes + (diffusion->along - diffusion->across));
    const duet_vec streamwise =
        (along - across) * duet_fma(u[0], y[0], u[1] * y[1]) *
        duet_reciprocal(duet_fma(u[0], u[0], duet_fma(u[1], u[1], duet_splat(DUET_TINY))));
    change[0] = duet_fma(streamwise, u[0], change[0]);
    change[1] = duet_fma(streamwise, u[1], change[1]);
}

/* Of each pair of links. All but the flux are over the links' weight. */
typedef struct {
    duet_vec flux[DUET_PAIRS], speed[DUET_PAIRS], strain[DUET_PAIRS];
    duet_vec reach[DUET_PAIRS], fastest; /* the speed's size, with the axes' strain; and the largest */
    duet_vec bias, per_fastest;
} duet_link_flows;

DUET_KERNEL_INLINE void duet_find_link_flows(const duet_vec *coefficient, const duet_diffusion *diffusion,
                                             const duet_scalar_cell *cell, duet_link_flows *flows) {
    flows->fastest = duet_splat(DUET_TINY);
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        flows->flux[k] = duet_scale_add((duet_real)0.5, cell->before.difference[k], cell->after.odd[k]);
        flows->speed[k] = flows->flux[k] * duet_per_weight(coefficient, k);
        flows->strain[k] = duet_mean_outflow(cell, k) * duet_per_weight(coefficient, k);
        flows->reach[k] = duet_abs(flows->speed[k]);
        if (k < 2) flows->reach[k] += duet_abs(flows->strain[k]);
        flows->fastest = duet_larger(flows->fastest, flows->reach[k]);
    }
    flows->per_fastest = duet_reciprocal(flows->fastest);
    flows->bias = duet_larger(
        duet_fma(-DUET_UNBIASED_PECLET * diffusion->mean, flows->per_fastest, duet_splat(1)), duet_splat(0));
}

DUET_KERNEL_INLINE duet_vec duet_even_omega(const duet_diffusion *diffusion, const duet_link_flows *flows,
                                            int k) {
    const duet_vec outrun = duet_scale_add(-DUET_TRT_PECLET, diffusion->mean,
                                           duet_larger(flows->reach[k], DUET_CROSS_SHARE * flows->fastest));
    return duet_larger(duet_smaller(duet_scale_add(DUET_DAMPING, outrun, diffusion->omega), duet_splat(1)),
                       diffusion->omega);
}

/* By how much the values v change, before any is clipped. The drift keeps the cell's total. */
DUET_KERNEL_INLINE void duet_change_values(const duet_vec *coefficient, const duet_diffusion *diffusion,
                                           const duet_scalar_cell *cell, const duet_link_flows *flows,
                                           const duet_vec *v, duet_even_odd *change) {
    duet_vec y[DUET_PAIRS], lag[DUET_PAIRS], rate = duet_splat(0), drift = rate;
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        y[k] = (duet_real)0.5 * (v[duet_forward(k)] - v[duet_opposite(duet_forward(k))]);
        rate = duet_fma(flows->flux[k], y[k], rate);
    }
    rate *= (duet_real)-2 * cell->per_mass;
    const duet_vec lead = DUET_FULL_BIAS * rate * flows->per_fastest * flows->bias,
                   coupling = duet_scale_add((duet_real)0.25, flows->bias, duet_splat((duet_real)-0.5));
    const duet_vec stretching =
        DUET_STRETCH_DAMPING * duet_larger(duet_abs(flows->strain[0]), duet_abs(flows->strain[1]));
    duet_vec *odd = change->odd;
    duet_diffuse(coefficient, diffusion, cell, flows->fastest, y, odd);
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        lag[k] = duet_scale_add((duet_real)0.5,
                                (v[duet_forward(k)] + v[duet_opposite(duet_forward(k))]) + rate, lead);
        odd[k] = duet_fma(duet_scale_add((duet_real)-0.25, flows->strain[k], -stretching), y[k],
                          duet_fma(duet_fma(coupling, lag[k], lead), flows->speed[k], odd[k]));
        drift = duet_fma(odd[k], flows->flux[k], drift);
    }
    drift *= cell->per_mass;
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++)
        change->even[k] = duet_fma(-duet_even_omega(diffusion, flows, k),
                                   duet_scale_add((duet_real)-0.5, drift, lag[k]), rate - drift);
}

/* `f` is the flow's part of the base before the collision. */
DUET_KERNEL_INLINE void duet_carry_scalar(const duet_vec *coefficient, const duet_diffusion *diffusion,
                                          const duet_scalar_cell *cell, const duet_vec *f, duet_vec *g) {
    duet_vec v[DUET_Q], base[DUET_Q], excess[DUET_Q];
    duet_link_flows flows;
    duet_even_odd change;
    const duet_bounds arrived = duet_arrived_values(coefficient, cell, f, g, v);
    duet_find_link_flows(coefficient, diffusion, cell, &flows);
    duet_change_values(coefficient, diffusion, cell, &flows, v, &change);
    duet_base_after(coefficient, cell, base);
    DUET_UNROLL
    for (int k = 0; k < DUET_PAIRS; k++) {
        const int i = duet_forward(k), back = duet_opposite(i);
        excess[i] = base[i] * (v[i] + (change.even[k] + change.odd[k]));
        excess[back] = base[back] * (v[back] + (change.even[k] - change.odd[k]));
    }
    const duet_vec unbiased = (duet_real)1 - flows.bias;
    const duet_vec slack =
        (arrived.high - arrived.low) *
        duet_scale_add(DUET_CARRIED_SLACK, flows.fastest,
                       duet_fma(DUET_UNBIASED_SLACK * unbiased, unbiased, duet_splat(DUET_DIFFUSED_SLACK)) *
                           diffusion->mean);
    duet_bounds bounds = duet_bounds_of_case(coefficient, cell->c);
    bounds.low = duet_larger(bounds.low, arrived.low - slack);
    bounds.high = duet_smaller(bounds.high, arrived.high + slack);
    duet_keep_within(coefficient, cell, base, bounds, excess);
    duet_populations_from_excess(cell, base, excess, g);
}

#endif
