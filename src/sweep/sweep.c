/* Every rank checks and runs members. They meet in rounds, at which rank 0 hears their news and deals a
 * member to each idle worker, so a rank whose members end early gets more of them. */
#include "sweep/sweep.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/path.h"
#include "ranks/ranks.h"
#include "run/interrupt.h"
#include "store/folder.h"
#include "sweep/dealer.h"
#include "sweep/member.h"
#include "sweep/table.h"
#include "sweep/workers.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* News ends a pause at once, but only on its own rank. */
static const double PAUSE_ALONE = 0.1, PAUSE_AMONG_RANKS = 0.01;

enum { HAND_SIZE = 64, NEWS_PIECE = 16 << 10 };

typedef struct {
    size_t count, members[HAND_SIZE];
    bool sweep_is_over;
} hand;

typedef struct {
    const duet_sweep *sweep;
    double deadline;
    size_t most_cells, most_bytes;
    duet_workers *workers;
    duet_text news;
    /* The rest is rank 0's. */
    duet_dealer dealer;
    duet_folder *folder;
    duet_workload *loads;
    hand *hands;
} sweeper;

static bool leads(void) { return duet_ranks_here()->rank == 0; }

/* In pieces, so that rank 0 receives all of it even if it has no memory to keep it. */
static void pass_news(duet_text *news, int rank) {
    duet_text outline = *news;
    char piece[NEWS_PIECE];
    if (leads())
        duet_ranks_receive(&outline, sizeof outline, rank);
    else
        duet_ranks_send(&outline, sizeof outline, 0);
    for (size_t done = 0; done < outline.length && !outline.failed; done += sizeof piece) {
        const size_t bytes = duet_size_min(sizeof piece, outline.length - done);
        if (leads()) {
            duet_ranks_receive(piece, bytes, rank);
            duet_text_add_bytes(news, piece, bytes);
        } else {
            duet_ranks_send(news->data + done, bytes, 0);
        }
    }
    news->failed |= outline.failed;
}

static void collect_news(sweeper *self) {
    for (int rank = 0; rank < (leads() ? duet_ranks_here()->count : 1); rank++) {
        if (rank > 0 || !leads()) pass_news(&self->news, rank);
        if (leads()) duet_dealer_hear(&self->dealer, &self->news);
        free(self->news.data);
        self->news = (duet_text){0};
    }
}

static duet_status check_own_share(sweeper *self, duet_error *err) {
    const duet_ranks *here = duet_ranks_here();
    for (size_t i = (size_t)here->rank; i < self->sweep->combinations.member_count;
         i += (size_t)here->count) {
        duet_member_survey survey;
        DUET_TRY(duet_member_check(self->sweep, i, &survey, err));
        if (survey.summary)
            duet_news_add(&self->news, (duet_news_item){i, DUET_NEWS_SUMMARY, DUET_OK}, survey.summary);
        free(survey.summary);
        self->most_cells = duet_size_max(self->most_cells, survey.cells);
        self->most_bytes = duet_size_max(self->most_bytes, survey.bytes);
    }
    return DUET_OK;
}

static duet_status clear_result(const char *path, duet_error *err) {
    duet_folder *folder = NULL;
    DUET_TRY(duet_folder_open(path, &folder, err));
    const duet_status status = duet_folder_clear(folder, err);
    duet_folder_close(folder);
    rmdir(path); /* it stays if the user has files in it */
    return status;
}

/* All at the start, or a sweep that is stopped would later resume among results of the one that it replaced.
 * That one may have had more members. */
static duet_status clear_members(const duet_sweep *sweep, bool had_sweep, duet_error *err) {
    for (size_t index = 0;; index++) {
        char *path = duet_member_folder(sweep, index, err);
        if (!path) return DUET_E_MEMORY;
        const bool exists = duet_is_folder(path),
                   done = index >= sweep->combinations.member_count && !(had_sweep && exists);
        const duet_status status = exists && !done ? clear_result(path, err) : DUET_OK;
        free(path);
        if (done || status != DUET_OK) return status;
    }
}

static duet_status take_folder(sweeper *self, duet_error *err) {
    const size_t ranks = (size_t)duet_ranks_here()->count;
    bool had_sweep;
    DUET_TRY(duet_sweep_table_find(self->sweep, &had_sweep, err));
    DUET_TRY(duet_dealer_open(&self->dealer, self->sweep, err));
    self->loads = duet_allocate(ranks, sizeof *self->loads, "the sweep", err);
    self->hands = duet_allocate(ranks, sizeof *self->hands, "the sweep", err);
    if (!self->loads || !self->hands) return DUET_E_MEMORY;
    DUET_TRY(duet_folder_open(self->sweep->folder, &self->folder, err));
    return self->sweep->overwrite ? clear_members(self->sweep, had_sweep, err) : DUET_OK;
}

static size_t most_of_all(size_t value) { return (size_t)duet_ranks_most((int64_t)value); }

static duet_status prepare(sweeper *self, duet_error *err) {
    DUET_TRY(duet_ranks_agree(check_own_share(self, err), err));
    duet_catch_interrupts();
    DUET_TRY(duet_ranks_agree(leads() ? take_folder(self, err) : DUET_OK, err));
    collect_news(self);
    const size_t pending = most_of_all(self->dealer.tally.in_state[DUET_MEMBER_PENDING]),
                 cells = most_of_all(self->most_cells), bytes = most_of_all(self->most_bytes),
                 share = duet_divide_up(pending, (size_t)duet_ranks_here()->count);
    return duet_ranks_agree(
        duet_workers_start(self->sweep, share, cells, bytes, self->deadline, &self->workers, err), err);
}

static void tell_progress(sweeper *self, duet_workload total) {
    const duet_sweep_listener *listener = &self->sweep->listener;
    const duet_sweep_tally *tally = &self->dealer.tally;
    if (!self->dealer.has_begun) listener->begins(listener->context, tally, total.idle);
    self->dealer.has_begun = true;
    listener->progress(listener->context, tally,
                       ((double)duet_members_finished(tally) + total.share_done) / (double)tally->members);
}

/* Round the ranks, one at a time, so that the last few members do not all go to one. */
static void deal(sweeper *self) {
    duet_dealer *dealer = &self->dealer;
    const int ranks = duet_ranks_here()->count;
    duet_workload total = {0};
    for (int rank = 0; rank < ranks; rank++) {
        const duet_workload load = self->loads[rank];
        total = (duet_workload){total.idle + load.idle, total.busy + load.busy,
                                total.share_done + load.share_done};
    }
    tell_progress(self, total);
    dealer->tally.stopped_by = duet_seconds() >= self->deadline ? "--max-minutes" : duet_interruption();
    duet_dealer_tabulate(dealer, false);
    const bool is_over = total.busy == 0 && !duet_dealer_has_more(dealer);
    for (int rank = 0; rank < ranks; rank++) self->hands[rank] = (hand){.sweep_is_over = is_over};
    for (size_t turn = 0; turn < HAND_SIZE; turn++)
        for (int rank = 0; rank < ranks; rank++)
            if (turn < self->loads[rank].idle && duet_dealer_has_more(dealer))
                self->hands[rank].members[self->hands[rank].count++] = duet_dealer_take(dealer);
}

/* Returns whether the sweep goes on. */
static bool take_round(sweeper *self, double pause) {
    const duet_workload load = duet_workers_report(self->workers, pause, &self->news);
    const int signal_taken = (int)duet_ranks_most(duet_interrupting_signal());
    if (signal_taken && !duet_interruption()) raise(signal_taken);
    duet_ranks_gather(&load, sizeof load, self->loads);
    collect_news(self);
    hand own;
    if (leads()) {
        deal(self);
        for (int rank = 1; rank < duet_ranks_here()->count; rank++)
            duet_ranks_send(&self->hands[rank], sizeof own, rank);
        own = self->hands[0];
    } else {
        duet_ranks_receive(&own, sizeof own, 0);
    }
    for (size_t i = 0; i < own.count; i++) duet_workers_assign(self->workers, own.members[i]);
    return !own.sweep_is_over;
}

duet_status duet_sweep_run(const duet_sweep *sweep, duet_sweep_tally *tally, duet_error *err) {
    const double start = duet_seconds();
    sweeper self = {.sweep = sweep,
                    .deadline = sweep->max_minutes > 0 ? start + 60 * sweep->max_minutes : INFINITY};
    duet_status status = prepare(&self, err);
    for (double pause = 0; status == DUET_OK && take_round(&self, pause);)
        pause = duet_ranks_here()->count > 1 ? PAUSE_AMONG_RANKS : PAUSE_ALONE;
    duet_workers_stop(self.workers);
    *tally = (duet_sweep_tally){0};
    if (status == DUET_OK && leads()) {
        duet_dealer_tabulate(&self.dealer, true);
        *tally = self.dealer.tally;
        tally->seconds = duet_seconds() - start;
        *err = self.dealer.error;
        status = self.dealer.status;
    }
    duet_dealer_close(&self.dealer);
    duet_folder_close(self.folder);
    free(self.news.data);
    free(self.loads);
    free(self.hands);
    return status;
}
