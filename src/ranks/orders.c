#include "ranks/orders.h"
#include "ranks/split.h"

#include <signal.h>
#include <stdatomic.h>

static duet_task *const TASKS[DUET_ORDER_LEAVE] = {
    [DUET_ORDER_MEMORY] = duet_rank_memory,
    [DUET_ORDER_BANDWIDTH] = duet_rank_bandwidth,
    [DUET_ORDER_CREATE] = duet_rank_create,
    [DUET_ORDER_DESTROY] = duet_rank_destroy,
    [DUET_ORDER_MOVE_ARRAY] = duet_rank_move_array,
    [DUET_ORDER_MOVE_TALLIES] = duet_rank_move_tallies,
    [DUET_ORDER_WRITE_BOUNDARY_VALUES] = duet_rank_write_boundary_values,
    [DUET_ORDER_ADVANCE] = duet_rank_advance,
    [DUET_ORDER_RUN_JOB] = duet_rank_run_job,
    [DUET_ORDER_COUPLE] = duet_rank_couple,
    [DUET_ORDER_RESIZE_ROW_STORE] = duet_rank_resize_row_store,
    [DUET_ORDER_MOVE_ROW_STORE] = duet_rank_move_row_store,
};

static duet_rank_state states[DUET_SLOTS];
static atomic_int unrelayed; /* a signal that a server has taken */

duet_rank_state *duet_rank_slot(int slot) { return &states[slot]; }

static void remember(int number) { unrelayed = number; }

/* Rank 0 acts as if it had been sent the signal itself. */
static void relay_signal(void) {
    const int number = (int)duet_ranks_most(atomic_exchange(&unrelayed, 0));
    if (number && duet_ranks_here()->rank == 0) raise(number);
}

static duet_status carry_out(const duet_order *order, duet_error *err) {
    const duet_status status = TASKS[order->kind](&states[order->slot], order, err);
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
