/* The command line, read into settings. */
#pragma once

#include "job/settings.h"

struct command {
    const char *name; /* NULL for rendering, which needs none */
    const char *usage, *summary;
    bool (*run)(const struct settings *settings, struct lifegen_error *error);
};

enum { COMMAND_RENDER, COMMAND_INFO, COMMAND_SWEEP, COMMAND_LIST, COMMAND_TOTAL };

extern const struct command commands[COMMAND_TOTAL];

struct arguments {
    const struct command *command;
    struct settings settings;
    bool wants_short_help;
};

/* Stops at --help or --version, whatever follows. */
bool arguments_parse(struct arguments *arguments, int count, char **words, struct lifegen_error *error);
