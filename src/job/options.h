/* The option table: the parser, help, man page, completions, --vary and stored commands all come from it. */
#pragma once

#include "job/settings.h"

enum option_group { GROUP_START, GROUP_TIME, GROUP_PICTURE, GROUP_OUTPUT, GROUP_SWEEP, GROUP_PROGRAM, GROUP_TOTAL };

enum option_flags {
    FOR_INFO = 1 << 0,     /* `lifegen info` takes it */
    FOR_TERMINAL = 1 << 1, /* it means nothing with --save */
    IS_ESSENTIAL = 1 << 2, /* shown by -h */
    NAMES_FILE = 1 << 3,
    NAMES_FOLDER = 1 << 4,
};

struct choice {
    const char *name;
    int value;
};

struct option_spec {
    const char *name;
    const char *argument; /* as help shows it; NULL for a flag */
    const char *help;
    const char *initial; /* the default, as it would be typed; may be NULL */
    const struct value_type *type;
    size_t offset, size; /* of the value in struct settings */
    int64_t least, most;
    const struct choice *choices; /* ends with a NULL name */
    const char *listing;          /* the `lifegen list` topic that shows its values */
    enum option_group group;
    unsigned flags;
    unsigned sink_uses; /* if not 0, only a sink that uses one of these is changed by it */
    char letter;
};

/* By enum option_id. OPTION_PATTERN is the operand, not a real option. */
extern const struct option_spec option_specs[OPTION_TOTAL];
extern const char *const option_group_titles[GROUP_TOTAL];

/* `name` has no dashes. An unknown one gets "did you mean". */
bool option_find(const char *name, enum option_id *id, struct lifegen_error *error);
