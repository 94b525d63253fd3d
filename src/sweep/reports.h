/* The files that sum a sweep up. The journal keeps the fingerprint of each one written, and a file with any other
 * content is somebody's work, which is never replaced. */
#pragma once

#include "sweep/results.h"

enum { REPORT_COUNT = 3 };

struct report_type {
    const char *name;
    bool (*write)(const struct results *results, const char *path, struct lifegen_error *error);
};

extern const struct report_type report_types[REPORT_COUNT];

/* Refuses if a report's name is taken. */
bool reports_check(const struct results *results, struct lifegen_error *error);

/* They are drafted side by side, and put in place in order up to the first that fails. */
bool reports_write(struct results *results, int threads, uint64_t sizes_bytes[REPORT_COUNT],
                   struct lifegen_error *error);

bool spreadsheet_write(const struct results *results, const char *path, struct lifegen_error *error);
bool gallery_write(const struct results *results, const char *path, struct lifegen_error *error);
bool contact_sheet_write(const struct results *results, const char *path, struct lifegen_error *error);
