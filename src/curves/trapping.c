/* Fluid is trapped once the chain round it has no dry point on the exit. */
#include "curves/front.h"

typedef enum { UNDECIDED, HAS_EXIT, IS_CLOSED, MEETS_OTHER } finding;

static int32_t next_in_chain(const duet_front *front, int32_t point, int32_t *meniscus) {
    const int32_t next = front->shore->points[point].next[0];
    *meniscus = front->holders[next][1];
    return *meniscus == DUET_NOBODY ? next : front->menisci[*meniscus].ends[0];
}

static finding follow_chain(const duet_front *front, const duet_meniscus *own, int32_t other, size_t steps) {
    const duet_side_name way_out = duet_exit_of(front->invasion);
    for (int32_t point = own->ends[0], met; steps > 0; steps--) {
        point = next_in_chain(front, point, &met);
        if (met == duet_number_of(front, own)) return IS_CLOSED;
        if (met != DUET_NOBODY && met == other) return MEETS_OTHER;
        if (met == DUET_NOBODY && front->shore->points[point].side == (int)way_out) return HAS_EXIT;
    }
    return UNDECIDED;
}

static void trap(duet_front *front, const duet_meniscus *own) {
    for (int32_t point = own->ends[0], met = DUET_NOBODY; met != duet_number_of(front, own);) {
        point = next_in_chain(front, point, &met);
        front->is_open[point] = false;
        if (met != DUET_NOBODY) front->menisci[met].state = DUET_TRAPPED;
    }
}

void duet_trap_if_cut_off(duet_front *front, duet_meniscus *meniscus) {
    if (meniscus->state == DUET_MOVING && follow_chain(front, meniscus, DUET_NOBODY, SIZE_MAX) == IS_CLOSED)
        trap(front, meniscus);
}

/* They take turns, since one chain is mostly short, and then the other has the way out. */
void duet_trap_either(duet_front *front, duet_meniscus *pair) {
    for (size_t steps = 16;; steps *= 2) {
        for (int i = 0; i < 2; i++) {
            const finding found = follow_chain(front, &pair[i], duet_number_of(front, &pair[!i]), steps);
            if (found == IS_CLOSED) trap(front, &pair[i]);
            if (found == HAS_EXIT) duet_trap_if_cut_off(front, &pair[!i]);
            if (found != UNDECIDED) return;
        }
    }
}
