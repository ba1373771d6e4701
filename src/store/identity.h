/* What the identity that every file keeps says about its case. Its form is part of the file format. */
#ifndef DUET_STORE_IDENTITY_H
#define DUET_STORE_IDENTITY_H

#include <stdbool.h>

/* Where the text after "key = " starts; NULL if the key has its default. */
const char *duet_identity_value(const char *identity, const char *key);

/* Whether the two sides across axis 0 (x) or 1 (y) are joined. */
bool duet_identity_is_periodic(const char *identity, int axis);

#endif
