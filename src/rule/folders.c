/* Where rule files are looked for. A name can hold no '/', so it never leads out of these folders. */
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "rule/file.h"

static const char *const golly_folders[] = {"/usr/share/golly/Rules", "/usr/local/share/golly/Rules"};

bool is_rule_file_name(struct span name)
{
    for (const char *letter = name.start; letter < name.end; letter++)
        if ((uint8_t)*letter <= ' ' || strchr("/\\:!$\x7f", *letter))
            return false;
    return !span_is_empty(name) && *name.start != '.' && span_length(name) <= NAME_MAX - strlen(".rule");
}

static size_t own_folder_count(const struct rule_search *search)
{
    return (search->pattern_folder != NULL) + search->folder_count;
}

static const char *folder_at(const struct rule_search *search, size_t index)
{
    if (index >= own_folder_count(search))
        return golly_folders[index - own_folder_count(search)];
    const char *folder = !search->pattern_folder ? search->folders[index]
                         : index                 ? search->folders[index - 1]
                                                 : search->pattern_folder;
    return *folder ? folder : ".";
}

static bool holds_file(const char *folder, struct span name, const char *extension, char path[PATH_MAX])
{
    struct stat status;
    return snprintf(path, PATH_MAX, "%s/%.*s%s", folder, (int)span_length(name), name.start, extension) < PATH_MAX &&
           stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool rule_file_find_own(const char *name, const struct rule_search *search, char path[PATH_MAX])
{
    for (size_t i = 0; i < own_folder_count(search) && is_rule_file_name(span_of(name)); i++)
        if (holds_file(folder_at(search, i), span_of(name), ".rule", path))
            return true;
    return false;
}

/* Of several, the first in byte order: a folder's own order differs between machines. */
static bool find_in_any_case(const char *folder, struct span name, char path[PATH_MAX], struct suggestion *suggestion)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    char best[NAME_MAX + 1] = "", stem[NAME_MAX + 1];
    for (const struct dirent *entry; (entry = readdir(listing));) {
        struct span found = span_of(entry->d_name);
        if (!span_take_suffix(&found, ".rule"))
            continue;
        snprintf(stem, sizeof stem, "%.*s", (int)span_length(found), found.start);
        suggestion_offer(suggestion, stem);
        if (span_is(name, stem) && (!*best || strcmp(entry->d_name, best) < 0))
            snprintf(best, sizeof best, "%s", entry->d_name);
    }
    closedir(listing);
    return *best && holds_file(folder, span_of(best), "", path);
}

bool rule_file_find(const char *name, const struct rule_search *search, char path[PATH_MAX],
                    struct suggestion *suggestion)
{
    struct span stem = span_of(name);
    struct stat status;
    if (search->allows_path && span_holds_any(stem, "./") && stat(name, &status) == 0 && !S_ISDIR(status.st_mode))
        return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX;
    span_take_suffix(&stem, ".rule");
    for (size_t i = 0; i < own_folder_count(search) + COUNT_OF(golly_folders) && is_rule_file_name(stem); i++)
        if (holds_file(folder_at(search, i), stem, ".rule", path) ||
            find_in_any_case(folder_at(search, i), stem, path, suggestion))
            return true;
    return false;
}
