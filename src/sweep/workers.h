/* The threads that run a rank's members, and their news for rank 0. */
#ifndef DUET_SWEEP_WORKERS_H
#define DUET_SWEEP_WORKERS_H

#include "sweep/sweep.h"

typedef enum { DUET_NEWS_WARNING, DUET_NEWS_SUMMARY, DUET_NEWS_FAILURE } duet_news_kind;

/* News is a row of these, each followed by a text and its NUL. */
typedef struct {
    size_t member;
    duet_news_kind kind;
    duet_status status;
} duet_news_item;

void duet_news_add(duet_text *news, duet_news_item item, const char *text);

typedef struct {
    size_t idle, busy;
    double share_done; /* summed over the members that are running */
} duet_workload;

typedef struct duet_workers duet_workers;

/* As many as suit `members` of at most that size. Members stop when duet_seconds reaches the deadline. */
duet_status duet_workers_start(const duet_sweep *sweep, size_t members, size_t cells, size_t bytes,
                               double deadline, duet_workers **out, duet_error *err);

/* A worker must be idle. */
void duet_workers_assign(duet_workers *workers, size_t member);

/* Waits for news, at most so long, and hands over what there is. */
duet_workload duet_workers_report(duet_workers *workers, double seconds, duet_text *news);

/* Waits for those that are busy. */
void duet_workers_stop(duet_workers *workers);

#endif
