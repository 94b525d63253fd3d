#include "base/output_series.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "base/output_target.h"
#include "base/text.h"

enum { MAX_WIDTH_DIGITS = 2 };

/* The first place for a number, or NULL. */
static const char *find_place(const char *text)
{
    for (; (text = strchr(text, '%')); text++) {
        size_t digits = strspn(text + 1, "0123456789");
        if (digits <= MAX_WIDTH_DIGITS + (size_t)(text[1] == '0') && text[digits + 1] == 'd')
            return text;
    }
    return NULL;
}

int series_count_places(const char *pattern)
{
    int count = 0;
    for (const char *place = text_base_name(pattern); (place = find_place(place)); place++)
        count++;
    return count;
}

bool series_path(const char *pattern, int64_t number, char path[PATH_MAX], struct lifegen_error *error)
{
    const char *place = find_place(text_base_name(pattern));
    char *letter;
    int width = (int)strtol(place + 1, &letter, 10);
    if (snprintf(path, PATH_MAX, "%.*s%0*" PRId64 "%s", (int)(place - pattern), pattern, width, number, letter + 1) <
        PATH_MAX)
        return true;
    errno = ENAMETOOLONG;
    return fail_writing(error, pattern);
}

static bool is_named_like(const char *pattern, const char *file)
{
    const char *base = text_base_name(pattern), *name = text_base_name(file), *place = find_place(base);
    size_t prefix = (size_t)(place - base), suffix = strlen(strchr(place, 'd') + 1);
    if (strlen(name) <= prefix + suffix)
        return false;
    char digits[NAME_MAX + 1], path[PATH_MAX];
    snprintf(digits, sizeof digits, "%.*s", (int)(strlen(name) - prefix - suffix), name + prefix);
    struct lifegen_error ignored;
    return series_path(pattern, max_int64(strtoll(digits, NULL, 10), 0), path, &ignored) &&
           output_would_replace(path, file);
}

bool series_would_replace(const char *pattern, const char *file)
{
    char real[PATH_MAX];
    return is_named_like(pattern, file) || (realpath(file, real) && is_named_like(pattern, real));
}

/* One file of the series. */
struct member {
    char path[PATH_MAX];
    char hidden[PATH_MAX];
    struct target target;
};

static bool find_member(const struct series *series, int64_t number, struct member *member, struct lifegen_error *error)
{
    if (!series_path(series->pattern, number, member->path, error) ||
        !target_find(member->path, &member->target, error))
        return false;
    if (member->target.kind == TARGET_STREAM)
        return fail_input(error, "cannot write %s: a sequence needs ordinary files; pick another name", member->path);
    return target_hidden_path(&member->target, series->tag + (uint64_t)number, member->hidden) ||
           fail_writing(error, member->path);
}

bool series_add(struct series *series, const void *bytes, size_t size, struct lifegen_error *error)
{
    struct member member;
    if (series->count == 0 && !target_new_tag(&series->tag))
        return fail_writing(error, series->pattern);
    if (!find_member(series, series->count, &member, error))
        return false;
    int file = open(member.hidden, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, target_creation_mode(&member.target));
    if (file < 0)
        return fail_writing(error, member.path);
    series->count++;
    target_pass_on_permissions(&member.target, file);
    bool written = write_fully_at(file, bytes, size, 0) || fail_writing(error, member.path);
    return (close(file) == 0 || fail_writing(error, member.path)) && written;
}

static void take_back(const struct series *series, int64_t count)
{
    struct member member;
    struct lifegen_error ignored;
    for (int64_t number = count - 1; number >= 0; number--)
        if (find_member(series, number, &member, &ignored))
            target_swap_out(&member.target, member.hidden);
}

bool series_commit(struct series *series, struct lifegen_error *error)
{
    struct member member;
    bool replaced_any = false;
    for (int64_t number = 0; number < series->count; number++) {
        if (!find_member(series, number, &member, error) ||
            !(target_swap_in(&member.target, member.hidden) || fail_writing(error, member.path))) {
            take_back(series, number);
            return false;
        }
        replaced_any |= member.target.kind == TARGET_FILE;
    }
    if (replaced_any)
        series_free(series);
    series->count = 0;
    return true;
}

void series_free(struct series *series)
{
    struct member member;
    struct lifegen_error ignored;
    for (; series->count > 0; series->count--)
        if (find_member(series, series->count - 1, &member, &ignored))
            unlink(member.hidden);
}
