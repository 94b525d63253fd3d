#include "sweep/check.h"

#include <string.h>
#include <sys/stat.h>

#include "base/output_series.h"
#include "base/text.h"
#include "job/plan.h"
#include "sweep/files.h"
#include "sweep/journal.h"
#include "sweep/reports.h"
#include "sweep/trial.h"

#define DIGITS "0123456789"

struct checker {
    const struct sweep *sweep;
    struct trial *trial;
    struct variation other;
    struct table inputs; /* inode to device */
    struct table names;  /* hash to job * MAX_TEXTS + output */
    struct buffer name, other_name;
    bool has_series;
};

static bool find_input(const struct checker *checker, const struct stat *file, bool *is_input,
                       struct lifegen_error *error)
{
    struct table_search search = {.key = file->st_ino};
    do {
        if (!table_find(&checker->inputs, &search, error))
            return false;
    } while (search.is_found && search.value != file->st_dev);
    *is_input = search.is_found;
    return true;
}

static bool note_input(struct checker *checker, const char *path, struct lifegen_error *error)
{
    struct stat file;
    bool is_known;
    return !path || stat(path, &file) != 0 ||
           (find_input(checker, &file, &is_known, error) &&
            (is_known || table_add(&checker->inputs, file.st_ino, file.st_dev, error)));
}

static bool check_not_a_stream(const char *source, size_t length, struct lifegen_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)length, source);
    struct stat file;
    if (strcmp(path, "-") != 0 && (stat(path, &file) != 0 || S_ISREG(file.st_mode) || S_ISDIR(file.st_mode)))
        return true;
    return fail_input(error, "each job reads its pattern, and %s can be read only once; save it to a file", path);
}

static bool check_sources(const struct settings *settings, struct lifegen_error *error)
{
    const struct placement_list *placements = &settings->placements;
    for (size_t i = 0; i < placements->count; i++)
        if (!check_not_a_stream(placements->items[i].source, placements->items[i].source_length, error))
            return false;
    return !settings->pattern || check_not_a_stream(settings->pattern, strlen(settings->pattern), error);
}

/* A seed that parses cannot make a job bad, so the first stands for the rest. */
static bool has_later_seed(const struct sweep *sweep, int64_t job)
{
    for (size_t i = 0; i < sweep->axis_count; i++)
        if (sweep->axes[i].option == OPTION_SEED)
            return axis_index(&sweep->axes[i], job) > 0;
    return false;
}

/* The size of a board's picture does not depend on its cells, so an empty board stands in for the real one. */
static bool check_picture(const struct job *job, struct universe *empty, struct lifegen_error *error)
{
    if (!(job->needs & NEEDS_PIXELS) || job->settings->given[OPTION_MAX_SIZE] || !grid_is_bounded(&empty->grid) ||
        plan_camera_request(job->settings).mode != VIEW_DEFAULT)
        return true;
    struct camera camera = {0};
    struct scene scene = job_scene(job);
    scene.start = empty;
    scene.timeline = &timeline_of_one_frame;
    scene.camera = &camera;
    struct camera_request request = plan_camera_request(job->settings);
    struct renderer *renderer = NULL;
    bool ok = camera_plan(&camera, &request, empty, scene.timeline, error) &&
              (renderer = renderer_open(&job->look, &scene, error));
    renderer_free(renderer);
    camera_free(&camera);
    return ok;
}

static bool check_universe(const struct job *job, const struct host *host, struct lifegen_error *error)
{
    struct host silent = *host;
    silent.notice = NULL;
    const struct start *start = job->start;
    struct universe *empty = universe_create((enum engine)job->settings->engine, start->rule, &start->grid,
                                             start->generation, &silent, error);
    bool ok = empty && check_picture(job, empty, error);
    universe_free(empty);
    return ok;
}

static bool check_job(struct checker *checker, int64_t job, const struct host *host, struct lifegen_error *error)
{
    struct trial *trial = checker->trial;
    if (!variation_apply(&trial->variation, &trial->settings, error))
        return false;
    if (has_later_seed(checker->sweep, job))
        return true;
    if (!check_sources(&trial->settings, error) || !trial_open(trial, host, error) ||
        !job_check_formats(&trial->job, error) || !check_universe(&trial->job, host, error))
        return false;
    for (size_t i = 0; i < trial->start.pattern_count; i++)
        if (!note_input(checker, trial->start.patterns[i].file, error))
            return false;
    return note_input(checker, trial->start.rule->file, error) && note_input(checker, trial->settings.font_file, error);
}

static bool check_spares_inputs(const struct checker *checker, const char *path, bool *exists,
                                struct lifegen_error *error)
{
    struct stat file;
    bool is_input = false;
    *exists = stat(path, &file) == 0;
    if (*exists && !S_ISREG(file.st_mode))
        return fail_input(error, "%s is there already and is not a file; choose another name", path);
    return (!*exists || find_input(checker, &file, &is_input, error)) &&
           (!is_input || fail_input(error, "saving to %s would replace a job's input; choose another name", path));
}

static bool is_series(const char *name)
{
    return text_ends_with(name, ".png") && series_count_places(name) == 1;
}

static bool check_path(const struct checker *checker, const char *path, struct lifegen_error *error)
{
    bool exists = true;
    if (!is_series(path))
        return check_spares_inputs(checker, path, &exists, error);
    for (int64_t frame = 0; exists; frame++) {
        char frame_path[PATH_MAX];
        if (!series_path(path, frame, frame_path, error) || !check_spares_inputs(checker, frame_path, &exists, error))
            return false;
    }
    return true;
}

/* The name with "%d" in place of the stretch from `start` to `end` and any digits beside it. */
static const char *without_number(struct buffer *buffer, const char *name, const char *start, const char *end,
                                  struct lifegen_error *error)
{
    while (start > name && is_digit(start[-1]))
        start--;
    buffer->size = 0;
    buffer_printf(buffer, "%.*s%%d%s", (int)(start - name), name, end + strspn(end, DIGITS));
    return buffer_text(buffer, error);
}

/* Frame 10 of "1%d.png" is frame 0 of "11%d.png", so the digits around a frame number do not tell names apart. */
static const char *distinct_part(struct buffer *buffer, const char *name, struct lifegen_error *error)
{
    if (!is_series(name))
        return name;
    const char *start = strrchr(name, '%');
    const char *end = start + 1 + strspn(start + 1, DIGITS);
    return without_number(buffer, name, start, end + (*end == 'd'), error);
}

static bool fail_collision(struct checker *checker, size_t output, struct lifegen_error *error)
{
    const struct variation *variation = &checker->trial->variation;
    const char *path = variation->paths[output];
    const char *template = checker->sweep->settings->saves.items[output];
    for (size_t i = 0; i < checker->sweep->axis_count; i++) {
        char place[64];
        snprintf(place, sizeof place, "{%s}", checker->sweep->axes[i].name);
        if (strcmp(variation->values[i], checker->other.values[i]) == 0)
            continue;
        if (!strcasestr(template, place))
            return fail_input(error, "two jobs would write %s; add %s to --save", path, place);
        return fail_input(error, "two jobs would write %s, as %s is %.80s or %.80s; tell their names apart", path,
                          place, checker->other.values[i], variation->values[i]);
    }
    return fail_input(error, "%s would be written twice; drop the repeated value or --save", path);
}

/* Fails for a name that is among those noted so far. */
static bool check_is_free(struct checker *checker, const char *name, size_t output, struct lifegen_error *error)
{
    for (struct table_search search = {.key = table_key_of(name)}; table_find(&checker->names, &search, error);) {
        if (!search.is_found)
            return true;
        if (!variation_select(&checker->other, (int64_t)(search.value / MAX_TEXTS), error))
            return false;
        const char *other = distinct_part(&checker->other_name, checker->other.names[search.value % MAX_TEXTS], error);
        if (!other || strcmp(name, other) == 0)
            return other && fail_collision(checker, output, error);
    }
    return false;
}

static bool note_name(struct checker *checker, int64_t job, size_t output, struct lifegen_error *error)
{
    const char *typed = checker->trial->variation.names[output];
    const char *name = distinct_part(&checker->name, typed, error);
    checker->has_series |= is_series(typed);
    return name && check_is_free(checker, name, output, error) &&
           table_add(&checker->names, table_key_of(name), (uint64_t)job * MAX_TEXTS + output, error);
}

/* Any number in a still's name could be that of a frame in some job's series. */
static bool check_stills_are_no_frames(struct checker *checker, struct lifegen_error *error)
{
    const struct variation *variation = &checker->trial->variation;
    for (size_t i = 0; i < variation->file_count; i++) {
        const char *name = variation->names[i];
        for (const char *digits = text_base_name(name); !is_series(name) && (digits = strpbrk(digits, DIGITS));
             digits += strspn(digits, DIGITS)) {
            const char *series = without_number(&checker->name, name, digits, digits, error);
            if (!series || !check_is_free(checker, series, i, error))
                return false;
        }
    }
    return true;
}

static bool check_not_reserved(const char *name, struct lifegen_error *error)
{
    struct span first = {name, strchrnul(name, '/')};
    bool is_reserved = span_is(first, JOURNAL_FOLDER);
    for (size_t i = 0; i < REPORT_COUNT; i++)
        is_reserved |= span_is(first, report_types[i].name);
    if (strlen(text_base_name(name)) > NAME_MAX)
        return fail_input(error, "the name %.60s... is longer than %d bytes; shorten --save", name, NAME_MAX);
    return !is_reserved ||
           fail_input(error, "the sweep keeps the name %.*s for itself; choose another", SPAN_QUOTE(first));
}

static bool check_files(struct checker *checker, int64_t job, struct lifegen_error *error)
{
    const struct variation *variation = &checker->trial->variation;
    for (size_t i = 0; i < variation->file_count; i++)
        if (!check_not_reserved(variation->names[i], error) || !note_name(checker, job, i, error) ||
            !check_path(checker, variation->paths[i], error))
            return false;
    return true;
}

static bool check_all(struct checker *checker, const struct host *host, struct sweep_status *status,
                      struct lifegen_error *error)
{
    const struct sweep *sweep = checker->sweep;
    struct variation *variation = &checker->trial->variation;
    struct stat folder;
    if (stat(sweep->folder, &folder) == 0 && !S_ISDIR(folder.st_mode))
        return fail_input(error, "%s is not a folder; choose another --out", sweep->folder);
    for (size_t i = 0; i < sweep->axis_count; i++)
        if (!note_input(checker, sweep->axes[i].values.file, error))
            return false;
    for (int64_t job = 0; job < sweep->job_count; job++) {
        if (!sweep_poll(host, status, "checking", job, sweep->job_count, error) ||
            !variation_select(variation, job, error))
            return false;
        if (!check_job(checker, job, host, error))
            return variation_blame(variation, error);
    }
    for (int64_t job = 0; variation->file_count && job < sweep->job_count; job++)
        if (!sweep_poll(host, status, "checking names", job, sweep->job_count, error) ||
            !variation_select(variation, job, error) || !check_files(checker, job, error))
            return false;
    for (int64_t job = 0; checker->has_series && job < sweep->job_count; job++)
        if (!sweep_poll(host, status, "checking frames' names", job, sweep->job_count, error) ||
            !variation_select(variation, job, error) || !check_stills_are_no_frames(checker, error))
            return false;
    for (size_t i = 0; sweep->writes_reports && i < REPORT_COUNT; i++) {
        const char *path = files_join(&checker->name, sweep->folder, report_types[i].name, error);
        if (!path || !check_path(checker, path, error))
            return false;
    }
    return true;
}

bool sweep_check(const struct sweep *sweep, const struct host *host, struct sweep_status *status,
                 struct lifegen_error *error)
{
    struct checker checker = {
        .sweep = sweep,
        .trial = trial_create(sweep, error),
        .other.sweep = sweep,
        .inputs = table_for((uint64_t)sweep->job_count + MAX_PLACEMENTS),
        .names = table_for((uint64_t)sweep->job_count * sweep->settings->saves.count),
    };
    bool ok = checker.trial && check_all(&checker, host, status, error);
    trial_free(checker.trial);
    variation_free(&checker.other);
    table_free(&checker.inputs);
    table_free(&checker.names);
    buffer_free(&checker.name);
    buffer_free(&checker.other_name);
    return ok;
}
