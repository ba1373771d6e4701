/* SIGINT, SIGTERM and SIGUSR1 ask a run to stop at a checkpoint. */
#ifndef DUET_RUN_INTERRUPT_H
#define DUET_RUN_INTERRUPT_H

/* A repeated signal changes nothing: schedulers send SIGTERM twice, and the checkpoint must get written. */
void duet_catch_interrupts(void);

/* The name of the signal that has arrived, or NULL. */
const char *duet_interruption(void);
int duet_interrupting_signal(void); /* its number, or 0 */

#endif
