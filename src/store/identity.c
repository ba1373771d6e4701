#include "store/identity.h"

#include <string.h>

const char *duet_identity_value(const char *identity, const char *key) {
    for (const char *at = identity; (at = strstr(at, key)); at++)
        if (at == identity || at[-1] == '\n') {
            const char *value = strstr(at, " = ");
            const size_t length = strlen(key);
            if (value && (at + length == value || at[length] == '[')) return value + strlen(" = ");
        }
    return NULL;
}

bool duet_identity_is_periodic(const char *identity, int axis) {
    return !duet_identity_value(identity, axis ? "boundaries.bottom" : "boundaries.left");
}
