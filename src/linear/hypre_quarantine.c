#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for environ */
#include "linear/hypre_quarantine.h"

#include "base/memory.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#else
static void __lsan_disable(void) {} /* NOLINT(bugprone-reserved-identifier) */
static void __lsan_enable(void) {}  /* NOLINT(bugprone-reserved-identifier) */
#endif

/* By these a process would join the job whose variables it has inherited. */
static const char *const HIDDEN_PREFIXES[] = {"OMPI_",  "ORTE_", "PRTE_", "PMI_",  "PMIX_", "HYDRA_",
                                              "SLURM_", "FLUX_", "JSM_",  "ALPS_", "HWLOC_"};

static char *const LONE_SETTINGS[] = {
    "OMPI_MCA_ess_singleton_isolated=1",   /* no daemon */
    "OMPI_MCA_orte_create_session_dirs=0", /* no files */
    "OMPI_MCA_opal_signal=",               /* no signal handlers */
    "OMPI_MCA_pml=ob1",                    /* no network */
    "OMPI_MCA_btl=self",
    "OMPI_MCA_osc=^ucx",
    "UCX_MEM_EVENTS=no",            /* no hooks in malloc */
    "HWLOC_PLUGINS_PATH=/dev/null", /* no search for displays and GPUs */
    "HWLOC_COMPONENTS=-gl,-opencl,-cuda,-nvml",
};

static bool is_hidden(const char *variable) {
    for (size_t i = 0; i < DUET_COUNT(HIDDEN_PREFIXES); i++)
        if (strncmp(variable, HIDDEN_PREFIXES[i], strlen(HIDDEN_PREFIXES[i])) == 0) return true;
    return false;
}

static char **own_variables;
static struct sigaction own_handlers[SIGSYS + 1];

/* The program's list comes back as a copy, since setenv may reuse the original. Neither is ever freed:
 * another thread may be reading it. */
duet_status duet_quarantine_begin(duet_error *err) {
    size_t count = 0;
    while (environ && environ[count]) count++;
    own_variables =
        duet_allocate(2 * (count + 1) + DUET_COUNT(LONE_SETTINGS), sizeof(char *), "starting MPI", err);
    if (!own_variables) return DUET_E_MEMORY;
    char **lent = own_variables + count + 1;
    memcpy(lent, LONE_SETTINGS, sizeof LONE_SETTINGS);
    for (size_t i = 0, at = DUET_COUNT(LONE_SETTINGS); i < count; i++) {
        own_variables[i] = environ[i];
        if (!is_hidden(environ[i])) lent[at++] = environ[i];
    }
    environ = lent;
    for (int number = 1; number <= SIGSYS; number++) sigaction(number, NULL, &own_handlers[number]);
    __lsan_disable(); /* MPI leaks */
    return DUET_OK;
}

void duet_quarantine_end(void) {
    __lsan_enable();
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction now;
        sigaction(number, NULL, &now);
        if (now.sa_handler != own_handlers[number].sa_handler) sigaction(number, &own_handlers[number], NULL);
    }
    environ = own_variables;
}
