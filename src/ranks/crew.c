#include "ranks/crew.h"
#include "ranks/split.h"

#include <signal.h>
#include <stdatomic.h>

static duet_task *const TASKS[DUET_ORDER_LEAVE] = {
    [DUET_ORDER_MEMORY] = duet_crew_memory,
    [DUET_ORDER_BANDWIDTH] = duet_crew_bandwidth,
    [DUET_ORDER_CREATE] = duet_crew_create,
    [DUET_ORDER_DESTROY] = duet_crew_destroy,
    [DUET_ORDER_MOVE_ARRAY] = duet_crew_move_array,
    [DUET_ORDER_MOVE_TALLIES] = duet_crew_move_tallies,
    [DUET_ORDER_WRITE_SIGNALS] = duet_crew_write_signals,
    [DUET_ORDER_START] = duet_crew_start,
    [DUET_ORDER_ADVANCE] = duet_crew_advance,
    [DUET_ORDER_MONITOR] = duet_crew_monitor,
    [DUET_ORDER_BLEND] = duet_crew_blend,
    [DUET_ORDER_RAISE_PORES] = duet_crew_raise_pores,
    [DUET_ORDER_RESIZE_SHELF] = duet_crew_resize_shelf,
    [DUET_ORDER_MOVE_SHELF] = duet_crew_move_shelf,
};

static duet_crew crew;
static atomic_int unrelayed; /* a signal that a server has taken */

static void remember(int number) { unrelayed = number; }

/* Rank 0 acts as if it had been sent the signal itself. */
static void relay_signal(void) {
    const int number = (int)duet_ranks_most(atomic_exchange(&unrelayed, 0));
    if (number && duet_ranks_here()->rank == 0) raise(number);
}

static duet_status carry_out(const duet_order *order, duet_error *err) {
    const duet_status status = TASKS[order->kind](&crew, order, err);
    if (order->kind == DUET_ORDER_ADVANCE) relay_signal();
    return duet_ranks_agree(status, err);
}

duet_status duet_give_order(duet_order order, duet_error *err) {
    duet_ranks_broadcast(&order, sizeof order, 0);
    return carry_out(&order, err);
}

void duet_serve(void) {
    const struct sigaction action = {.sa_handler = remember, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
    for (;;) {
        duet_order order;
        duet_error reported_by_rank_0;
        duet_ranks_broadcast(&order, sizeof order, 0);
        if (order.kind == DUET_ORDER_LEAVE) return;
        carry_out(&order, &reported_by_rank_0);
    }
}

void duet_dismiss_servers(void) {
    duet_order order = {.kind = DUET_ORDER_LEAVE};
    duet_ranks_broadcast(&order, sizeof order, 0);
}
