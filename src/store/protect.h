/* Keeps what is made from a result from replacing that result, or what the result was made from. */
#ifndef DUET_STORE_PROTECT_H
#define DUET_STORE_PROTECT_H

#include "store/result.h"

/* DUET_E_INPUT if `output` is a file of the result, by any name or link, or one that its run may yet write;
 * if it is an input of its case, or a file of another result; or if it is a folder, or lies in a folder that
 * does not exist. */
duet_status duet_check_output_path(const duet_result *result, const char *output, duet_error *err);

/* DUET_E_INPUT if `output` is, by any name or link, a file that a case's resolved text names. */
duet_status duet_check_not_an_input(const char *case_text, const char *output, duet_error *err);

#endif
