/* Where the shipped cases and their data are. */
#ifndef DUET_VALIDATE_SHIPPED_H
#define DUET_VALIDATE_SHIPPED_H

#include "base/error.h"

/* The folder that holds config/ and data/, for free(): share/duet of the installation that this program
 * belongs to, or else the source tree that it was built from. */
duet_status duet_shipped_folder(char **out, duet_error *err);

#endif
