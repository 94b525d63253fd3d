#include "job/stored_command.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "job/inputs.h"
#include "job/options.h"
#include "job/plan.h"

enum { LONGEST_INLINE_TEXT = 4000, MOST_INLINE_CELLS = 20000 };

/* A copy of the job's settings that is being cut down, and the texts made for it. */
struct draft {
    struct settings settings;
    char *inline_texts[1 + MAX_PLACEMENTS];
    bool is_inline[1 + MAX_PLACEMENTS];
    struct buffer rule;
};

static void unset_all(struct settings *settings, const enum option_id *ids, size_t count)
{
    for (size_t i = 0; i < count; i++)
        settings_unset(settings, ids[i]);
}

static void drop_idle_options(struct settings *settings, const struct job *job, const struct job_output *output)
{
    for (enum option_id id = 0; id < OPTION_TOTAL; id++) {
        const struct option_spec *spec = &option_specs[id];
        bool sets_frames = id == OPTION_FPS && settings->given[OPTION_DURATION];
        if (spec->group >= GROUP_SWEEP || (spec->flags & NAMES_FOLDER) ||
            (spec->sink_uses && !(spec->sink_uses & output->type->uses) && !sets_frames))
            settings_unset(settings, id);
    }
    if (!output->uses_format)
        settings_unset(settings, OPTION_FORMAT);
    if (settings->given[OPTION_BARE])
        settings_unset(settings, OPTION_NO_TITLE);
    if (!job->look.title && !job->look.graph)
        settings_unset(settings, OPTION_FONT);
    settings->saves = (struct text_list){{text_base_name(output->path)}, 1};
}

/* On its own, a still would have another default length, and be framed for its one generation. */
static void pin_still(struct settings *settings, const struct job *job, const struct job_output *output)
{
    static const enum option_id lengths[] = {OPTION_GENERATIONS, OPTION_FRAMES, OPTION_DURATION, OPTION_UNTIL,
                                             OPTION_LOOP};
    static const enum option_id pacing[] = {OPTION_START, OPTION_STEP, OPTION_FPS};
    int64_t generations = job->plan.timeline.generations;
    if (plan_is_timeless(job, output->type->needs)) {
        generations += settings->start;
        unset_all(settings, lengths, COUNT_OF(lengths));
        unset_all(settings, pacing, COUNT_OF(pacing));
        if (plan_fits_view(job) && !rect_is_empty(job->plan.camera.home)) {
            settings_unset(settings, OPTION_PAD);
            settings->given[OPTION_VIEW] = true;
            settings->view = (struct view_choice){VIEW_FIXED, job->plan.camera.home};
        }
    }
    bool has_length = settings->step.first != settings->step.last;
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        has_length |= settings->given[lengths[i]];
    if (!has_length && (generations > 0 || job->start->rule->family == RULE_ELEMENTARY)) {
        settings->given[OPTION_GENERATIONS] = true;
        settings->generations = generations;
    }
}

/* A name, an apgcode and a line of cells can stand as typed. Anything else may be gone later, or hold comments. */
static bool needs_inlining(const struct pattern *pattern, const char *source, size_t length)
{
    return pattern->file || (length == 1 && *source == '-') || strcspn(source, "#=\r\n") < length;
}

/* Rewrites the placement as the pattern's cells, or else as its file's base name. */
static bool inline_pattern(struct draft *draft, size_t index, const struct pattern *pattern,
                           struct placement *placement, struct lifegen_error *error)
{
    if (!needs_inlining(pattern, placement->source, placement->source_length))
        return true;
    bool is_text = !pattern->file && placement->source_length > 1;
    if (is_text || pattern->population <= MOST_INLINE_CELLS) {
        struct buffer cells = {0};
        if (pattern_append_inline(&cells, pattern, error))
            draft->inline_texts[index] = buffer_take_text(&cells, error);
        buffer_free(&cells);
        if (!draft->inline_texts[index])
            return false;
        draft->is_inline[index] = is_text || strlen(draft->inline_texts[index]) <= LONGEST_INLINE_TEXT;
    }
    if (draft->is_inline[index])
        *placement = (struct placement){
            .source = draft->inline_texts[index], .x = pattern->bounds.left, .y = pattern->bounds.top};
    else if (pattern->file)
        placement->source = text_base_name(pattern->file);
    placement->source_length = draft->is_inline[index] || pattern->file ? strlen(placement->source) : 1;
    return true;
}

/* --place keeps the position; the options that it needs beside it keep the rest of what the file said. */
static void place_main_pattern(struct settings *settings, const struct start *start, struct placement placement)
{
    static const enum option_id replaced[] = {OPTION_PATTERN, OPTION_SIZE, OPTION_EDGE};
    struct placement_list *list = &settings->placements;
    memmove(list->items + 1, list->items, list->count++ * sizeof *list->items);
    list->items[0] = placement;
    unset_all(settings, replaced, COUNT_OF(replaced));
    settings->given[OPTION_COUNT_FROM] = start->generation != 0;
    settings->count_from = start->generation;
}

static bool inline_patterns(struct draft *draft, const struct start *start, struct lifegen_error *error)
{
    struct settings *settings = &draft->settings;
    for (size_t i = 0; i < settings->placements.count; i++) {
        size_t index = start->has_main_pattern + i;
        if (!inline_pattern(draft, index, &start->patterns[index], &settings->placements.items[i], error))
            return false;
    }
    if (!settings->pattern)
        return true;
    struct placement placement = {.source = settings->pattern, .source_length = strlen(settings->pattern)};
    if (settings->placements.count == MAX_PLACEMENTS)
        return fail_input(error, "with a PATTERN, --place can be given at most %d times", MAX_PLACEMENTS - 1);
    if (!inline_pattern(draft, 0, &start->patterns[0], &placement, error))
        return false;
    settings->pattern = placement.source;
    if (draft->is_inline[0])
        place_main_pattern(settings, start, placement);
    return true;
}

static bool rewrite_rule(struct draft *draft, const struct start *start, struct lifegen_error *error)
{
    struct settings *settings = &draft->settings;
    bool is_path = settings->rule && start->rule->file && strcasestr(settings->rule, ".rule");
    bool lost_grid = start->has_main_pattern && draft->is_inline[0];
    bool lost_rule = !settings->rule && draft->is_inline[0];
    if (!lost_grid && !lost_rule) {
        settings->rule = is_path ? text_base_name(settings->rule) : settings->rule;
        return true;
    }
    buffer_append_text(&draft->rule, is_path ? text_base_name(start->rule->file) : start->rule->text);
    if (lost_grid)
        grid_append_suffix(&draft->rule, &start->grid);
    settings->given[OPTION_RULE] = true;
    settings->rule = buffer_text(&draft->rule, error);
    return settings->rule;
}

static void rewrite_name(struct draft *draft, const struct job *job, const struct job_output *output)
{
    struct settings *settings = &draft->settings;
    bool shows_name = (output->type->uses & USES_NAME) || (job->look.title && strstr(job->look.title, "{name}"));
    settings->given[OPTION_NAME] = shows_name && (settings->name || (draft->is_inline[0] && !job->start->has_soup));
    settings->name = job->start->name;
}

static bool write_command(struct draft *draft, const struct job *job, struct provenance *provenance,
                          struct lifegen_error *error)
{
    struct settings *settings = &draft->settings;
    struct buffer text = {0};
    bool is_written = inputs_append_hashes(&text, settings, job->start, draft->is_inline, error) &&
                      (text.size == 0 || (provenance->inputs = buffer_take_text(&text, error)));
    if (is_written) {
        settings->font_file = settings->font_file ? text_base_name(settings->font_file) : NULL;
        settings_append_command(&text, settings);
        provenance->command = buffer_take_text(&text, error);
    }
    buffer_free(&text);
    return provenance->command;
}

bool stored_command_for(const struct job *job, const struct job_output *output, struct provenance *provenance,
                        struct lifegen_error *error)
{
    struct draft *draft = allocate(1, sizeof *draft, error);
    if (!draft)
        return false;
    draft->settings = *job->settings;
    drop_idle_options(&draft->settings, job, output);
    if (!(output->type->needs & NEEDS_EVERY_FRAME))
        pin_still(&draft->settings, job, output);
    bool is_written = inline_patterns(draft, job->start, error) && rewrite_rule(draft, job->start, error);
    if (is_written) {
        rewrite_name(draft, job, output);
        is_written = write_command(draft, job, provenance, error);
    }
    for (size_t i = 0; i < job->start->pattern_count; i++)
        free(draft->inline_texts[i]);
    buffer_free(&draft->rule);
    free(draft);
    return is_written;
}
