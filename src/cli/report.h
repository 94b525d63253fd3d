/* What the program prints about its work. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "base/number.h"

/* "lifegen: " and one printable line, on standard error. */
void report_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the value on one line of standard output, and releases it. NULL means that memory ran out. */
bool report_json(json_t *value, struct lifegen_error *error);

/* The same line, for the caller to print and free. */
char *report_json_line(json_t *value, struct lifegen_error *error);

/* A number, or past 2^63 a string of digits, so that it stays exact. */
json_t *report_json_count(cell_count count);

/* Bytes that are not UTF-8 become '?'. NULL gives null. */
json_t *report_json_text(const char *text);
