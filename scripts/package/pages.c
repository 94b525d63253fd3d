/* The man page and docs/options.md. */
#include "cli/arguments.h"
#include "cli/help.h"
#include "reference.h"

static const char roff_special[] = "-";

static void append_part(struct buffer *out, void (*append)(struct buffer *, const struct option_spec *),
                        const struct option_spec *spec, const char *special)
{
    struct buffer text = {0};
    append(&text, spec);
    append_escaped(out, &text, special);
    buffer_free(&text);
}

static void append_roff_line(struct buffer *out, const char *request, const char *line)
{
    struct buffer text = {0};
    buffer_append_text(&text, line);
    buffer_append_text(out, request);
    append_escaped(out, &text, roff_special);
    buffer_append_byte(out, '\n');
    buffer_free(&text);
}

static bool opens_group(const struct option_spec *spec)
{
    return spec == option_specs || spec->group != spec[-1].group;
}

void append_man_page(struct buffer *out)
{
    buffer_printf(out, ".TH LIFEGEN 1 \"\" \"lifegen %s\"\n.nh\n.ad l\n.SH NAME\nlifegen \\- %s\n.SH SYNOPSIS\n",
                  LIFEGEN_VERSION, help_summary);
    for (const struct command *command = commands; command < commands + COMMAND_TOTAL; command++) {
        buffer_printf(out, ".TP\n\\fBlifegen%s%s\\fR", command->name ? " " : "", command->name ? command->name : "");
        append_roff_line(out, " ", command->usage);
        append_roff_line(out, "", command->summary);
    }
    buffer_printf(out, ".SH DESCRIPTION\n%s\n.SH OPTIONS\n", help_conventions);
    for (const struct option_spec *spec = option_specs; spec < option_specs + OPTION_TOTAL; spec++) {
        if (opens_group(spec))
            append_roff_line(out, ".SS ", option_group_titles[spec->group]);
        buffer_append_text(out, ".TP\n.B ");
        append_part(out, help_append_synopsis, spec, roff_special);
        buffer_append_byte(out, '\n');
        append_part(out, help_append_description, spec, roff_special);
        buffer_append_byte(out, '\n');
    }
    buffer_printf(out, ".SH EXIT STATUS\n%s\n.SH EXAMPLES\n", help_exit_status);
    for (const struct example *example = help_examples; example->command; example++) {
        append_roff_line(out, ".TP\n.B ", example->command);
        append_roff_line(out, "", example->description);
    }
    buffer_append_text(out, ".SH SEE ALSO\nThe manual in\n.IR share/doc/lifegen ,\nbeside this page's folder.\n");
}

void append_options_page(struct buffer *out)
{
    buffer_append_text(out, "<!-- Written by `make options-page` from src/job/options.c. -->\n# Options\n\n```text\n");
    for (const struct command *command = commands; command < commands + COMMAND_TOTAL; command++)
        buffer_printf(out, "lifegen %s%s%s\n    %s\n", command->name ? command->name : "", command->name ? " " : "",
                      command->usage, command->summary);
    buffer_printf(out, "```\n\n%s\n\n%s\n\n[Runs](runs.md) says how the options work together.\n", help_conventions,
                  help_exit_status);
    for (const struct option_spec *spec = option_specs; spec < option_specs + OPTION_TOTAL; spec++) {
        if (opens_group(spec))
            buffer_printf(out, "\n## %s\n\n| Option | Meaning |\n|---|---|\n", option_group_titles[spec->group]);
        buffer_append_text(out, "| `");
        append_part(out, help_append_synopsis, spec, "|");
        buffer_append_text(out, "` | ");
        append_part(out, help_append_description, spec, "|_");
        buffer_append_text(out, " |\n");
    }
}
