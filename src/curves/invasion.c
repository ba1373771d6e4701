/* The move that takes the least curvature is always made first, as in invasion percolation. */
#include "curves/front.h"

#include "base/memory.h"

#include <stdlib.h>

/* Curvatures that differ by less are one level. */
static const double ROUNDING = 1e-9;

/* A jump pauses where the curvature that it needs rises again, after so many moves in a row that needed
 * clearly less than it has. Clearly is by this share, and by the least. */
enum { EASY_MOVES = 20 };
static const double EASY_SHARE = 0.25, LEAST_EASE = 0.005;

typedef struct {
    duet_front front;
    int32_t *heap; /* of menisci, by the curvature of their moves */
    size_t waiting, heap_capacity, level_capacity;
    int32_t first_count; /* of menisci; only those can be asleep */
    size_t easy_moves;
    double easiest; /* of those */
} agenda;

static bool is_sooner(const agenda *a, int32_t one, int32_t other) {
    return a->front.menisci[one].move.curvature < a->front.menisci[other].move.curvature;
}

static duet_status plan(agenda *a, int32_t number, duet_error *err) {
    duet_meniscus *meniscus = &a->front.menisci[number];
    if (meniscus->state != DUET_MOVING) return DUET_OK;
    meniscus->move = duet_next_move(&a->front, meniscus);
    int32_t *heap = duet_grow(a->heap, a->waiting, &a->heap_capacity, sizeof *heap, err);
    if (!heap) return DUET_E_MEMORY;
    a->heap = heap;
    size_t at = a->waiting++;
    for (; at > 0 && is_sooner(a, number, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = number;
    return DUET_OK;
}

static int32_t take_soonest(agenda *a) {
    int32_t *heap = a->heap;
    const int32_t soonest = heap[0], last = heap[--a->waiting];
    size_t at = 0;
    for (size_t child = 1; child < a->waiting; at = child, child = 2 * at + 1) {
        child += child + 1 < a->waiting && is_sooner(a, heap[child + 1], heap[child]);
        if (!is_sooner(a, heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return soonest;
}

static bool pauses_before(agenda *a, double curvature, double reached) {
    const double ease = EASY_SHARE * fabs(reached) + LEAST_EASE;
    const bool is_easy = curvature < reached - ease,
               pauses = a->easy_moves >= EASY_MOVES && (!is_easy || curvature > a->easiest + ease);
    a->easiest = a->easy_moves ? fmin(a->easiest, curvature) : curvature;
    a->easy_moves = is_easy && !pauses ? a->easy_moves + 1 : 0;
    return pauses && a->front.invasion->pauses;
}

static duet_status rise_to(agenda *a, double curvature, duet_error *err) {
    duet_invasion *invasion = a->front.invasion;
    /* Moves that nothing holds back have no level of their own. */
    if (invasion->level_count == 1 && isinf(invasion->curvatures[0])) invasion->level_count = 0;
    const size_t count = (size_t)invasion->level_count;
    const double reached = count ? invasion->curvatures[count - 1] : invasion->least_curvature;
    if (count > 0 && !pauses_before(a, curvature, reached) && curvature <= reached + ROUNDING) return DUET_OK;
    double *curvatures = duet_grow(invasion->curvatures, count, &a->level_capacity, sizeof curvature, err);
    if (!curvatures) return DUET_E_MEMORY;
    invasion->curvatures = curvatures;
    curvatures[invasion->level_count++] = fmax(fabs(curvature) < ROUNDING ? 0 : curvature, reached);
    return DUET_OK;
}

static duet_status wake(agenda *a, int32_t pocket, duet_error *err) {
    for (int32_t i = 0; i < a->first_count; i++) {
        duet_meniscus *meniscus = &a->front.menisci[i];
        if (meniscus->pocket != pocket || meniscus->state == DUET_GONE || meniscus->state == DUET_TRAPPED)
            continue;
        meniscus->state = DUET_MOVING;
        duet_trap_if_cut_off(&a->front, meniscus);
        DUET_TRY(plan(a, i, err));
    }
    return DUET_OK;
}

static duet_status advance(agenda *a, int32_t number, duet_error *err) {
    duet_front *front = &a->front;
    DUET_TRY(duet_front_reserve(front, err));
    duet_meniscus *meniscus = &front->menisci[number];
    if (meniscus->state != DUET_MOVING) return DUET_OK;
    if (meniscus->move.kind == DUET_TOUCH && !front->is_open[meniscus->move.target])
        return plan(a, number, err);
    DUET_TRY(rise_to(a, meniscus->move.curvature, err));
    const int32_t earlier = front->count, pocket = duet_make_move(front, meniscus);
    DUET_TRY(plan(a, number, err));
    for (int32_t i = earlier; i < front->count; i++) DUET_TRY(plan(a, i, err));
    return pocket ? wake(a, pocket, err) : DUET_OK;
}

static duet_status advance_all(agenda *a, duet_error *err) {
    DUET_TRY(duet_find_first_menisci(&a->front, err));
    a->first_count = a->front.count;
    DUET_TRY(wake(a, 1, err));
    while (a->waiting > 0) DUET_TRY(advance(a, take_soonest(a), err));
    return a->front.invasion->level_count == 1 && isinf(a->front.invasion->curvatures[0]) ? rise_to(a, 0, err)
                                                                                          : DUET_OK;
}

/* The first menisci stand one column in. Those cells belong to the sample, and go when the next ones do. */
static duet_status enter(agenda *a, bool *is_lent, duet_error *err) {
    const duet_geometry *geometry = a->front.shore->geometry;
    const duet_invasion *invasion = a->front.invasion;
    const size_t first = duet_column_at(geometry->nx, invasion->entrance);
    for (size_t y = 0, cell = first; y < geometry->ny; y++, cell += geometry->nx) {
        is_lent[y] = !geometry->solid[cell] && invasion->levels[cell] == DUET_NEVER_REACHED;
        if (is_lent[y]) invasion->levels[cell] = DUET_HELD_AT_START;
    }
    DUET_TRY(advance_all(a, err));
    for (size_t y = 0, cell = first; y < geometry->ny; y++, cell += geometry->nx) {
        if (!is_lent[y]) continue;
        const int32_t next = invasion->levels[first ? cell - 1 : cell + 1];
        invasion->levels[cell] = next == DUET_HELD_AT_START ? DUET_NEVER_REACHED : next;
    }
    return DUET_OK;
}

duet_status duet_invade(const duet_shore *shore, duet_invasion *invasion, duet_error *err) {
    agenda a = {0};
    bool *is_lent = duet_allocate(shore->geometry->ny, sizeof *is_lent, "the entrance", err);
    duet_status status = is_lent ? duet_front_create(shore, invasion, &a.front, err) : DUET_E_MEMORY;
    if (status == DUET_OK) status = enter(&a, is_lent, err);
    duet_front_free(&a.front);
    free(a.heap);
    free(is_lent);
    return status;
}
