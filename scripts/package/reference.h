/* Writers of the option table: each appends one whole document. */
#pragma once

#include "base/buffer.h"

void append_man_page(struct buffer *out);
void append_options_page(struct buffer *out);
void append_bash_completion(struct buffer *out);
void append_zsh_completion(struct buffer *out);

/* Appends `text` with a backslash before each of the `special` characters. */
void append_escaped(struct buffer *out, const struct buffer *text, const char *special);
