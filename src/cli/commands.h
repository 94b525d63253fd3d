/* The program's commands, each in a file of its own. */
#pragma once

#include "job/settings.h"

bool render_command(const struct settings *settings, struct lifegen_error *error);
bool info_command(const struct settings *settings, struct lifegen_error *error);
bool sweep_command(const struct settings *settings, struct lifegen_error *error);
bool list_command(const struct settings *settings, struct lifegen_error *error);
