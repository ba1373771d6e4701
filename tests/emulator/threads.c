#undef _FORTIFY_SOURCE /* which forbids a jump to another stack */
#include "tests/emulator/threads.h"
#include "tests/emulator/device.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

/* The odd size spreads the stacks over the cache's sets. */
enum { WARP = 32, STACK_BYTES = (64 << 10) + 1088, MAX_COPIES = 128 };

typedef struct {
    unsigned arrived, expected, round;
} barrier;

typedef struct {
    void *to;
    const void *from;
    size_t bytes, batch;
} pending_copy;

typedef struct {
    jmp_buf resume;
    bool done;
    size_t copy_count, batch;
    pending_copy *copies;
} fiber;

emulated_coordinates emulated_place;

static fiber fibers[EMULATED_MAX_THREADS];
static unsigned fibers_made;

static struct {
    void (*kernel)(uint64_t);
    uint64_t frame;
    bool backwards;
    jmp_buf caller;
    unsigned turns_in_vain;
    barrier all, warps[EMULATED_MAX_THREADS / WARP];
    uint64_t passed[2][EMULATED_MAX_THREADS];
} block;

/* Not swapcontext, which makes a system call. */
static void switch_to(unsigned thread, jmp_buf from) {
    emulated_place.thread.x = thread;
    if (!_setjmp(from)) _longjmp(fibers[thread].resume, 1);
}

static void yield(void) {
    const unsigned me = emulated_place.thread.x, last = emulated_place.block_size.x - 1;
    unsigned next = me;
    do next = block.backwards ? (next ? next - 1 : last) : (next < last ? next + 1 : 0);
    while (fibers[next].done);
    switch_to(next, fibers[me].resume);
}

static void release_if_complete(barrier *b) {
    block.turns_in_vain = 0;
    if (b->arrived < b->expected) return;
    b->arrived = 0;
    b->round++;
}

static void wait_at(barrier *b) {
    const unsigned round = b->round;
    b->arrived++;
    release_if_complete(b);
    while (b->round == round) {
        EMULATED_REQUIRE(block.turns_in_vain++ <= 2 * EMULATED_MAX_THREADS,
                         "threads wait for others that never reach their barrier or shuffle");
        yield();
    }
}

static void serve_blocks(void) {
    fiber *self = &fibers[fibers_made];
    if (!_setjmp(self->resume)) _longjmp(block.caller, 1);
    for (;;) {
        block.kernel(block.frame);
        EMULATED_REQUIRE(self->copy_count == 0, "a thread ended with copies under way");
        self->done = true;
        block.all.expected--;
        release_if_complete(&block.all);
        if (block.all.expected)
            yield();
        else if (!_setjmp(self->resume))
            _longjmp(block.caller, 1);
    }
}

static void make_fiber(void) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = malloc(STACK_BYTES), .ss_size = STACK_BYTES};
    fibers[fibers_made].copies = malloc(MAX_COPIES * sizeof(pending_copy));
    EMULATED_REQUIRE(context.uc_stack.ss_sp && fibers[fibers_made].copies, "the host is out of memory");
    makecontext(&context, serve_blocks, 0);
    if (!_setjmp(block.caller)) setcontext(&context);
    fibers_made++;
}

void emulated_run_block(void (*kernel)(uint64_t), uint64_t frame, bool backwards) {
    const unsigned count = emulated_place.block_size.x;
    while (fibers_made < count) make_fiber();
    block.kernel = kernel;
    block.frame = frame;
    block.backwards = backwards;
    block.all = (barrier){.expected = count};
    for (unsigned i = 0; i * WARP < count; i++) block.warps[i] = (barrier){.expected = WARP};
    for (unsigned i = 0; i < count; i++) fibers[i].done = false;
    switch_to(backwards ? count - 1 : 0, block.caller);
}

void emulated_barrier(void) { wait_at(&block.all); }

uint64_t emulated_shuffle(uint64_t value, int offset) {
    const int me = (int)emulated_place.thread.x, lane = me % WARP + offset;
    barrier *warp = &block.warps[me / WARP];
    uint64_t *passed = block.passed[warp->round % 2];
    passed[me] = value;
    wait_at(warp);
    return lane >= 0 && lane < WARP ? passed[me + offset] : value;
}

/* With a constant size, which saves a call. */
static void copy_words(void *to, const void *from, size_t bytes) {
    for (size_t at = 0; at < bytes; at += 4) memcpy((char *)to + at, (const char *)from + at, 4);
}

void emulated_copy_begin(void *to, const void *from, size_t bytes) {
    static const uint64_t poison[2] = {UINT64_MAX, UINT64_MAX};
    fiber *self = &fibers[emulated_place.thread.x];
    EMULATED_REQUIRE((bytes == 4 || bytes == 8 || bytes == 16) &&
                         (((uintptr_t)to | (uintptr_t)from) & (bytes - 1)) == 0,
                     "an asynchronous copy takes 4, 8 or 16 aligned bytes");
    EMULATED_REQUIRE(self->copy_count < MAX_COPIES, "too many copies are under way");
    self->copies[self->copy_count++] = (pending_copy){to, from, bytes, self->batch};
    copy_words(to, poison, bytes);
}

void emulated_copies_commit(void) { fibers[emulated_place.thread.x].batch++; }

void emulated_copies_wait(size_t batches_left) {
    fiber *self = &fibers[emulated_place.thread.x];
    size_t kept = 0;
    for (const pending_copy *copy = self->copies; copy != self->copies + self->copy_count; copy++) {
        if (copy->batch + batches_left < self->batch)
            copy_words(copy->to, copy->from, copy->bytes);
        else
            self->copies[kept++] = *copy;
    }
    self->copy_count = kept;
}
