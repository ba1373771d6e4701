#include "case/case.h"
#include "cli/commands.h"
#include "cli/messages.h"

int duet_command_keys(const duet_options *options) {
    duet_error err;
    return duet_report(duet_print_and_free(duet_key_reference(options->markdown, &err)), &err);
}
