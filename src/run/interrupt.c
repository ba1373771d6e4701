#include "run/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* Atomic, because any thread may take the signal. */
static atomic_int received;

static void remember(int number) { received = number; }

void duet_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = remember, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
}

const char *duet_interruption(void) {
    const int number = received;
    return number == 0 ? NULL : number == SIGINT ? "SIGINT" : number == SIGTERM ? "SIGTERM" : "SIGUSR1";
}

int duet_interrupting_signal(void) { return received; }
