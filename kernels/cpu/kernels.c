/* Temporal blocking on a CPU: the 3.5-D blocking of Nguyen et al. (2010), Proc. SC10, with one dimension
 * fewer. A sweep moves up a strip of the lattice; each level of the pass trails the one before by a row, and
 * hands its rows on through rings that stay in cache. The strip's edges are computed again by its neighbours,
 * so threads never wait for each other within a pass. */
#include "kernels/cpu/rings.h"
#include "kernels/cpu/row.h"
#include "kernels/jobs/dispatch.h"

typedef void row_stepper(const duet_row *row);

typedef struct {
    const duet_cpu_worker *worker;
    duet_rect rect;
    duet_cpu_pass pass;
    int levels, radius, stepped, ring_planes; /* the last three are the variant's */
    row_stepper *step_row;
    duet_rings rings;
    duet_row rows[DUET_CPU_MAX_DEPTH]; /* each level's latest */
    duet_vec coefficient[DUET_COEFFICIENT_COUNT];
} sweep_state;

static void splat_coefficients(const duet_params *p, duet_vec *coefficient) {
    for (int i = 0; i < DUET_COEFFICIENT_COUNT; i++) coefficient[i] = duet_splat(DUET_COEFFICIENTS(p)[i]);
}

static duet_real *lattice_row(const duet_params *p, int stepped, int copy, int y) {
    void *first = p->populations[copy][0] ? p->populations[copy][0] : p->populations[copy][DUET_Q];
    return (duet_real *)first + (ptrdiff_t)duet_wrap(y, duet_stored_rows(p)) * stepped * p->plane;
}

static bool stores_directly(const duet_cpu_worker *worker) { return worker->fit == DUET_IN_PRIVATE_CACHE; }

static bool has_row(const duet_cpu_worker *worker, int y) {
    return worker->periodic[1] || (y >= 0 && y < duet_stored_rows(worker->params));
}

static int whole_vectors(int cells) { return (cells + DUET_LANES - 1) / DUET_LANES * DUET_LANES; }

static void copy_past_cache(void *to, const void *from, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof(duet_real); i += DUET_LANES)
        duet_stream((duet_real *)to + i, duet_load((const duet_real *)from + i));
}

/* Asks for this level's share of the lattice row that the first level will need next. */
static void prefetch_share(const sweep_state *s, int level, int y) {
    const duet_params *p = s->worker->params;
    const int count = s->stepped, depth = s->levels;
    const duet_real *row = lattice_row(p, s->stepped, s->pass.copy, y) + s->rect.x;
    for (int q = level * count / depth; q < (level + 1) * count / depth; q++)
        for (int x = -DUET_GHOSTS; x < s->rect.width + DUET_GHOSTS; x += DUET_CACHE_LINE)
            __builtin_prefetch(row + (ptrdiff_t)q * p->plane + x, 0, 2);
}

DUET_INLINE void wrap_what_streams(bool turned, duet_real *row, int nx, ptrdiff_t plane, int planes) {
    for (int first = 0; first < planes; first += DUET_Q) {
        DUET_UNROLL
        for (int i = 0; i < DUET_Q; i++, row += plane) {
            const int along = turned ? duet_ey(i) : duet_ex(i);
            if (along > 0) row[-1] = row[nx - 1];
            if (along < 0) row[nx] = row[0];
        }
    }
}

/* Copies each end of a whole periodic row to the ghost column beyond the other end. */
static void wrap_row(const sweep_state *s, duet_real *row, ptrdiff_t plane, int planes) {
    const int nx = s->rect.width;
    if (s->worker->looks_around) {
        for (int q = 0; q < planes; q++, row += plane) {
            row[-1] = row[nx - 1];
            row[nx] = row[0];
        }
    } else if (s->worker->params->turned) {
        wrap_what_streams(true, row, nx, plane, planes);
    } else {
        wrap_what_streams(false, row, nx, plane, planes);
    }
}

/* One array at a time: stores that miss the cache in many arrays at once are several times slower. */
static void copy_to_lattice(const sweep_state *s, duet_real *target, const duet_real *ring_row) {
    const ptrdiff_t plane = s->worker->params->plane;
    const size_t bytes =
        (size_t)(s->rect.width + DUET_GHOSTS - 1) / DUET_GHOSTS * DUET_GHOSTS * sizeof(duet_real);
    for (ptrdiff_t q = 0; q < s->stepped; q++) {
        if (s->worker->fit == DUET_IN_MEMORY)
            copy_past_cache(target + q * plane, ring_row + q * DUET_RING_PLANE, bytes);
        else
            memcpy(target + q * plane, ring_row + q * DUET_RING_PLANE, bytes);
    }
}

/* Sets what all the rows of a level share. */
static void prepare_level(sweep_state *s, int level) {
    const duet_cpu_worker *worker = s->worker;
    const duet_params *p = worker->params;
    const duet_rect rect = s->rect;
    const int halo = s->levels - 1 - level, columns = duet_stored_columns(p);
    const bool steps_ghosts = worker->periodic[0] && !worker->wraps;
    s->rows[level] = (duet_row){
        .params = p,
        .coefficient = s->coefficient,
        .left = -1,
        .right = 1,
        .in_plane = level == 0 ? p->plane : DUET_RING_PLANE,
        .out_plane = halo == 0 && stores_directly(worker) ? p->plane : DUET_RING_PLANE,
        .from = steps_ghosts || rect.x > 0 ? -whole_vectors(halo) : 0,
        .to = steps_ghosts || rect.x + rect.width + halo < columns ? rect.width + halo : columns - rect.x,
        .frame = s->pass.frame + (uint64_t)(level / s->radius),
        .record = halo < s->radius && s->pass.record,
        .collides = level % s->radius == 1,
    };
}

/* From three stored rows in their order. */
DUET_INLINE void set_inputs(duet_row *row, const duet_real *before, const duet_real *own,
                            const duet_real *after) {
    const bool turned = row->params->turned;
    row->in[0] = turned ? own - 1 : before;
    row->in[1] = own;
    row->in[2] = turned ? own + 1 : after;
    if (!turned) return;
    row->left = (int)(before - own);
    row->right = (int)(after - own);
}

static void step_level(sweep_state *s, int level, int y) {
    const duet_cpu_worker *worker = s->worker;
    const duet_params *p = worker->params;
    const duet_rect rect = s->rect;
    const int stored_y = duet_wrap(y, duet_stored_rows(p));
    const bool last = level == s->levels - 1, direct = last && stores_directly(worker);
    duet_real *target = last ? lattice_row(p, s->stepped, !s->pass.copy, y) + rect.x : NULL;

    duet_row *row = &s->rows[level];
    row->out = direct ? target : s->rings.latest[level][2];
    row->cell = (ptrdiff_t)stored_y * p->plane + rect.x;
    row->classes = worker->vector_classes + (size_t)row->cell / DUET_LANES;
    row->in_fields = duet_field_offsets(p, stored_y);
    row->owned = y >= rect.y && y < rect.y + rect.height ? rect.width : 0;
    if (level == 0) {
        set_inputs(row, lattice_row(p, s->stepped, s->pass.copy, y - 1) + rect.x,
                   lattice_row(p, s->stepped, s->pass.copy, y) + rect.x,
                   lattice_row(p, s->stepped, s->pass.copy, y + 1) + rect.x);
    } else {
        duet_real *const *ring = s->rings.latest[level - 1];
        set_inputs(row, ring[0], ring[1], ring[2]);
    }
    s->step_row(row);

    if (!last && worker->wraps) wrap_row(s, row->out, DUET_RING_PLANE, s->ring_planes);
    if (last && !direct) copy_to_lattice(s, target, row->out);
    if (last && worker->leaves_ghosts) wrap_row(s, target, p->plane, s->stepped);
}

static void sweep(const duet_cpu_worker *worker, duet_rect rect, duet_cpu_pass pass, duet_variant variant,
                  row_stepper *step_row) {
    sweep_state s = {.worker = worker, .rect = rect, .pass = pass, .step_row = step_row};
    splat_coefficients(worker->params, s.coefficient);
    s.radius = duet_stencil_radius(variant);
    s.stepped = duet_stepped_count(variant);
    s.ring_planes = duet_ring_planes(variant);
    s.levels = pass.depth * s.radius;
    duet_rings_start(&s.rings, worker->rings, variant, s.levels);
    for (int level = 0; level < s.levels; level++) prepare_level(&s, level);
    const int halo = s.levels - 1;
    for (int front = rect.y - halo; front < rect.y + rect.height + halo; front++) {
        for (int level = 0; level < s.levels && front - level >= rect.y - (halo - level); level++) {
            const int y = front - level;
            if (worker->fit != DUET_IN_PRIVATE_CACHE && has_row(worker, front + 2))
                prefetch_share(&s, level, front + 2);
            duet_rings_turn(&s.rings, level);
            if (has_row(worker, y)) step_level(&s, level, y);
            if (level > 0) duet_rings_release(&s.rings, s.rings.latest[level - 1][0]);
            if (level == halo) duet_rings_release(&s.rings, s.rings.latest[level][2]);
        }
    }
    duet_stream_fence();
}

#define DEFINE_SWEEP(variant, ...)                                                                           \
    static void step_row_##variant(const duet_row *row) { duet_step_row(row, variant); }                     \
    static void sweep_##variant(const duet_cpu_worker *worker, duet_rect rect, duet_cpu_pass pass) {         \
        sweep(worker, rect, pass, variant, step_row_##variant);                                              \
    }
DUET_VARIANTS(DEFINE_SWEEP)

static void work_on_cells(const duet_params *p, duet_job job, int copy, int y) {
    duet_vec coefficient[DUET_COEFFICIENT_COUNT];
    splat_coefficients(p, coefficient);
    const ptrdiff_t row = (ptrdiff_t)y * p->plane;
    const duet_offsets around = duet_field_offsets(p, y);
    const int stepped = duet_stepped_count(p->variant);
    duet_real *current = lattice_row(p, stepped, copy, y), *other = lattice_row(p, stepped, !copy, y);
    for (int x = 0; x < duet_stored_columns(p); x += DUET_LANES) {
        const duet_job_cell cell = {p,
                                    coefficient,
                                    {row, row + around.below, {x + around.left, x, x + around.right}},
                                    row + around.above,
                                    duet_load_walls(p->walls + row + x),
                                    current + x,
                                    other + x,
                                    p->plane};
        duet_do_cell_job(job, &cell);
    }
}

static void work_on_row(const duet_params *p, duet_job job, int copy, int y) {
    (void)copy;
    for (int lane = 0; lane < DUET_ROW_LANES && lane < p->nx; lane++) { /* an empty lane changes no bit */
        const duet_row_sums sums = duet_do_row_job(job, p, lane, y);
        if (lane == 0)
            p->row_sums[y] = sums;
        else
            duet_merge_sums(&p->row_sums[y], &sums);
    }
}

static void work_on_pore(const duet_params *p, duet_job job, int copy, int pore) {
    duet_do_pore_job(job, p, copy, p->plane, (size_t)pore);
}

#define LIST_SWEEP(variant, ...) sweep_##variant,
const duet_cpu_kernels DUET_KERNEL_SET = {
    .lanes = DUET_LANES,
    .sweep = {DUET_VARIANTS(LIST_SWEEP)},
    .work_on =
        {[DUET_EACH_CELL] = work_on_cells, [DUET_EACH_ROW] = work_on_row, [DUET_EACH_PORE] = work_on_pore},
    .copy = copy_past_cache,
};
