/* A solute in the two fluids of a phase field, by finite volumes on the lattice's links. The scheme is Duet's
 * own. A cell holds an amount and a capacity, in which each fluid counts by its solubility. Their ratio, the
 * level, is continuous across an interface.
 *
 * When f and g arrive, both ends of a link know what it has passed of each fluid, and so of the capacity.
 * That flux carries the level on its upwind side, so a uniform level stays uniform. No link takes more than
 * its share of a cell, so each new level is a mean of old ones. The lattice's fluids are slightly
 * compressible, and a further flux draws the capacity back to the phase's, as Marder (1987), J. Comput. Phys.
 * 68, 48, does for a charge.
 *
 * The solute's set of nine values is not streamed: a cell reads those of its neighbours. */
#ifndef DUET_PHYSICS_SCALAR_SOLUTE_H
#define DUET_PHYSICS_SCALAR_SOLUTE_H

#include "kernels/physics/flow/wetting.h"
#include "kernels/physics/link_context.h"
#include "kernels/physics/scalar/solute_coefficients.h"

enum {
    DUET_HELD_AMOUNT,                          /* two: a sum, and what rounding has left out of it */
    DUET_HELD_CAPACITY = DUET_HELD_AMOUNT + 2, /* likewise */
    DUET_HELD_SLOPE = DUET_HELD_CAPACITY + 2,  /* two: a third of the level's gradient */
    DUET_HELD_DRIFT = DUET_HELD_SLOPE + 2,     /* from the level to that at the centre, half a step on */
    DUET_HELD_LEEWAY,                          /* by how much the level on a face may differ from it */
    DUET_HELD_SHARE                            /* of the heavier fluid */
};

/* While f and g arrive, the set holds what special links add. Its axes have the capacity that goes to each
 * neighbour along a side. */
enum { DUET_GAINED_AMOUNT = 5, DUET_GAINED_CAPACITY };

/* Of a cell's capacity, for each unit of 36 w. The rest is for sides that hold a value. */
#define DUET_LINK_SHARE ((duet_real)0.0475)

/* A cell with less capacity than this is empty, and its level means nothing. */
#define DUET_NO_CAPACITY ((duet_real)1e-12)

/* What follows from a cell's set. */
typedef struct {
    duet_vec level, capacity, slope[2], drift, leeway;
    duet_vec due, fullness; /* the capacity that its phase has, and its own over that */
    duet_vec roots[2];      /* a and b of flow/interface.h */
    duet_vec side; /* above 0 in the poor fluid, and in proportion to the distance near the crossing */
    duet_vec resistivity;
} duet_solute_cell;

DUET_KERNEL_INLINE duet_vec duet_capacity_of_share(const duet_vec *coefficient, duet_vec share) {
    return duet_max(duet_fma(coefficient[DUET_CAPACITY_DIFFERENCE], share, coefficient[DUET_LIGHT_CAPACITY]),
                    duet_splat(0));
}

/* Where there is none, a trace that falls steeply into the excluding fluid draws back what an interface has
 * left behind. */
DUET_KERNEL_INLINE duet_vec duet_due_capacity(const duet_vec *coefficient, duet_vec share) {
    const duet_vec capacity = duet_fma(coefficient[DUET_CAPACITY_DIFFERENCE], share,
                                       coefficient[DUET_LIGHT_CAPACITY]),
                   trace = duet_max(duet_scale_add((duet_real)(1 / DUET_EXCLUDING_SHARE),
                                                   duet_min(capacity, duet_splat(0)), duet_splat(1)),
                                    duet_splat((duet_real)1e-4));
    return duet_max(capacity, DUET_NO_CAPACITY * trace * (trace * trace));
}

DUET_KERNEL_INLINE duet_vec duet_level_of(const duet_vec *held) {
    return held[DUET_HELD_AMOUNT] *
           duet_reciprocal(duet_max(held[DUET_HELD_CAPACITY], duet_splat(DUET_TINY)));
}

/* The conductivity, diffusivity x capacity, jumps at one value of the phase: see
 * models/scalar/solute/lowering.c. */
DUET_KERNEL_INLINE void duet_find_resistivity(const duet_vec *coefficient, duet_solute_cell *cell) {
    const duet_vec *rich = coefficient + DUET_RICH_CONDUCTIVITY, *poor = coefficient + DUET_POOR_RESISTIVITY;
    const duet_vec heavy = coefficient[DUET_CROSSING] * cell->roots[0],
                   light = coefficient[DUET_CROSSING + 1] * cell->roots[1];
    cell->side = (heavy + light) * duet_reciprocal(duet_abs(heavy) + duet_abs(light));
    cell->resistivity = duet_select_above(cell->side, duet_fma(poor[1], cell->due, poor[0]),
                                          duet_reciprocal(duet_fma(rich[1], cell->due, rich[0])));
}

DUET_KERNEL_INLINE void duet_read_solute(const duet_vec *coefficient, const duet_vec *held,
                                         duet_solute_cell *cell) {
    cell->level = duet_level_of(held);
    cell->capacity = held[DUET_HELD_CAPACITY];
    cell->slope[0] = held[DUET_HELD_SLOPE];
    cell->slope[1] = held[DUET_HELD_SLOPE + 1];
    cell->drift = held[DUET_HELD_DRIFT];
    cell->leeway = held[DUET_HELD_LEEWAY];
    cell->due = duet_due_capacity(coefficient, held[DUET_HELD_SHARE]);
    cell->fullness = duet_min(cell->capacity * duet_reciprocal(cell->due), duet_splat(2));
    duet_find_roots(coefficient[DUET_CELL_AVERAGING], held[DUET_HELD_SHARE], cell->roots);
    duet_find_resistivity(coefficient, cell);
}

/* A link from a cell along direction i. What it passes counts outwards. Each formula below gives its other
 * end the same bits, with the opposite sign for a flux. */
typedef struct {
    int i;
    const duet_solute_cell *own, *other;
    duet_vec weight;      /* 36 w */
    duet_vec mass, heavy; /* as f and g have passed them */
    duet_vec along_side;  /* capacity */
} duet_solute_link;

typedef struct {
    duet_vec volume, capacity, amount;
} duet_solute_flux;

/* A link along a wall also stands for the diagonal that the wall cuts. */
DUET_KERNEL_INLINE duet_vec duet_weight_beside_walls(duet_wall_lanes walls, int i) {
    duet_vec weight = duet_splat(duet_whole_weight(i));
    const duet_vec zero = duet_splat(0);
    DUET_UNROLL
    for (int sign = -1; sign <= 1; sign += 2) {
        const int x = sign * duet_ey(i), y = sign * duet_ex(i);
        if (!duet_is_axis(i)) continue;
        weight += duet_if_blocked(
            walls, duet_direction(x, y),
            duet_if_blocked(walls, duet_direction(x + duet_ex(i), y + duet_ey(i)), duet_splat(1), zero),
            zero);
    }
    return weight;
}

DUET_KERNEL_INLINE duet_vec duet_volume_on_link(const duet_vec *coefficient, const duet_solute_link *link) {
    const duet_vec heavy = link->own->roots[0] * link->other->roots[0],
                   light = link->own->roots[1] * link->other->roots[1];
    return link->mass * (heavy + light) *
           duet_reciprocal(duet_fma(coefficient[DUET_LIGHT_DENSITY], light, heavy));
}

DUET_KERNEL_INLINE duet_vec duet_wanted_capacity(const duet_vec *coefficient, const duet_solute_link *link,
                                                 duet_vec volume) {
    const duet_solute_cell *own = link->own, *other = link->other;
    const duet_vec moved =
        duet_if_above(duet_min(own->due, other->due), DUET_NO_CAPACITY,
                      duet_fma(coefficient[DUET_CAPACITY_DIFFERENCE], link->heavy,
                               duet_fma(coefficient[DUET_LIGHT_CAPACITY], volume, link->along_side)));
    const duet_vec excess =
        (own->capacity * other->due - other->capacity * own->due) * duet_reciprocal(own->due + other->due);
    return duet_fma(moved, duet_select_above(moved, own->fullness, other->fullness),
                    DUET_LINK_SHARE * duet_whole_weight(link->i) * excess);
}

/* Of the link's two parts in series, which meet at the crossing if it has one: Liu, Fedkiw & Kang (2000), J.
 * Comput. Phys. 160, 151. */
DUET_KERNEL_INLINE duet_vec duet_solute_conductance(const duet_vec *coefficient,
                                                    const duet_solute_link *link) {
    const duet_solute_cell *own = link->own, *other = link->other;
    const duet_vec one = duet_splat(1), crosses = -duet_select_above(own->side, one, -one) *
                                                  duet_select_above(other->side, one, -one);
    const duet_vec near = duet_select_above(crosses, duet_abs(own->side), one),
                   far = duet_select_above(crosses, duet_abs(other->side), one);
    return (duet_real)(1.0 / 6) * coefficient[DUET_CONDUCTIVITY_UNIT] * link->weight * (near + far) *
           duet_reciprocal(
               duet_max(near * own->resistivity + far * other->resistivity, duet_splat(DUET_TINY)));
}

/* What a volume takes out of a cell, with the level on the face in the middle of the step. That is of third
 * order, as in van Leer (1977), J. Comput. Phys. 23, 276, where the cell has room for it. */
DUET_KERNEL_INLINE duet_vec duet_solute_taken(const duet_solute_cell *cell, int i, duet_vec rise,
                                              duet_vec capacity, duet_vec room) {
    duet_vec shift = duet_scale_add((duet_real)(1.0 / 6), rise, cell->drift);
    if (duet_ex(i)) shift += (duet_real)duet_ex(i) * cell->slope[0];
    if (duet_ey(i)) shift += (duet_real)duet_ey(i) * cell->slope[1];
    /* Unfused, so that the two terms cancel exactly beside a level of 0. */
    return capacity * cell->level +
           duet_min(capacity, room) * duet_min(duet_max(shift, -cell->leeway), cell->leeway);
}

DUET_KERNEL_INLINE duet_solute_flux duet_solute_flux_on(const duet_vec *coefficient,
                                                        const duet_solute_link *link) {
    const duet_solute_cell *own = link->own, *other = link->other;
    const duet_real share = DUET_LINK_SHARE * duet_whole_weight(link->i);
    const duet_vec zero = duet_splat(0), volume = duet_volume_on_link(coefficient, link),
                   wanted = duet_wanted_capacity(coefficient, link, volume);
    const duet_vec out = duet_min(duet_max(wanted, zero), share * own->capacity),
                   in = duet_min(duet_max(-wanted, zero), share * other->capacity);
    const duet_vec room = share * own->capacity - out, other_room = share * other->capacity - in,
                   conductance =
                       duet_min(duet_solute_conductance(coefficient, link), duet_min(room, other_room));
    const duet_vec rise = other->level - own->level,
                   carried =
                       duet_solute_taken(own, link->i, rise, out, room - conductance) -
                       duet_solute_taken(other, duet_opposite(link->i), -rise, in, other_room - conductance);
    const duet_solute_flux flux = {volume, out - in, duet_fma(-conductance, rise, carried)};
    return flux;
}

/* A cell's level is that at the centroid of its capacity, which in an interface is off the centre. A flow
 * would turn that into a false flux across the interface. Where the capacity is exponential, this link's part
 * of the offset is a series in the contrast. */
DUET_KERNEL_INLINE duet_vec duet_centroid_on_link(const duet_solute_link *link) {
    const duet_vec contrast =
        (link->other->due - link->own->due) * duet_reciprocal(link->own->due + link->other->due);
    return (duet_real)(1.0 / 72) * link->weight * contrast *
           duet_scale_add((duet_real)0.4, contrast * contrast, duet_splat(1));
}

/* Of a cell's links, by direction; and the range of the levels round it. */
typedef struct {
    duet_vec capacity[DUET_Q], amount[DUET_Q];
    duet_vec offset[DUET_Q]; /* from the cell's centre to where its level will be in half a step */
    duet_vec rise[DUET_Q];   /* of the level, times 36 w */
    duet_vec low, high;
} duet_solute_exchange;

DUET_KERNEL_INLINE void duet_load_solute(const duet_neighbourhood *view, int i, duet_vec *held) {
    DUET_UNROLL
    for (int k = 0; k < DUET_Q; k++)
        held[k] = duet_load(duet_neighbour(view, DUET_POPULATIONS + k, duet_ex(i), duet_ey(i)));
}

DUET_KERNEL_INLINE void duet_exchange_solute(const duet_vec *coefficient, const duet_neighbourhood *view,
                                             duet_wall_lanes walls, const duet_vec *population,
                                             const duet_solute_cell *own, duet_solute_exchange *out) {
    const duet_vec zero = duet_splat(0);
    out->low = out->high = own->level;
    DUET_UNROLL
    for (int i = 1; i < DUET_Q; i++) {
        const int back = duet_opposite(i);
        duet_vec held[DUET_Q];
        duet_solute_cell other;
        duet_load_solute(view, i, held);
        duet_read_solute(coefficient, held, &other);
        const duet_solute_link link = {i,
                                       own,
                                       &other,
                                       duet_weight_beside_walls(walls, i),
                                       duet_load(duet_neighbour(view, i, 0, 0)) - population[back],
                                       duet_load(duet_neighbour(view, DUET_Q + i, 0, 0)) -
                                           population[DUET_Q + back],
                                       duet_is_axis(i) ? population[DUET_POPULATIONS + i] : zero};
        const duet_solute_flux flux = duet_solute_flux_on(coefficient, &link);
        const duet_vec level =
            duet_if_blocked(walls, i, own->level,
                            duet_select_above(other.capacity - DUET_NO_CAPACITY, other.level, own->level));
        out->offset[i] = duet_if_blocked(
            walls, i, zero, duet_scale_add((duet_real)0.25, flux.volume, duet_centroid_on_link(&link)));
        out->capacity[i] = duet_if_blocked(walls, i, zero, flux.capacity);
        out->amount[i] = duet_if_blocked(walls, i, zero, flux.amount);
        out->rise[i] = link.weight * (level - own->level);
        out->low = duet_min(out->low, level);
        out->high = duet_max(out->high, level);
    }
}

/* A step may change a cell by less than its last digit: Kahan (1965), Commun. ACM 8, 40. */
DUET_KERNEL_INLINE void duet_add_compensated(duet_vec gain, duet_vec *sum) {
    const duet_vec before = sum[0], change = gain + sum[1];
    sum[0] = before + change;
    sum[1] = change - (sum[0] - before);
}

/* Opposite links all but cancel, so they are summed first. */
DUET_KERNEL_INLINE void duet_settle_account(const duet_vec *lost, duet_vec gained, duet_vec *sum) {
    duet_pairs pairs;
    duet_pair_up(lost, &pairs);
    duet_add_compensated(gained - duet_sum_of_four(pairs.sum), sum);
}

/* For the next step. A face may differ by as much as keeps its level, and the mirror image, in range. */
DUET_KERNEL_INLINE void duet_hold_slope(const duet_solute_exchange *exchange, duet_vec capacity_before,
                                        duet_vec *held) {
    duet_pairs rise, offset;
    duet_pair_up(exchange->rise, &rise);
    duet_pair_up(exchange->offset, &offset);
    const duet_vec x = (duet_real)(1.0 / 36) * duet_momentum_x(&rise),
                   y = (duet_real)(1.0 / 36) * duet_momentum_y(&rise), level = duet_level_of(held);
    held[DUET_HELD_SLOPE] = x;
    held[DUET_HELD_SLOPE + 1] = y;
    held[DUET_HELD_DRIFT] =
        (duet_real)-3 * duet_fma(x, duet_momentum_x(&offset), y * duet_momentum_y(&offset));
    held[DUET_HELD_LEEWAY] =
        duet_if_above(capacity_before, DUET_NO_CAPACITY,
                      duet_max(duet_min(level - exchange->low, exchange->high - level), duet_splat(0)));
}

/* Makes the solute's set of `population`, whose f and g have arrived from the view. */
DUET_KERNEL_INLINE void duet_move_solute(const duet_vec *coefficient, const duet_neighbourhood *view,
                                         duet_wall_lanes walls, duet_vec *population) {
    duet_vec held[DUET_Q], *set = population + DUET_POPULATIONS;
    duet_solute_cell own;
    duet_solute_exchange exchange;
    duet_load_solute(view, 0, held);
    duet_read_solute(coefficient, held, &own);
    duet_exchange_solute(coefficient, view, walls, population, &own, &exchange);
    duet_settle_account(exchange.capacity, set[DUET_GAINED_CAPACITY], held + DUET_HELD_CAPACITY);
    const duet_vec fed =
        duet_select_above(coefficient[DUET_SOLUTE_IS_EXCLUDED], held[DUET_HELD_CAPACITY], duet_splat(1));
    duet_settle_account(exchange.amount, set[DUET_GAINED_AMOUNT], held + DUET_HELD_AMOUNT);
    duet_add_compensated(duet_fma(coefficient[DUET_SOLUTE_SOURCE], fed,
                                  -coefficient[DUET_SOLUTE_DECAY] * held[DUET_HELD_AMOUNT]),
                         held + DUET_HELD_AMOUNT);
    duet_hold_slope(&exchange, own.capacity, held);
    held[DUET_HELD_SHARE] = duet_heavy_share(duet_total(population + DUET_Q), duet_total(population));
    DUET_UNROLL
    for (int k = 0; k < DUET_Q; k++) set[k] = held[k];
}

/* What each unit of the mixture's volume holds, without its compression. */
DUET_KERNEL_INLINE duet_vec duet_concentration_of(const duet_vec *coefficient, const duet_vec *held) {
    return duet_level_of(held) * duet_capacity_of_share(coefficient, held[DUET_HELD_SHARE]);
}

DUET_KERNEL_INLINE void duet_start_solute(const duet_vec *coefficient, duet_vec share, duet_vec concentration,
                                          duet_vec *held) {
    DUET_UNROLL
    for (int k = 0; k < DUET_Q; k++) held[k] = duet_splat(0);
    held[DUET_HELD_SHARE] = duet_min(duet_max(share, duet_splat(0)), duet_splat(1));
    held[DUET_HELD_CAPACITY] = duet_capacity_of_share(coefficient, held[DUET_HELD_SHARE]);
    held[DUET_HELD_AMOUNT] = duet_if_above(held[DUET_HELD_CAPACITY], 0, concentration);
}

#endif
