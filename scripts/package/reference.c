/* Usage: reference man|md|bash|zsh. Prints the man page, docs/options.md or a shell's completions. */
#include "reference.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

void append_escaped(struct buffer *out, const struct buffer *text, const char *special)
{
    out->failed |= text->failed;
    for (size_t i = 0; i < text->size; i++)
        buffer_printf(out, "%s%c", strchr(special, text->bytes[i]) ? "\\" : "", text->bytes[i]);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*append)(struct buffer *out);
    } documents[] = {{"man", append_man_page},
                     {"md", append_options_page},
                     {"bash", append_bash_completion},
                     {"zsh", append_zsh_completion}};
    struct buffer out = {0};
    for (size_t i = 0; argc == 2 && i < COUNT_OF(documents); i++)
        if (strcmp(argv[1], documents[i].name) == 0)
            documents[i].append(&out);
    bool is_written = out.size && !out.failed && fwrite(out.bytes, out.size, 1, stdout) == 1 && fflush(stdout) == 0;
    buffer_free(&out);
    return !is_written;
}
