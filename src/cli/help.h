/* -h and --help, and the wording that the man page and the docs share with them. */
#pragma once

#include "job/options.h"

struct example {
    const char *command, *description;
};

/* Ends with a NULL command. */
extern const struct example help_examples[];
extern const char help_summary[], help_conventions[], help_exit_status[];

/* "-n, --generations N" */
void help_append_synopsis(struct buffer *buffer, const struct option_spec *spec);

/* The help text's first sentence, without its full stop. */
void help_append_summary(struct buffer *buffer, const struct option_spec *spec);

/* The help text, with the choices, the default and whether it repeats. */
void help_append_description(struct buffer *buffer, const struct option_spec *spec);

/* The short form fits a screen of 80 by 24. */
bool help_print(bool is_short, struct lifegen_error *error);
