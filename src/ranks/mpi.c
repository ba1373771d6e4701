/* The ranks on MPI. Its blocking calls spin, so all that may take long is started and then awaited here. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for the set of cores */
#include "base/clock.h"
#include "base/memory.h"
#include "ranks/launcher.h"

#include <math.h>
#include <mpi.h>
#include <sched.h>
#include <string.h>
#include <time.h>

enum { TAG_DATA, TAG_DOWN, TAG_UP };
enum { MOST_BYTES = 1 << 30 }; /* in one message, since MPI counts in ints */

static duet_ranks here = {.count = 1, .host_count = 1};
static bool initialised;
static MPI_Comm neighbours; /* the ranks on this machine */
static MPI_Request swaps[4];

const duet_ranks *duet_ranks_here(void) { return &here; }
bool duet_ranks_are_built(void) { return true; }

/* Yields at first, and after `keen` seconds sleeps for a small share of the time that it has waited. */
static void await(MPI_Request *requests, int count, double keen) {
    const double start = duet_seconds();
    for (int done;;) {
        MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);
        if (done) return;
        const double waited = duet_seconds() - start;
        if (waited < keen)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * fmin(waited / 32, 2e-3))}, NULL);
    }
}

static void await_everyone(MPI_Request request) { await(&request, 1, 5e-4); }

/* A large message moves in pieces, each of which needs both ends awake. */
static void await_data(MPI_Request *requests, int count) { await(requests, count, 2e-2); }

static void share_host(void) {
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &neighbours);
    MPI_Comm_rank(neighbours, &here.host_rank);
    MPI_Comm_size(neighbours, &here.host_count);
    cpu_set_t own, all;
    if (sched_getaffinity(0, sizeof own, &own) != 0) CPU_ZERO(&own);
    MPI_Allreduce(&own, &all, sizeof own, MPI_BYTE, MPI_BOR, neighbours);
    const int share = CPU_COUNT(&all) / here.host_count;
    here.cores = (int)duet_size_max(duet_size_min((size_t)share, (size_t)CPU_COUNT(&own)), 1);
}

/* FNV-1a, halved so that it can be negated. */
static int64_t hash_of(int count, char *const *arguments) {
    uint64_t hash = 0xcbf29ce484222325;
    for (int i = 0; i < count; i++)
        for (size_t at = 0, length = strlen(arguments[i]); at <= length; at++)
            hash = (hash ^ (unsigned char)arguments[i][at]) * 0x100000001b3;
    return (int64_t)(hash >> 1);
}

duet_status duet_ranks_begin(int count, char *const *arguments, duet_error *err) {
    here = duet_launched_as();
    if (here.count == 1) return DUET_OK;
    int threading, joined;
    /* Only hypre, on a sweep's workers, needs more than MPI_THREAD_FUNNELED, and it checks for itself. */
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &threading);
    initialised = true;
    MPI_Comm_size(MPI_COMM_WORLD, &joined);
    if (joined != here.count)
        return duet_fail(
            err, DUET_E_INPUT,
            "a launcher started %d ranks, but MPI joined %d. Use the mpirun of the MPI that Duet "
            "was built with, or give srun an --mpi that suits it. " DUET_ALONE_CURE,
            here.count, joined);
    MPI_Comm_rank(MPI_COMM_WORLD, &here.rank);
    if (threading < MPI_THREAD_FUNNELED)
        return duet_fail(err, DUET_E_INPUT,
                         "this MPI does not allow a rank to have threads. Build Duet with one that gives "
                         "MPI_THREAD_FUNNELED.");
    share_host();
    const int64_t hash = hash_of(count, arguments), most = duet_ranks_most(hash),
                  least = -duet_ranks_most(-hash);
    if (most == least) return DUET_OK;
    return duet_fail(err, DUET_E_INPUT,
                     "the %d ranks work as one, but were given different arguments. " DUET_ALONE_CURE,
                     here.count);
}

void duet_ranks_end(void) {
    if (!initialised) return;
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    await_everyone(request);
    MPI_Finalize();
    initialised = false;
}

static int piece(size_t bytes, size_t done) { return (int)duet_size_min(bytes - done, MOST_BYTES); }

void duet_ranks_broadcast(void *data, size_t bytes, int from) {
    for (size_t done = 0; done < bytes && initialised; done += MOST_BYTES) {
        MPI_Request request;
        MPI_Ibcast((char *)data + done, piece(bytes, done), MPI_BYTE, from, MPI_COMM_WORLD, &request);
        await_everyone(request);
    }
}

void duet_ranks_gather(const void *own, size_t bytes, void *all) {
    if (here.rank != 0) {
        duet_ranks_send(own, bytes, 0);
        return;
    }
    memcpy(all, own, bytes);
    for (int rank = 1; rank < here.count; rank++)
        duet_ranks_receive((char *)all + (size_t)rank * bytes, bytes, rank);
}

int64_t duet_ranks_most(int64_t value) {
    if (!initialised) return value;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD, &request);
    await_everyone(request);
    return value;
}

int duet_ranks_alike(int key) {
    if (!initialised) return 1;
    MPI_Comm alike;
    int count;
    MPI_Comm_split(neighbours, key, 0, &alike);
    MPI_Comm_size(alike, &count);
    MPI_Comm_free(&alike);
    return count;
}

duet_status duet_ranks_agree(duet_status status, duet_error *err) {
    const int first = here.count - (int)duet_ranks_most(status == DUET_OK ? 0 : here.count - here.rank);
    if (first == here.count) return DUET_OK;
    if (first == here.rank && first != 0) {
        char host[MPI_MAX_PROCESSOR_NAME];
        int length;
        MPI_Get_processor_name(host, &length);
        duet_error_prefix(err, "rank %d on %s: ", first, host);
    }
    duet_ranks_broadcast(&status, sizeof status, first);
    duet_ranks_broadcast(err, sizeof *err, first);
    return status;
}

void duet_ranks_send(const void *data, size_t bytes, int to) {
    for (size_t done = 0; done < bytes; done += MOST_BYTES) {
        MPI_Request request;
        MPI_Isend((const char *)data + done, piece(bytes, done), MPI_BYTE, to, TAG_DATA, MPI_COMM_WORLD,
                  &request);
        await_data(&request, 1);
    }
}

void duet_ranks_receive(void *data, size_t bytes, int from) {
    for (size_t done = 0; done < bytes; done += MOST_BYTES) {
        MPI_Request request;
        MPI_Irecv((char *)data + done, piece(bytes, done), MPI_BYTE, from, TAG_DATA, MPI_COMM_WORLD,
                  &request);
        await_data(&request, 1);
    }
}

/* Two ranks meet on both sides, so the tag tells the direction. */
void duet_ranks_swap_begin(void *const out[2], void *const in[2], size_t bytes) {
    const int count = (int)(bytes / DUET_SWAP_UNIT);
    MPI_Datatype unit;
    MPI_Type_contiguous(DUET_SWAP_UNIT, MPI_BYTE, &unit);
    MPI_Type_commit(&unit);
    for (int side = 0; side < 2; side++) {
        const int peer = (here.rank + (side ? 1 : here.count - 1)) % here.count;
        MPI_Irecv(in[side], count, unit, peer, side ? TAG_DOWN : TAG_UP, MPI_COMM_WORLD, &swaps[side]);
        MPI_Isend(out[side], count, unit, peer, side ? TAG_UP : TAG_DOWN, MPI_COMM_WORLD, &swaps[2 + side]);
    }
    MPI_Type_free(&unit);
}

void duet_ranks_swap_nudge(void) {
    int done;
    MPI_Testall(DUET_COUNT(swaps), swaps, &done, MPI_STATUSES_IGNORE);
}

void duet_ranks_swap_finish(void) { await_data(swaps, DUET_COUNT(swaps)); }
