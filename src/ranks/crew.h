/* The orders that rank 0 gives, and that every rank then carries out together. For this folder only.
 *
 * A rank that fails still sends and receives all that the order calls for, so nobody is left waiting. The
 * ranks agree on the outcome at the end of each order. */
#ifndef DUET_RANKS_CREW_H
#define DUET_RANKS_CREW_H

#include "ranks/portion.h"
#include "ranks/ranks.h"

typedef enum {
    DUET_ORDER_MEMORY,
    DUET_ORDER_BANDWIDTH,
    DUET_ORDER_CREATE,
    DUET_ORDER_DESTROY,
    DUET_ORDER_MOVE_ARRAY,
    DUET_ORDER_MOVE_TALLIES,
    DUET_ORDER_WRITE_SIGNALS,
    DUET_ORDER_START,
    DUET_ORDER_ADVANCE,
    DUET_ORDER_MONITOR,
    DUET_ORDER_BLEND,
    DUET_ORDER_RAISE_PORES,
    DUET_ORDER_RESIZE_SHELF,
    DUET_ORDER_MOVE_SHELF,
    DUET_ORDER_LEAVE
} duet_order_kind;

/* Each kind uses the members that its call on a back end has. The pointers are good on rank 0 alone. */
typedef struct {
    duet_order_kind kind;
    int array;
    duet_rect rect;
    duet_transfer way;
    duet_interval rows;
    size_t row_bytes;
    uint64_t frame;
    uint32_t steps;
    bool record, measure_change;
    const duet_backend_type *type;
    const duet_backend_options *options;
    const duet_lattice *lattice;
    const void *given;
    void *values;
} duet_order;

enum { DUET_BLOCK_BYTES = 4 << 20 }; /* of an array, in one message */

/* What a rank holds between orders. */
typedef struct {
    duet_portion own;
    duet_portion *portions; /* on rank 0: everyone's, without their arrays */
    size_t whole_rows;
    duet_backend *backend;
    bool halos_are_stale;
    char *buffer; /* takes whatever an order moves, or whole rows of it */
    size_t buffer_bytes;
} duet_crew;

typedef struct {
    size_t needed, available;
} duet_memory_figures;

/* For rank 0. */
duet_status duet_give_order(duet_order order, duet_error *err);

typedef duet_status duet_task(duet_crew *crew, const duet_order *order, duet_error *err);

/* muster.c. `values` is a duet_memory_figures for all ranks together, a double, and a duet_backend. */
duet_task duet_crew_memory, duet_crew_bandwidth, duet_crew_create, duet_crew_destroy;

/* tasks.c */
duet_task duet_crew_move_array, duet_crew_move_tallies, duet_crew_write_signals, duet_crew_start,
    duet_crew_advance, duet_crew_monitor, duet_crew_blend;

/* pores.c and shelf.c */
duet_task duet_crew_raise_pores, duet_crew_resize_shelf, duet_crew_move_shelf;

/* Moves each rank's items between `whole`, on rank 0, and its buffer. `member` is where a duet_portion has
 * the interval of them. Where two ranks have an item, the higher one's comes back. */
void duet_crew_share(const duet_crew *crew, size_t member, size_t item_size, void *whole, duet_transfer way);

/* DUET_TO_HOST is towards rank 0. */
static inline void duet_pass_bytes(void *data, size_t bytes, int peer, duet_transfer way) {
    if ((way == DUET_TO_HOST) == (peer == 0))
        duet_ranks_send(data, bytes, peer);
    else
        duet_ranks_receive(data, bytes, peer);
}

#endif
