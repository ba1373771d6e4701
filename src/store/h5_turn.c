#include "store/h5_turn.h"

#include <pthread.h>

bool duet_h5_hold_turn(bool wanted) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    static _Thread_local bool holds;
    const bool held = holds;
    if (wanted && !held) pthread_mutex_lock(&turn);
    if (held && !wanted) pthread_mutex_unlock(&turn);
    holds = wanted;
    return held;
}
