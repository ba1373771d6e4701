/* The orders that rank 0 gives, and that every rank then carries out together. For this folder only.
 *
 * A rank that fails still sends and receives all that the order calls for, so nobody is left waiting. The
 * ranks agree on the outcome at the end of each order. */
#ifndef DUET_RANKS_ORDERS_H
#define DUET_RANKS_ORDERS_H

#include "ranks/ranks.h"
#include "ranks/subdomain.h"

typedef enum {
    DUET_ORDER_MEMORY,
    DUET_ORDER_BANDWIDTH,
    DUET_ORDER_CREATE,
    DUET_ORDER_DESTROY,
    DUET_ORDER_MOVE_ARRAY,
    DUET_ORDER_MOVE_TALLIES,
    DUET_ORDER_WRITE_BOUNDARY_VALUES,
    DUET_ORDER_ADVANCE,
    DUET_ORDER_RUN_JOB,
    DUET_ORDER_COUPLE,
    DUET_ORDER_RESIZE_ROW_STORE,
    DUET_ORDER_MOVE_ROW_STORE,
    DUET_ORDER_LEAVE
} duet_order_kind;

/* The ranks hold so many lattices at once, and as many row stores: each species has its own, and a rebuild
 * makes new ones beside the old. */
enum { DUET_SLOTS = 2 * DUET_MOST_SPECIES + 2, DUET_NO_SLOT = -1 };

/* Each kind uses the members that its call on a back end has. The pointers are good on rank 0 alone. */
typedef struct {
    duet_order_kind kind;
    int slot;                             /* of the lattice or the row store */
    int species_slots[DUET_MOST_SPECIES]; /* to create: only the first, or DUET_NO_SLOT */
    int array;
    duet_rect rect;
    duet_transfer way;
    duet_interval rows;
    size_t row_bytes;
    uint64_t frame;
    uint32_t steps;
    bool record;
    duet_job job;
    const duet_backend_type *type;
    const duet_backend_options *options;
    const duet_lattice *lattice;
    const void *given;
    void *values;
} duet_order;

enum { DUET_BLOCK_BYTES = 4 << 20 }; /* of an array, in one message */

/* What a rank holds of one lattice between orders. */
typedef struct {
    duet_subdomain own;
    duet_subdomain *subdomains; /* on rank 0: everyone's, without their arrays */
    size_t whole_rows;
    duet_backend *backend;
    bool halos_are_stale;
    char *buffer; /* takes whatever an order moves, or whole rows of it */
    size_t buffer_bytes;
} duet_rank_state;

typedef struct {
    size_t needed, available;
} duet_memory_figures;

duet_rank_state *duet_rank_slot(int slot);

/* For rank 0. */
duet_status duet_give_order(duet_order order, duet_error *err);

typedef duet_status duet_task(duet_rank_state *state, const duet_order *order, duet_error *err);

/* decompose.c. `values` is a duet_memory_figures for all ranks together, a double, and a duet_backend. */
duet_task duet_rank_memory, duet_rank_bandwidth, duet_rank_create, duet_rank_destroy;

/* tasks.c */
duet_task duet_rank_move_array, duet_rank_move_tallies, duet_rank_write_boundary_values, duet_rank_advance,
    duet_rank_run_job, duet_rank_couple;

/* pores.c and row_store.c */
duet_task duet_rank_run_pore_job, duet_rank_resize_row_store, duet_rank_move_row_store;

/* Moves each rank's items between `whole`, on rank 0, and its buffer. `member` is where a duet_subdomain
 * keeps their interval. Where two ranks have an item, the higher one's comes back. */
void duet_rank_share(const duet_rank_state *state, size_t member, size_t item_size, void *whole,
                     duet_transfer way);

/* DUET_TO_HOST is towards rank 0. */
static inline void duet_pass_bytes(void *data, size_t bytes, int peer, duet_transfer way) {
    if ((way == DUET_TO_HOST) == (peer == 0))
        duet_ranks_send(data, bytes, peer);
    else
        duet_ranks_receive(data, bytes, peer);
}

#endif
