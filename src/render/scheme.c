#include "render/scheme.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/colormap.h"

static const struct color black = {0, 0, 0};
static const struct color white = {255, 255, 255};

/* The user's colours if there are any, else the colormap. */
struct gradient {
    const struct color *colors;
    int color_count;
    struct colormap colormap;
};

static struct color gradient_at(const struct gradient *gradient, double position)
{
    /* Half a cyclic map runs from one extreme to the other. */
    if (gradient->color_count < 2)
        return colormap_at(gradient->colormap, gradient->colormap.entry->is_cyclic ? position / 2 : position);
    double place = position * (gradient->color_count - 1);
    int stop = min_int((int)place, gradient->color_count - 2);
    return color_mix(gradient->colors[stop], gradient->colors[stop + 1], place - stop);
}

static int brightness(struct color color)
{
    return (2126 * color.red + 7152 * color.green + 722 * color.blue) / 10000;
}

static int contrast(struct color a, struct color b)
{
    return abs(brightness(a) - brightness(b));
}

/* Whether the states after 1 are those of a dying cell. */
static bool states_fade(const struct rule *rule)
{
    return rule->family != RULE_CYCLIC && rule->family != RULE_TREE;
}

static const char *default_cmap(const struct look *look, const struct rule *rule)
{
    if (rule->states == 2 || look->color_by != COLOR_BY_STATE)
        return "autumn";
    if (rule->family == RULE_CYCLIC)
        return rule->states > 4 ? "twilight" : "viridis";
    return "inferno";
}

/* Hues a golden angle apart, at three depths, on a dark ground: any two states near in number differ clearly. */
static struct color distinct_color(int state)
{
    if (state == 0)
        return (struct color){0x18, 0x1a, 0x22};
    double hue = fmod(0.7 + (state - 1) * 6 * 0.381966, 6);
    double shares[3];
    for (int channel = 0; channel < 3; channel++)
        shares[channel] = fmin(1, fmax(0, fabs(fmod(hue + 6 - 2 * channel, 6) - 3) - 1));
    static const int lows[] = {70, 150, 40};
    static const int highs[] = {250, 255, 180};
    int low = lows[(state - 1) / 5 % 3];
    int range = highs[(state - 1) / 5 % 3] - low;
    return (struct color){low + (int)(range * shares[0]), low + (int)(range * shares[1]),
                          low + (int)(range * shares[2])};
}

static struct color state_color(const struct look *look, const struct rule *rule, const struct gradient *gradient,
                                int state)
{
    int last = rule->states - 1;
    if (look->color_count == rule->states || (look->color_count && state < 2))
        return look->colors[state];
    if (look->color_count > 2) {
        struct gradient live = {look->colors + 1, look->color_count - 1, gradient->colormap};
        return gradient_at(&live, (double)(state - 1) / (last - 1));
    }
    bool is_default = !look->color_count && !look->cmap;
    if (is_default && rule->has_colors)
        return rule->colors[state];
    if (is_default && rule->family == RULE_TREE && last > 1)
        return distinct_color(state);
    if (!look->color_count && rule->family == RULE_CYCLIC && gradient->colormap.entry->is_cyclic)
        return colormap_at(gradient->colormap, (double)state / rule->states);
    if (state < 2 && (state == 0 || states_fade(rule)))
        return gradient_at(gradient, state);
    if (!look->color_count && !states_fade(rule))
        return gradient_at(gradient, (double)state / last);
    double left_to_live = (double)(rule->states - state) / last;
    /* With many states, leave gaps at both ends, so that the dying look neither alive nor gone. */
    return gradient_at(gradient, is_default ? 0.12 + 0.72 * left_to_live : left_to_live);
}

static double history_position(enum history_kind kind, int level)
{
    static const double changes[] = {[CHANGE_BORN] = 1, [CHANGE_SURVIVED] = 0.66, [CHANGE_DIED] = 0.27};
    int top = history_level_count(kind) - 1;
    double share = (double)level / top;
    if (level == 0 || kind == HISTORY_CHANGE)
        return changes[level];
    if (kind == HISTORY_AGE)
        return 1 - 0.6 * (level - 1) / (top - 1);
    if (level == top)
        return 1;
    return kind == HISTORY_TRAIL ? share * (0.2 + 0.3 * share) : 0.04 + 0.84 * share;
}

static bool history_is_live(enum history_kind kind, int level)
{
    if (kind == HISTORY_CHANGE)
        return level == CHANGE_BORN || level == CHANGE_SURVIVED;
    return kind == HISTORY_AGE ? level > 0 : level == history_level_count(kind) - 1;
}

static void choose_history_tones(struct scheme *scheme, const struct look *look, const struct gradient *gradient)
{
    static const enum change typed_order[] = {CHANGE_EMPTY, CHANGE_BORN, CHANGE_SURVIVED, CHANGE_DIED};
    enum history_kind kind = history_kind_for(look->color_by);
    scheme->tone_count = history_level_count(kind);
    scheme->live = gradient_at(gradient, 1);
    for (int level = 0; level < scheme->tone_count; level++) {
        scheme->is_live[level] = history_is_live(kind, level);
        if (kind == HISTORY_CHANGE && look->color_count == scheme->tone_count)
            scheme->tones[typed_order[level]] = look->colors[level];
        else
            scheme->tones[level] = gradient_at(gradient, history_position(kind, level));
    }
}

/* The first live state that shows well against empty space, or else the one that shows best. */
static struct color clearest_tone(const struct scheme *scheme)
{
    struct color best = scheme->tones[1];
    for (int tone = 2; tone < scheme->tone_count && contrast(best, scheme->tones[0]) < 80; tone++) {
        if (contrast(scheme->tones[tone], scheme->tones[0]) > contrast(best, scheme->tones[0]))
            best = scheme->tones[tone];
    }
    return best;
}

static void choose_surroundings(struct scheme *scheme, const struct look *look, const struct colormap_entry *theme)
{
    struct color ground = scheme->tones[0];
    scheme->margin = look->has_background ? look->background : theme->margin;
    scheme->text = theme->text;
    if (contrast(scheme->text, scheme->margin) < 128)
        scheme->text = brightness(scheme->margin) < 128 ? white : black;
    scheme->grid = brightness(ground) < 50 ? color_mix(ground, white, 0.14) : color_mix(ground, black, 0.15);
    scheme->curve = contrast(ground, scheme->margin) > contrast(scheme->live, scheme->margin) ? ground : scheme->live;
    if (contrast(scheme->curve, scheme->margin) < 64)
        scheme->curve = scheme->text;
}

bool scheme_choose(struct scheme *scheme, const struct look *look, const struct rule *rule, struct lifegen_error *error)
{
    struct gradient gradient = {.colors = look->colors, .color_count = look->color_count};
    if (!colormap_find(look->cmap ? look->cmap : default_cmap(look, rule), &gradient.colormap, error))
        return false;
    if (look->color_count == 1)
        return fail_input(error, "--colors needs at least two colours: DEAD,ALIVE");
    if (look->color_by != COLOR_BY_STATE) {
        choose_history_tones(scheme, look, &gradient);
    } else if (look->color_count > rule->states) {
        return fail_input(error, "--colors lists %d colours, but the rule has only %d states; list fewer",
                          look->color_count, rule->states);
    } else {
        scheme->tone_count = rule->states;
        for (int state = 0; state < rule->states; state++) {
            scheme->tones[state] = state_color(look, rule, &gradient, state);
            scheme->is_live[state] = state == 1;
        }
        scheme->live = clearest_tone(scheme);
        bool follows_gradient = look->cmap && rule->states == 2 && rule->family != RULE_CYCLIC;
        for (int step = 0; step <= DENSITY_STEPS; step++) {
            double share = (double)step / DENSITY_STEPS;
            scheme->densities[step] =
                follows_gradient ? gradient_at(&gradient, share) : color_mix(scheme->tones[0], scheme->tones[1], share);
        }
    }
    choose_surroundings(scheme, look, gradient.colormap.entry);
    return true;
}
