/* For libraries that are loaded on first use. A file lists their functions once, and applies these to it. */
#ifndef DUET_BASE_LATE_LIBRARY_H
#define DUET_BASE_LATE_LIBRARY_H

#include <dlfcn.h>

#define DUET_DECLARE_FUNCTION(name) __typeof__(name) *(name);
#define DUET_SYMBOL(name) #name /* after expansion: some builds add a prefix, by macros */

/* Needs `library`, `found`, and `loaded`, which has the declarations. */
#define DUET_LOOK_UP_FUNCTION(name)                                                                          \
    found = found && (loaded.name = (__typeof__(name) *)dlsym(library, DUET_SYMBOL(name)));

#endif
