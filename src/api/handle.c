/* Creating, setting up and loading. */
#include "api/handle.h"

#include <stdlib.h>

#include "base/memory.h"
#include "job/values.h"

static bool keep_going(void *context, int64_t generation)
{
    struct lifegen *life = context;
    if (life->observer.progress && life->job.stage.name)
        life->observer.progress(life->observer.context, life->job.stage.name, job_progress(&life->job, generation));
    /* Only a step or a save has a stage, and only they can be cancelled. */
    return !life->job.stage.name || !atomic_load(&life->is_cancelled);
}

static void pass_notice(void *context, const char *message)
{
    const struct lifegen *life = context;
    if (life->observer.notice)
        life->observer.notice(life->observer.context, message);
}

static void update_host(struct lifegen *life)
{
    life->host = settings_host(&life->settings);
    life->host.keep_going = keep_going;
    life->host.notice = pass_notice;
    life->host.context = life;
}

struct lifegen *lifegen_create(struct lifegen_error *error)
{
    struct lifegen *life = allocate(1, sizeof *life, error);
    if (life)
        settings_init(&life->settings);
    return life;
}

static void unload(struct lifegen *life)
{
    universe_free(life->universe);
    life->universe = NULL;
    start_close(&life->start);
}

void handle_drop_font(struct lifegen *life)
{
    font_free(life->title_font);
    life->title_font = NULL;
}

static void drop_texts(struct lifegen *life, enum option_id id)
{
    if (id == OPTION_FONT)
        handle_drop_font(life);
    size_t kept = 0;
    for (size_t i = 0; i < life->text_count; i++)
        if (life->texts[i].option == id)
            free(life->texts[i].text);
        else
            life->texts[kept++] = life->texts[i];
    life->text_count = kept;
}

void lifegen_free(struct lifegen *life)
{
    if (!life)
        return;
    unload(life);
    for (size_t i = 0; i < life->text_count; i++)
        free(life->texts[i].text);
    free(life->texts);
    font_free(life->title_font);
    free(life->rgb);
    free(life);
}

static bool find_option(const struct lifegen *life, const char *name, enum option_id *id, struct lifegen_error *error)
{
    if (!option_find(name, id, error))
        return false;
    const struct option_spec *spec = &option_specs[*id];
    bool is_for_machine = *id >= OPTION_THREADS && *id <= OPTION_CPU;
    if (*id == OPTION_PATTERN || *id == OPTION_SAVE || (spec->flags & FOR_TERMINAL) ||
        (spec->group >= GROUP_SWEEP && !is_for_machine))
        return fail_input(error, "the option %s is for the command line only", spec->name);
    return !life->universe || (spec->group != GROUP_START && !is_for_machine) ||
           fail_input(error, "set the option %s before lifegen_load", spec->name);
}

/* A refused value leaves the old one in place. */
static bool set_option(struct lifegen *life, enum option_id id, const char *value, struct lifegen_error *error)
{
    const struct value_type *type = option_specs[id].type;
    bool adds = type && type->capacity, was_given = life->settings.given[id];
    char *text = value ? copy_text(value, error) : NULL;
    life->settings.given[id] &= adds;
    if ((value && !text) ||
        !reserve(&life->texts, &life->text_capacity, life->text_count + 1, sizeof *life->texts, error) ||
        !settings_set(&life->settings, id, text, error)) {
        life->settings.given[id] = was_given;
        free(text);
        return false;
    }
    if (!adds)
        drop_texts(life, id);
    life->texts[life->text_count++] = (struct kept_text){id, text};
    return true;
}

static void unset_option(struct lifegen *life, enum option_id id)
{
    settings_unset(&life->settings, id);
    drop_texts(life, id);
}

bool lifegen_set(struct lifegen *life, const char *option, const char *value, struct lifegen_error *error)
{
    enum option_id id;
    return find_option(life, option, &id, error) && set_option(life, id, value, error);
}

bool lifegen_unset(struct lifegen *life, const char *option, struct lifegen_error *error)
{
    enum option_id id;
    if (!find_option(life, option, &id, error))
        return false;
    unset_option(life, id);
    return true;
}

bool lifegen_load(struct lifegen *life, const char *pattern, struct lifegen_error *error)
{
    unload(life);
    update_host(life);
    unset_option(life, OPTION_PATTERN);
    if ((!pattern || set_option(life, OPTION_PATTERN, pattern, error)) &&
        start_open(&life->start, &life->settings, error))
        life->universe = start_universe(&life->start, (enum engine)life->settings.engine, &life->host, error);
    return life->universe;
}

void lifegen_cancel(struct lifegen *life)
{
    atomic_store(&life->is_cancelled, true);
}

void lifegen_observe(struct lifegen *life, struct lifegen_observer observer)
{
    life->observer = observer;
}

bool handle_check_loaded(const struct lifegen *life, struct lifegen_error *error)
{
    return life->universe || fail_input(error, "nothing is loaded; call lifegen_load");
}

bool handle_end_work(struct lifegen *life, bool succeeded, const struct lifegen_error *error)
{
    if (succeeded && life->observer.progress)
        life->observer.progress(life->observer.context, life->job.stage.name, 1);
    if (!succeeded && error->status == LIFEGEN_CANCELLED)
        atomic_store(&life->is_cancelled, false);
    life->job.stage.name = NULL;
    return succeeded;
}
