/* Completions for bash and zsh. Lists that can grow, such as the rules, are asked of `lifegen list`. */
#include <stdio.h>

#include "cli/arguments.h"
#include "cli/help.h"
#include "job/values.h"
#include "reference.h"

#define FOR_EACH_OPTION(spec) \
    for (const struct option_spec *(spec) = &option_specs[OPTION_PATTERN + 1]; (spec) < option_specs + OPTION_TOTAL; \
         (spec)++)

static const char topics[] = "patterns rules cmaps formats";

static void append_commands(struct buffer *out)
{
    for (int i = COMMAND_RENDER + 1; i < COMMAND_TOTAL; i++)
        buffer_printf(out, "%s ", commands[i].name);
}

/* Words for a shell to expand. */
static void append_values(struct buffer *out, const struct option_spec *spec)
{
    if (spec->choices)
        choices_append(out, spec->choices, " ");
    if (spec->listing)
        buffer_printf(out, "$(lifegen list %s | cut -d\" \" -f1)", spec->listing);
}

static void append_bash_action(struct buffer *out, const struct option_spec *spec)
{
    buffer_append_text(out, "words=\"");
    append_values(out, spec);
    buffer_printf(out, "\" paths=%s ;;\n", spec->flags & NAMES_FILE ? "-f" : spec->flags & NAMES_FOLDER ? "-d" : "");
}

void append_bash_completion(struct buffer *out)
{
    buffer_append_text(out,
                       "# shellcheck shell=bash\n_lifegen() {\n"
                       "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words paths\n"
                       "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                       "    [[ $word == = ]] && word=\n"
                       "    case $before,$word in\n");
    FOR_EACH_OPTION(spec)
    {
        if (!spec->type)
            continue;
        buffer_printf(out, spec->letter ? "    --%s,* | -%c,*) " : "    --%s,*) ", spec->name, spec->letter);
        append_bash_action(out, spec);
    }
    buffer_printf(out, "    list,*) words=\"%s\" ;;\n    *,-*) words=\"", topics);
    FOR_EACH_OPTION(spec)
    {
        buffer_printf(out, "--%s ", spec->name);
    }
    buffer_append_text(out, "\" ;;\n    *) ");
    append_bash_action(out, &option_specs[OPTION_PATTERN]);
    buffer_append_text(out, "    esac\n    ((COMP_CWORD == 1)) && words+=\" ");
    append_commands(out);
    buffer_append_text(out,
                       "\"\n    mapfile -t COMPREPLY < <(compgen ${paths:+\"$paths\"} -W \"$words\" -- \"$word\")\n"
                       "}\ncomplete -o filenames -F _lifegen lifegen\n");
}

static void append_zsh_action(struct buffer *out, const struct option_spec *spec)
{
    buffer_append_text(out, "{compadd -- ");
    append_values(out, spec);
    buffer_append_text(out, spec->flags & NAMES_FILE ? "; _files}" : spec->flags & NAMES_FOLDER ? "; _files -/}" : "}");
}

static void append_zsh_option(struct buffer *out, const struct option_spec *spec, const char *flag)
{
    struct buffer help = {0};
    help_append_summary(&help, spec);
    buffer_printf(out, "    '%s%s['\"", spec->type && spec->type->capacity ? "*" : "", flag);
    append_escaped(out, &help, "[]:$`\"");
    buffer_append_text(out, spec->type ? "\"']:value:" : "\"']");
    if (spec->type)
        append_zsh_action(out, spec);
    buffer_append_text(out, "' \\\n");
    buffer_free(&help);
}

void append_zsh_completion(struct buffer *out)
{
    buffer_printf(out, "#compdef lifegen\n[[ $words[CURRENT-1] == list ]] && { compadd %s; return; }\n", topics);
    buffer_append_text(out, "((CURRENT == 2)) && compadd ");
    append_commands(out);
    buffer_append_text(out, "\n_arguments -S \\\n");
    FOR_EACH_OPTION(spec)
    {
        char flag[64];
        snprintf(flag, sizeof flag, "--%s%s", spec->name, spec->type ? "=" : "");
        append_zsh_option(out, spec, flag);
        snprintf(flag, sizeof flag, "-%c%s", spec->letter, spec->type ? "+" : "");
        if (spec->letter)
            append_zsh_option(out, spec, flag);
    }
    buffer_append_text(out, "    '*:pattern:");
    append_zsh_action(out, &option_specs[OPTION_PATTERN]);
    buffer_append_text(out, "'\n");
}
