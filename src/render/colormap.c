#include "render/colormap.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "base/suggest.h"
#include "base/text.h"

enum { STOP_DIGITS = 6, MIN_LEVELS = 256 };

bool colormap_find(const char *name, struct colormap *colormap, struct lifegen_error *error)
{
    bool reversed = text_ends_with(name, "_r");
    size_t length = strlen(name) - (reversed ? 2 : 0);
    struct suggestion suggestion = suggestion_for(name);
    for (const struct colormap_entry *entry = colormap_entries; entry->name; entry++) {
        if (strlen(entry->name) == length && strncasecmp(name, entry->name, length) == 0) {
            *colormap = (struct colormap){entry, reversed};
            return true;
        }
    }
    for (const struct colormap_entry *entry = colormap_entries; entry->name; entry++)
        suggestion_offer(&suggestion, entry->name);
    return fail_input(error, "unknown colormap '%s'%s", name,
                      suggestion.hint[0] ? suggestion.hint : "; see 'lifegen list cmaps'");
}

bool cmap_check(const char *name, struct lifegen_error *error)
{
    struct colormap colormap;
    return colormap_find(name, &colormap, error);
}

bool cmap_describe(size_t index, const char **name, const char **description)
{
    const struct colormap_entry *entry = colormap_entries;
    for (; entry->name && index > 0; index--)
        entry++;
    *name = entry->name;
    *description = entry->description;
    return entry->name != NULL;
}

static uint8_t mix_channel(int from, int to, double share)
{
    return (uint8_t)(from + (to - from) * share + 0.5);
}

struct color color_mix(struct color from, struct color to, double share)
{
    return (struct color){mix_channel(from.red, to.red, share), mix_channel(from.green, to.green, share),
                          mix_channel(from.blue, to.blue, share)};
}

static struct color stop_at(const char *stops, int index)
{
    char digits[STOP_DIGITS + 1] = {0};
    memcpy(digits, stops + STOP_DIGITS * index, STOP_DIGITS);
    unsigned long rgb = strtoul(digits, NULL, 16);
    return (struct color){rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff};
}

/* As in matplotlib, a position picks one of a fixed number of levels. */
struct color colormap_at(struct colormap colormap, double position)
{
    const char *stops = colormap.entry->stops;
    int stop_count = (int)(strlen(stops) / STOP_DIGITS);
    int levels = max_int(stop_count, MIN_LEVELS);
    int level = min_int((int)(position * levels), levels - 1);
    double place = (double)(colormap.reversed ? levels - 1 - level : level) * (stop_count - 1) / (levels - 1);
    int stop = min_int((int)place, stop_count - 2);
    return color_mix(stop_at(stops, stop), stop_at(stops, stop + 1), place - stop);
}
