#include "base/text_file.h"

#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void duet_tidy_text(char *text) {
    const char *from = text + (strncmp(text, u8"\uFEFF", 3) == 0 ? 3 : 0);
    for (; *from; from++) {
        if (*from != '\r')
            *text++ = *from;
        else if (from[1] != '\n' && (from[1] != '\r' || from[2] != '\n')) /* Python's csv doubles it */
            *text++ = '\n';
    }
    *text = '\0';
}

static const char *wide_encoding(const char *bytes, size_t count) {
    if (count < 4) return NULL;
    if (memcmp(bytes, "\xFF\xFE\0\0", 4) == 0 || memcmp(bytes, "\0\0\xFE\xFF", 4) == 0) return "UTF-32";
    return memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0 ? "UTF-16" : NULL;
}

/* False if the bytes are not in that encoding. */
static bool add_as_utf8(duet_text *text, const char *encoding, const char *bytes, size_t count) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return false;
    bool valid = true;
    for (char *from = (char *)bytes; count && valid;) {
        char block[1 << 14], *to = block;
        size_t room = sizeof block;
        valid = iconv(converter, &from, &count, &to, &room) != SIZE_MAX || errno == E2BIG;
        duet_text_add_bytes(text, block, sizeof block - room);
    }
    iconv_close(converter);
    return valid;
}

bool duet_is_utf8(const char *text) {
    duet_text copy = {0};
    const bool valid = add_as_utf8(&copy, "UTF-8", text, strlen(text));
    free(copy.data);
    return valid;
}

bool duet_starts_as_text(const char *bytes, size_t count) {
    if (wide_encoding(bytes, count)) return true;
    size_t ascii = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        if (byte < '\t' || (byte > '\r' && byte < ' ')) return false;
        ascii += byte < 128;
    }
    return 4 * ascii > count;
}

duet_status duet_read_text_file(const char *path, size_t limit, char **text, duet_error *err) {
    char *bytes;
    size_t size;
    DUET_TRY(duet_read_file(path, limit, &bytes, &size, err));
    const char *encoding = wide_encoding(bytes, size);
    bool valid = true;
    if (encoding) {
        duet_text narrow = {0};
        valid = add_as_utf8(&narrow, encoding, bytes, size);
        free(bytes);
        size = narrow.length;
        if (!(bytes = duet_text_finish(&narrow, err))) return DUET_E_MEMORY;
    }
    if (valid && strlen(bytes) == size) {
        duet_tidy_text(bytes);
        *text = bytes;
        return DUET_OK;
    }
    const bool is_zip = strncmp(bytes, "PK\3\4", 4) == 0;
    free(bytes);
    return duet_fail(err, DUET_E_INPUT, "%s is %s", path,
                     is_zip ? "a workbook, a document or an archive; save it as CSV or plain text"
                            : "binary, or UTF-16 that is damaged or has no byte-order mark; save it as UTF-8 "
                              "text");
}
