/* The menisci of an invasion. They and the dry stretches of wall form closed chains round the displaced
 * fluid.
 */
#ifndef DUET_CURVES_FRONT_H
#define DUET_CURVES_FRONT_H

#include "curves/flood.h"
#include "curves/invasion.h"

enum { DUET_NOBODY = -1 };

/* How far behind a meniscus a wall or another meniscus still counts as just met. */
#define DUET_MEETING_DEPTH 1.5

typedef struct {
    enum { DUET_SWELL, DUET_SLIDE, DUET_TOUCH } kind;
    int32_t target;   /* the end that slides, or the point that is touched */
    double bulge;     /* before that */
    double curvature; /* that it takes */
} duet_move;

typedef struct {
    int32_t ends[2]; /* end e moves along the shore's way e */
    duet_arc arc;
    /* One is asleep while its pocket of the invader is cut off, and trapped once the fluid ahead of it is. */
    enum { DUET_MOVING, DUET_ASLEEP, DUET_TRAPPED, DUET_GONE } state;
    int32_t pocket;
    int32_t parting; /* shared by the two that an overlap leaves back to back; or 0 */
    bool has_gained; /* a cell, since it was made */
    /* One that was joined from two starts behind them, and is blind there until it has caught up. */
    bool lags;
    duet_arc parents[2];
    duet_move move; /* its next */
} duet_meniscus;

typedef struct {
    const duet_shore *shore;
    duet_invasion *invasion;
    duet_meniscus *menisci;
    int32_t count;
    size_t capacity;
    int32_t (*holders)[2]; /* of each point: the meniscus whose end e is there */
    bool *is_open;         /* of each point: it is dry, and no meniscus holds it */
    int32_t (*passers)[2]; /* of each bin: the last two menisci in it */
    uint32_t *queue;       /* for floods */
} duet_front;

/* front.c. Release *out whatever the status. */
duet_status duet_front_create(const duet_shore *shore, duet_invasion *invasion, duet_front *out,
                              duet_error *err);
void duet_front_free(duet_front *front);

/* Makes room for two more menisci, which may move the others. */
duet_status duet_front_reserve(duet_front *front, duet_error *err);

/* The new meniscus is flat. */
duet_meniscus *duet_front_add(duet_front *front, int32_t right, int32_t left);
void duet_front_remove(duet_front *front, duet_meniscus *meniscus);
void duet_hold_point(duet_front *front, duet_meniscus *meniscus, int end, int32_t point);
void duet_shape_meniscus(const duet_front *front, duet_meniscus *meniscus, double bulge);

static inline int32_t duet_number_of(const duet_front *front, const duet_meniscus *meniscus) {
    return (int32_t)(meniscus - front->menisci);
}

/* first_menisci.c: those between the cells that the invader holds and the rest. */
duet_status duet_find_first_menisci(duet_front *front, duet_error *err);

/* trapping.c. The second is for two menisci that have just parted a chain which had a way out. */
void duet_trap_if_cut_off(duet_front *front, duet_meniscus *meniscus);
void duet_trap_either(duet_front *front, duet_meniscus *pair);

/* sweeping.c. These give the invader the cells that a meniscus has just passed, or those between a new one
 * and its parents. */
void duet_sweep_cells(duet_front *front, duet_meniscus *meniscus);
void duet_sweep_from_parents(duet_front *front, const duet_meniscus *meniscus);

/* Whether the point is behind the meniscus's parents. What lies there is not in its way. */
bool duet_was_passed(const duet_meniscus *meniscus, duet_xy point);
void duet_note_passage(duet_front *front, const duet_meniscus *meniscus);

/* A meniscus that this one has run into, and where; or NULL. */
duet_meniscus *duet_find_overlap(const duet_front *front, const duet_meniscus *meniscus, duet_xy *at);

/* next_move.c */
duet_move duet_next_move(const duet_front *front, const duet_meniscus *meniscus);

/* moves.c. Makes the meniscus's move, which may add two. Returns a pocket that it has reached, or 0. */
int32_t duet_make_move(duet_front *front, duet_meniscus *meniscus);

#endif
