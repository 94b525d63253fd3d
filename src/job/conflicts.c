/* Options that contradict each other are an error, never a silent choice. */
#include "base/memory.h"
#include "job/options.h"

static const char one_start[] = "start from one, and add others with --place";
static const char soup_or_pattern[] = "it is for a random soup; to put a pattern on one, use --place";
static const char one_length[] = "each sets the length of the run, so keep one";
static const char keep_one[] = "keep one";

static const struct conflict {
    enum option_id first, second;
    const char *advice;
} conflicts[] = {
    {OPTION_GOSPER, OPTION_PATTERN, one_start},
    {OPTION_GLIDER, OPTION_PATTERN, one_start},
    {OPTION_GOSPER, OPTION_GLIDER, one_start},
    {OPTION_SEED, OPTION_PATTERN, soup_or_pattern},
    {OPTION_SEED, OPTION_GOSPER, soup_or_pattern},
    {OPTION_SEED, OPTION_GLIDER, soup_or_pattern},
    {OPTION_DENSITY, OPTION_PATTERN, soup_or_pattern},
    {OPTION_DENSITY, OPTION_GOSPER, soup_or_pattern},
    {OPTION_DENSITY, OPTION_GLIDER, soup_or_pattern},
    {OPTION_GENERATIONS, OPTION_FRAMES, one_length},
    {OPTION_DURATION, OPTION_FRAMES, "each sets the number of frames, so keep one"},
    {OPTION_LOOP, OPTION_UNTIL, one_length},
    {OPTION_LOOP, OPTION_CAMERA, "a loop needs a camera that ends where it began"},
    {OPTION_CMAP, OPTION_COLORS, keep_one},
    {OPTION_TITLE, OPTION_NO_TITLE, keep_one},
    {OPTION_TITLE, OPTION_BARE, "a bare picture has no title"},
    {OPTION_GRAPH, OPTION_BARE, "a bare picture has only the cells; try --no-title"},
    {OPTION_VIEW, OPTION_CAMERA, keep_one},
    {OPTION_PAD, OPTION_CAMERA, "a keyframe gives its own width"},
    {OPTION_CELL, OPTION_CAMERA, "a keyframe's width sets the size of a cell; size the picture with --resolution"},
};

static bool refuse(enum option_id first, enum option_id second, const char *advice, struct lifegen_error *error)
{
    return fail_input(error, "--%s cannot go with %s%s: %s", option_specs[first].name,
                      second == OPTION_PATTERN ? "a " : "--", option_specs[second].name, advice);
}

static bool check_step(const struct settings *settings, struct lifegen_error *error)
{
    static const enum option_id ends[] = {OPTION_GENERATIONS, OPTION_UNTIL, OPTION_LOOP};
    const bool *given = settings->given;
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (settings->step.first != settings->step.last && given[ends[i]])
            return refuse(OPTION_STEP, ends[i], "a growing step takes its length from --frames or --duration", error);
    if (given[OPTION_DURATION] && given[OPTION_LOOP])
        return !given[OPTION_FPS] ||
               refuse(OPTION_FPS, OPTION_DURATION, "each sets the speed of a loop, so keep one", error);
    if (given[OPTION_DURATION] && given[OPTION_STEP] && (given[OPTION_GENERATIONS] || given[OPTION_UNTIL]))
        return refuse(OPTION_STEP, OPTION_DURATION, "spreading the run over a duration sets the step", error);
    return true;
}

bool settings_check(const struct settings *settings, struct lifegen_error *error)
{
    const bool *given = settings->given;
    for (size_t i = 0; i < COUNT_OF(conflicts); i++)
        if (given[conflicts[i].first] && given[conflicts[i].second])
            return refuse(conflicts[i].first, conflicts[i].second, conflicts[i].advice, error);
    for (enum option_id id = 0; id < OPTION_TOTAL; id++)
        if (given[id] && given[OPTION_SAVE] && (option_specs[id].flags & FOR_TERMINAL))
            return refuse(id, OPTION_SAVE, "it is for playing in the terminal", error);
    if (given[OPTION_PAD] && settings->view.mode == VIEW_FIXED)
        return refuse(OPTION_PAD, OPTION_VIEW, "a view of X,Y,W,H is exact", error);
    if (given[OPTION_FORMAT] && !given[OPTION_SAVE])
        return fail_input(error, "--format needs an output; add --save - for standard output");
    return check_step(settings, error);
}
