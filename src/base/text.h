/* Keeping users' text as text, wherever it goes. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

enum { TEXT_BAD_CHARACTER = -1 };

/* Decodes one UTF-8 character and moves past it; a broken sequence gives TEXT_BAD_CHARACTER for one byte. */
int32_t text_next_character(const char **cursor);

/* Replaces control characters and broken UTF-8 with '?', in place. */
void text_make_printable(char *text);

/* One word that a shell reads back as `text`. It holds no control character. */
void text_append_shell_word(struct buffer *buffer, const char *text);

/* Safe inside an element or a quoted attribute. */
void text_append_html(struct buffer *buffer, const char *text);

/* What follows the last '/'. */
const char *text_base_name(const char *path);

/* Ignores letter case. */
bool text_ends_with(const char *text, const char *suffix);
