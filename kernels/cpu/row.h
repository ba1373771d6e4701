/* One level of a pass over part of a row, a vector of cells at a time. */
#ifndef DUET_CPU_ROW_H
#define DUET_CPU_ROW_H

#include "kernels/cpu/kernels.h"
#include "kernels/physics/two_fluid_cell.h"

enum { DUET_CACHE_LINE = 64 / sizeof(duet_real), DUET_PREFETCH_LEAD = 2 * DUET_CACHE_LINE }; /* in values */

/* Every pointer is to the rect's first column, and x counts from there. */
typedef struct {
    const duet_params *params;
    const duet_vec *coefficient;
    const duet_real *in[3]; /* below, own, above, in the lattice's terms */
    int left, right;        /* likewise, as offsets from those */
    duet_real *out;
    int in_plane, out_plane;
    ptrdiff_t cell; /* in the fields */
    duet_offsets in_fields;
    const uint8_t *classes;
    int from, to;
    int owned; /* the cells from 0 up to here are this sweep's to meter */
    uint64_t frame;
    bool record;
    bool collides; /* of two fluids, this is the second half of a step */
} duet_row;

/* The offset of the next population. A plane that is not a constant is added each time: left to itself, the
 * compiler keeps an address for every population, and spills them all. */
DUET_INLINE ptrdiff_t duet_next_plane(ptrdiff_t at, int plane) {
    at += plane;
    if (!__builtin_constant_p(plane)) __asm__("" : "+r"(at));
    return at;
}

DUET_INLINE duet_neighbourhood duet_view_at(const duet_row *row, int x, int plane) {
    return (duet_neighbourhood){
        {row->in[0] + x, row->in[1] + x, row->in[2] + x}, {row->left, 0, row->right}, plane};
}

/* The cells from which direction i streams. */
DUET_INLINE const duet_real *duet_upstream(const duet_row *row, int i) {
    return row->in[1 - duet_ey(i)] + (duet_ex(i) > 0 ? row->left : duet_ex(i) < 0 ? row->right : 0);
}

DUET_INLINE void duet_pull_vector(const duet_row *row, duet_variant variant, int x, bool has_walls,
                                  duet_vec *population) {
    duet_vec *stepped = population + duet_first_stepped(variant);
    ptrdiff_t at = x;
    DUET_UNROLL
    for (int q = 0; q < duet_streamed_count(variant); q++, at = duet_next_plane(at, row->in_plane))
        stepped[q] = duet_load(duet_upstream(row, q % DUET_Q) + at);
    if (!has_walls) return;
    const duet_wall_lanes walls = duet_load_walls(row->params->walls + row->cell + x);
    at = x;
    DUET_UNROLL
    for (int q = 0; q < duet_streamed_count(variant); q++, at = duet_next_plane(at, row->in_plane)) {
        const int i = duet_opposite(q % DUET_Q), bounced = q - q % DUET_Q + i;
        if (i == 0) continue;
        const duet_vec arrived = duet_choose(walls, i - 1, duet_load(row->in[1] + at), stepped[bounced]);
        const bool may_pass =
            duet_has_ports(variant) && duet_is_axis(i) && duet_first_stepped(variant) + q >= DUET_Q;
        stepped[bounced] =
            may_pass ? duet_select_above(
                           duet_abs(duet_port_number(row->params, DUET_PORT + i - 1, row->cell + x, false)),
                           stepped[bounced], arrived)
                     : arrived;
    }
}

/* A row is more streams than a processor's own prefetcher follows. The 1 keeps a pull from the column
 * before in x's cache line. */
DUET_INLINE void duet_prefetch_pulls(const duet_row *row, duet_variant variant, int x) {
    ptrdiff_t at = x;
    DUET_UNROLL
    for (int q = 0; q < duet_stepped_count(variant); q++, at = duet_next_plane(at, row->in_plane))
        __builtin_prefetch(duet_upstream(row, q % DUET_Q) + at + 1);
}

DUET_INLINE duet_duty duet_duty_at(const duet_row *row, int x) {
    return x < 0 || x >= row->owned ? DUET_HALO : row->record ? DUET_RECORDER : DUET_OWNER;
}

/* Returns what duet_apply_links does, in each lane. */
DUET_KERNEL_RARE duet_vec duet_patch_special_lanes(const duet_row *row, duet_variant variant, int x,
                                                   duet_vec *population) {
    const int count = duet_first_stepped(variant) + duet_stepped_count(variant);
    duet_vec supply = duet_splat(0);
    for (int lane = 0; lane < DUET_LANES; lane++) {
        const int at = x + lane, role = row->params->roles[row->cell + at];
        if (role < 0) continue;
        const duet_link_context context = {row->params,
                                           variant,
                                           duet_view_at(row, at, row->in_plane),
                                           duet_boundary_values_at(row->params, row->frame),
                                           row->cell + at,
                                           row->frame};
        duet_real cell[DUET_MOST_STEPPED] = {0};
        for (int q = 0; q < count; q++) cell[q] = population[q][lane];
        supply[lane] = duet_apply_links(&context, role, duet_duty_at(row, at), cell);
        for (int q = 0; q < count; q++) population[q][lane] = cell[q];
    }
    return supply;
}

DUET_KERNEL_RARE void duet_meter_special_lanes(const duet_row *row, duet_variant variant, int x,
                                               const duet_wall_state *wall) {
    for (int lane = 0; lane < DUET_LANES; lane++) {
        const int role = row->params->roles[row->cell + x + lane];
        const duet_duty duty = duet_duty_at(row, x + lane);
        if (!duet_meters_walls(row->params, variant, role, duty)) continue;
        duet_meter_walls(row->params, role, row->frame, duty,
                         (duet_wall_reading){{wall->stress[0][lane], wall->stress[1][lane]},
                                             wall->flux[lane],
                                             wall->enhancement[lane]});
    }
}

DUET_KERNEL_RARE void duet_meter_contact_lanes(const duet_row *row, int x, const duet_wall_state *wall) {
    for (int lane = 0; lane < DUET_LANES; lane++)
        if (row->params->roles[row->cell + x + lane] >= 0 && duet_duty_at(row, x + lane) == DUET_RECORDER)
            duet_meter_contact(row->params, row->cell + x + lane,
                               (duet_contact_reading){{wall->stress[0][lane], wall->stress[1][lane]},
                                                      {wall->rise[0][lane], wall->rise[1][lane]}});
}

DUET_INLINE void duet_store_vector(const duet_row *row, duet_variant variant, int x,
                                   const duet_vec *population) {
    ptrdiff_t at = x;
    DUET_UNROLL
    for (int q = 0; q < duet_stepped_count(variant); q++, at = duet_next_plane(at, row->out_plane))
        duet_store(row->out + at, population[duet_first_stepped(variant) + q]);
}

DUET_INLINE duet_wall_lanes duet_walls_of_vector(const duet_row *row, int x, bool has_walls) {
    static const uint8_t no_walls[DUET_GHOSTS];
    return duet_load_walls(has_walls ? row->params->walls + row->cell + x : no_walls);
}

/* One copy serves every kind of vector: it is as long as a collision. */
DUET_KERNEL_RARE void duet_move_solute_vector(const duet_row *row, int x, bool has_walls,
                                              duet_vec *population) {
    const duet_neighbourhood view = duet_view_at(row, x, row->in_plane);
    duet_move_solute(row->coefficient, &view, duet_walls_of_vector(row, x, has_walls), population);
}

DUET_INLINE void duet_collide_two_fluid_vector(const duet_row *row, duet_variant variant,
                                               const duet_site *site, bool has_walls, bool rare) {
    const int x = site->column[1];
    const duet_neighbourhood view = duet_view_at(row, x, DUET_RING_PLANE);
    duet_vec population[DUET_MOST_STEPPED];
    duet_surroundings around;
    duet_cell_state state;
    DUET_UNROLL
    for (int q = 0; q < duet_stepped_count(variant); q++)
        population[q] = duet_load(duet_neighbour(&view, q, 0, 0));
    duet_look_around(&view, duet_stepped_count(variant), &around);
    const duet_walls walls = {duet_walls_of_vector(row, x, has_walls), has_walls};
    duet_collide_two_fluids(row->params, variant, row->coefficient, site, walls, row->frame, &around,
                            population, &state);
    if (rare && row->record) duet_record(row->params, variant, site, &state);
    if (rare && row->record) duet_record_solute(row->params, variant, row->coefficient, site, population);
    if (rare && row->record && duet_has_wetting(variant)) duet_meter_contact_lanes(row, x, &state.wall);
    duet_store_vector(row, variant, x, population);
}

/* Only a `rare` vector may be special or recorded, which keeps the common path lean. */
DUET_INLINE void duet_step_vector(const duet_row *row, duet_variant variant, int x, bool has_walls,
                                  bool rare) {
    const duet_site site = {
        row->cell, row->cell + row->in_fields.below, {x + row->in_fields.left, x, x + row->in_fields.right}};
    if (duet_has_two_fluids(variant) && row->collides) {
        duet_collide_two_fluid_vector(row, variant, &site, has_walls, rare);
        return;
    }
    duet_vec population[DUET_MOST_STEPPED];
    duet_cell_numbers numbers;
    duet_cell_state state;
    duet_load_fixed(row->params, variant, &site, population, &numbers);
    numbers.may_be_tight = rare;
    duet_load_wall_numbers(row->params, variant, &site, has_walls, &numbers.wall);
    duet_pull_vector(row, variant, x, has_walls, population);
    duet_clear_solute(variant, population);
    if (rare) duet_add_wall_supply(&numbers.wall, duet_patch_special_lanes(row, variant, x, population));
    if (duet_has_solute(variant)) duet_move_solute_vector(row, x, has_walls, population);
    if (duet_has_two_fluids(variant)) {
        duet_vec shown[DUET_FLUIDS];
        duet_show(variant, row->coefficient, population, shown);
        DUET_UNROLL
        for (int fluid = 0; fluid < DUET_FLUIDS; fluid++)
            duet_store(row->out + (ptrdiff_t)(duet_stepped_count(variant) + fluid) * DUET_RING_PLANE + x,
                       shown[fluid]);
        if (rare && row->record && x >= 0 && x < row->owned)
            duet_record_composition(row->params, variant, &site, population);
    } else {
        if (duet_has_ports(variant) && has_walls)
            duet_collide_with_ports(row->params, variant, row->coefficient, &numbers, true, row->frame,
                                    population, &state);
        else
            duet_collide(row->params, variant, row->coefficient, &numbers, population, &state);
        if (rare && numbers.wall.kinds) duet_meter_special_lanes(row, variant, x, &state.wall);
        if (rare && row->record) duet_record(row->params, variant, &site, &state);
    }
    duet_store_vector(row, variant, x, population);
}

/* Steps every vector that is special or is being recorded. */
DUET_INLINE void duet_step_rare_vectors(const duet_row *row, duet_variant variant) {
    for (int x = row->from; x < row->to; x += DUET_LANES) {
        const int kind = row->classes[x / DUET_LANES];
        if (kind == DUET_VECTOR_SPECIAL || (row->record && kind != DUET_VECTOR_SOLID))
            duet_step_vector(row, variant, x, true, true);
    }
}

/* Steps the others, and tells whether it met a special one. Between the rings of a lattice that is not
 * turned, every offset is a constant, which becomes part of an address. */
DUET_INLINE bool duet_step_common_vectors(const duet_row *shared, duet_variant variant, bool between_rings) {
    duet_row row = *shared;
    if (between_rings) {
        row.in_plane = row.out_plane = DUET_RING_PLANE;
        row.left = row.in_fields.left = -1;
        row.right = row.in_fields.right = 1;
    }
    bool met_special = false;
    const uint8_t *kind = row.classes + row.from / DUET_LANES;
    for (int x = row.from; x < row.to; x += DUET_LANES, kind++) {
        if (x % DUET_CACHE_LINE == 0 && !(duet_has_two_fluids(variant) && row.collides) &&
            kind[DUET_PREFETCH_LEAD / DUET_LANES] != DUET_VECTOR_SOLID)
            duet_prefetch_pulls(&row, variant, x + DUET_PREFETCH_LEAD);
        if (*kind == DUET_VECTOR_OPEN)
            duet_step_vector(&row, variant, x, false, false);
        else if (*kind == DUET_VECTOR_WALLS)
            duet_step_vector(&row, variant, x, true, false);
        else
            met_special |= *kind == DUET_VECTOR_SPECIAL;
    }
    return met_special;
}

DUET_INLINE void duet_step_row(const duet_row *row, duet_variant variant) {
    bool rare = row->record;
    if (!rare && !row->params->turned && row->in_plane == DUET_RING_PLANE &&
        row->out_plane == DUET_RING_PLANE)
        rare = duet_step_common_vectors(row, variant, true);
    else if (!rare)
        rare = duet_step_common_vectors(row, variant, false);
    if (rare) duet_step_rare_vectors(row, variant);
}

#endif
