/* duet examples: lists the shipped cases, or copies one and its data into the working directory. */
#include "base/memory.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "store/atomic.h"
#include "store/disk.h"
#include "validate/shipped.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define EXTENSION ".cfg"
/* How a shipped case names its data. The copy has its data beside it. */
#define DATA_PATH "\"../data/"

enum { LARGEST_FILE = 64 << 20 };

typedef struct {
    char *name, *bytes;
    size_t size;
    bool is_here;
} file;

typedef struct {
    file *items;
    size_t count, capacity;
} file_list;

static void free_files(file_list *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].name);
        free(files->items[i].bytes);
    }
    free(files->items);
}

/* Reads the file of `folder` that the first `length` characters of `name` name. */
static duet_status add_file(file_list *files, const char *folder, const char *name, size_t length,
                            duet_error *err) {
    file *items = duet_grow(files->items, files->count, &files->capacity, sizeof *items, err);
    if (!items) return DUET_E_MEMORY;
    files->items = items;
    file *added = &items[files->count++];
    added->name = duet_format(err, "%.*s", (int)length, name);
    char *path = added->name ? duet_path_join(folder, added->name, err) : NULL;
    const duet_status status =
        path ? duet_read_file(path, LARGEST_FILE, &added->bytes, &added->size, err) : DUET_E_MEMORY;
    free(path);
    return status == DUET_E_INPUT ? DUET_E_IO : status; /* the installation is at fault, not the user */
}

static int stem_length(const file *example) { return (int)(strlen(example->name) - strlen(EXTENSION)); }

static duet_status add_if_case(void *cases, const char *folder, const char *name, duet_error *err) {
    const char *dot = strrchr(name, '.');
    const bool is_case = *name != '.' && dot && strcmp(dot, EXTENSION) == 0;
    return is_case ? add_file(cases, folder, name, strlen(name), err) : DUET_OK;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const file *)a)->name, ((const file *)b)->name);
}

static duet_status read_cases(const char *shipped, file_list *cases, duet_error *err) {
    DUET_TRY(duet_visit_folder(shipped, "config", add_if_case, cases, err));
    if (cases->count == 0) return duet_fail(err, DUET_E_IO, "%s/config holds no cases", shipped);
    qsort(cases->items, cases->count, sizeof *cases->items, by_name);
    return DUET_OK;
}

/* A case's first line is a comment that describes it. */
static void print_cases(const file_list *cases) {
    for (const file *example = cases->items; example != cases->items + cases->count; example++) {
        const char *title = example->bytes + strspn(example->bytes, "# ");
        printf("%-18.*s %.*s\n", stem_length(example), example->name, (int)strcspn(title, "\n"), title);
    }
    duet_print_note(DUET_NOTE, "`duet examples NAME` copies one here, with its data.");
}

static duet_status refuse_name(const file_list *cases, const char *name, duet_error *err) {
    duet_text text = {0};
    for (size_t i = 0; i < cases->count; i++)
        duet_text_add(&text, "%s%.*s", i ? ", " : "", stem_length(&cases->items[i]), cases->items[i].name);
    char *names = duet_text_finish(&text, err);
    if (!names) return DUET_E_MEMORY;
    duet_error_set(err, "there is no example \"%s\". The examples are %s.", name, names);
    free(names);
    return DUET_E_INPUT;
}

static duet_status find_case(const file_list *cases, const char *name, const file **found, duet_error *err) {
    for (*found = cases->items; *found != cases->items + cases->count; ++*found) {
        const size_t length = (size_t)stem_length(*found);
        if (strncmp(name, (*found)->name, length) == 0 &&
            (!name[length] || !strcmp(name + length, EXTENSION)))
            return DUET_OK;
    }
    return refuse_name(cases, name, err);
}

static void drop_data_paths(file *example) {
    const size_t dropped = strlen(DATA_PATH) - 1;
    for (char *quote = example->bytes; (quote = strstr(quote, DATA_PATH)); example->size -= dropped)
        memmove(quote + 1, quote + 1 + dropped, strlen(quote + 1 + dropped) + 1);
}

/* The case comes last, so that it is never there without its data. */
static duet_status gather(const char *shipped, const file *example, file_list *copies, duet_error *err) {
    char *data = duet_path_join(shipped, "data", err), *config = duet_path_join(shipped, "config", err);
    duet_status status = data && config ? DUET_OK : DUET_E_MEMORY;
    for (const char *at = example->bytes; status == DUET_OK && (at = strstr(at, DATA_PATH));) {
        at += strlen(DATA_PATH);
        status = add_file(copies, data, at, strcspn(at, "\""), err);
    }
    if (status == DUET_OK) status = add_file(copies, config, example->name, strlen(example->name), err);
    if (status == DUET_OK) drop_data_paths(&copies->items[copies->count - 1]);
    free(config);
    free(data);
    return status;
}

/* Fails if the name is taken by anything but the same bytes. */
static duet_status look_for(file *copy, duet_error *err) {
    struct stat info;
    if (lstat(copy->name, &info) != 0) return DUET_OK;
    if (stat(copy->name, &info) == 0 && S_ISREG(info.st_mode) && (size_t)info.st_size == copy->size) {
        char *bytes;
        size_t size;
        DUET_TRY(duet_read_file(copy->name, copy->size, &bytes, &size, err));
        copy->is_here = size == copy->size && memcmp(bytes, copy->bytes, size) == 0;
        free(bytes);
    }
    if (copy->is_here) return DUET_OK;
    return duet_fail(
        err, DUET_E_INPUT,
        "%s is already here and differs from the example's, so nothing was copied. Rename it, or "
        "give this command in another folder.",
        copy->name);
}

static duet_status write_copies(file_list *copies, duet_error *err) {
    for (size_t i = 0; i < copies->count; i++) DUET_TRY(look_for(&copies->items[i], err));
    for (const file *copy = copies->items; copy != copies->items + copies->count; copy++) {
        if (!copy->is_here) DUET_TRY(duet_write_atomically(copy->name, copy->bytes, copy->size, err));
        printf(copy->is_here ? "%s is already here\n" : "copied %s\n", copy->name);
    }
    return DUET_OK;
}

static duet_status copy_case(const char *shipped, const file_list *cases, const char *name, duet_error *err) {
    const file *example;
    DUET_TRY(find_case(cases, name, &example, err));
    file_list copies = {0};
    duet_status status = gather(shipped, example, &copies, err);
    if (status == DUET_OK) status = write_copies(&copies, err);
    if (status == DUET_OK) printf("Run it with: duet run %s\n", example->name);
    free_files(&copies);
    return status;
}

static int perform(const duet_options *options) {
    duet_error err;
    char *shipped = NULL;
    file_list cases = {0};
    duet_status status = duet_shipped_folder(&shipped, &err);
    if (status == DUET_OK) status = read_cases(shipped, &cases, &err);
    if (status == DUET_OK && options->operands.count == 0)
        print_cases(&cases);
    else if (status == DUET_OK)
        status = copy_case(shipped, &cases, options->operands.items[0], &err);
    free_files(&cases);
    free(shipped);
    return duet_report(status, &err);
}

const duet_command duet_examples_command = {
    .name = "examples",
    .operands = " [NAME]",
    .most_operands = 1,
    .perform = perform,
    .summary = "List the shipped cases, or copy one here with its data.",
};
