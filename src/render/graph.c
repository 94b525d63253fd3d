#include "render/graph.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "render/font.h"

enum { MIN_FONT_PX = 10, SAMPLES_PER_PX = 2, RULE_SHADE = 28, AXIS_SHADE = 130, FILL_SHADE = 34, LABEL_BYTES = 32 };

struct sample {
    int64_t elapsed; /* generations */
    double population;
};

struct graph {
    struct rect box;
    struct rect plot; /* within the box */
    int font_px;
    int64_t first_generation, generations;
    struct sample *samples;
    size_t sample_count;
    double top_population;
    /* Shades while they are drawn, then palette indexes. */
    struct stencil axes, curve;
};

/* Every frame, or as many as the width can show. */
static bool take_samples(struct graph *graph, const struct scene *scene, struct lifegen_error *error)
{
    int64_t last = scene->timeline->frames - 1;
    int64_t stride = 1 + last / (SAMPLES_PER_PX * (int64_t)rect_width(graph->box));
    graph->samples = allocate(last / stride + 2, sizeof *graph->samples, error);
    struct universe *universe = graph->samples ? universe_clone(scene->start, error) : NULL;
    bool fine = universe != NULL;
    for (int64_t frame = 0, elapsed = 0; fine && frame <= last; frame++) {
        elapsed += timeline_step_before(scene->timeline, frame);
        if (frame % stride && frame < last)
            continue;
        cell_count population = 0;
        fine = universe_step(universe, graph->first_generation + elapsed - universe->generation, error) &&
               universe_population(universe, &population, error) &&
               host_poll(universe->host, universe->generation, error);
        graph->samples[graph->sample_count++] = (struct sample){elapsed, (double)population};
        graph->generations = elapsed;
    }
    universe_free(universe);
    return fine;
}

/* The least of 1, 2, 5, 10, 20... that is at least this much. */
static double round_tick(double least)
{
    double power = 1;
    while (5 * power < least)
        power *= 10;
    return power >= least ? power : 2 * power >= least ? 2 * power : 5 * power;
}

/* "1500", "20k", "1.5M": in the largest unit that loses no digit of a multiple of `tick`. */
static void format_label(char *label, double value, double tick)
{
    static const char *const units[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && value >= 1000 && tick >= (unit ? 100 : 1000); unit++) {
        value /= 1000;
        tick /= 1000;
    }
    double tenths = round(value * 10);
    if (value >= 1e17)
        (void)snprintf(label, LABEL_BYTES, "%.0e%s", value, units[unit]);
    else if (tick < 1 && fmod(tenths, 10) != 0)
        (void)snprintf(label, LABEL_BYTES, "%.0f.%.0f%s", floor(tenths / 10), fmod(tenths, 10), units[unit]);
    else
        (void)snprintf(label, LABEL_BYTES, "%.0f%s", value, units[unit]);
}

static void fill(struct stencil stencil, struct rect rect, uint8_t shade)
{
    rect = rect_intersection(rect, (struct rect){0, 0, stencil.width_px, stencil.height_px});
    for (int64_t y = rect.top; y < rect.bottom; y++)
        memset(stencil.pixels + y * stencil.width_px + rect.left, shade, rect_width(rect));
}

static double x_of(const struct graph *graph, int64_t elapsed)
{
    double share = graph->generations ? (double)elapsed / (double)graph->generations : 0;
    return (double)graph->plot.left + share * (double)(rect_width(graph->plot) - 1);
}

static double y_of(const struct graph *graph, double population)
{
    return (double)graph->plot.bottom - population / graph->top_population * (double)rect_height(graph->plot);
}

/* Also settles the plot's place, which depends on the widest label. */
static bool draw_population_axis(struct graph *graph, struct font *font, struct lifegen_error *error)
{
    enum { MAX_TICKS = 3 };
    double peak = 1;
    for (size_t i = 0; i < graph->sample_count; i++)
        peak = fmax(peak, graph->samples[i].population);
    double tick = round_tick(peak / MAX_TICKS);
    int ticks = min_int(MAX_TICKS, (int)ceil(peak / tick));
    graph->top_population = ticks * tick;

    char labels[MAX_TICKS + 1][LABEL_BYTES];
    int widths[MAX_TICKS + 1];
    int widest = 0;
    for (int i = 0; i <= ticks; i++) {
        format_label(labels[i], i * tick, tick);
        if (!font_measure(font, labels[i], &widths[i], error))
            return false;
        widest = max_int(widest, widths[i]);
    }
    int em = graph->font_px;
    graph->plot = (struct rect){widest + em / 2, em * 5 / 2, graph->axes.width_px, graph->axes.height_px - em * 5 / 2};
    if (graph->plot.right - graph->plot.left < 2 * em || rect_is_empty(graph->plot))
        return fail_input(error, "the picture is too small for --graph; use a larger --cell or --resolution");
    for (int i = 0; i <= ticks; i++) {
        int y = (int)lround(y_of(graph, i * tick));
        fill(graph->axes, (struct rect){graph->plot.left, y, graph->plot.right, y + 1}, i ? RULE_SHADE : AXIS_SHADE);
        if (!font_draw(font, labels[i], graph->axes, widest - widths[i], y, error))
            return false;
    }
    return font_draw(font, "population by generation", graph->axes, (int)graph->plot.left, em * 3 / 2, error);
}

static bool draw_generation_axis(struct graph *graph, struct font *font, struct lifegen_error *error)
{
    char label[LABEL_BYTES];
    int64_t first = graph->first_generation;
    int64_t last = first + graph->generations;
    int em = graph->font_px;
    double tick = round_tick((double)graph->generations * 6 * em / (double)rect_width(graph->plot));
    int64_t step = (int64_t)fmin(tick, (double)COORDINATE_LIMIT);
    int free_from = 0;
    for (int64_t multiple = ceiling_divide(first, step); multiple <= last / step; multiple++) {
        int64_t generation = multiple * step;
        int x = (int)lround(x_of(graph, generation - first));
        int width = 0;
        /* A double would lose the last digits of a late generation. */
        if (step < 1000)
            (void)snprintf(label, sizeof label, "%lld", (long long)generation);
        else
            format_label(label, (double)generation, tick);
        if (!font_measure(font, label, &width, error))
            return false;
        fill(graph->axes, (struct rect){x, graph->plot.bottom, x + 1, graph->plot.bottom + em / 3}, AXIS_SHADE);
        int left = max_int(0, min_int(x - width / 2, graph->axes.width_px - width));
        if (left < free_from)
            continue;
        if (!font_draw(font, label, graph->axes, left, (int)graph->plot.bottom + em * 11 / 10, error))
            return false;
        free_from = left + width + em;
    }
    return true;
}

/* A round-ended line, shaded by each pixel's distance from it, over a wash that reaches down to the axis. */
static void draw_segment(struct graph *graph, struct sample from, struct sample to)
{
    double radius = fmax(0.7, graph->font_px / 16.0);
    double x = x_of(graph, from.elapsed);
    double y = y_of(graph, from.population);
    double dx = x_of(graph, to.elapsed) - x;
    double dy = y_of(graph, to.population) - y;
    double length_squared = fmax(dx * dx + dy * dy, 1e-9);
    int right = min_int(graph->curve.width_px, (int)(x + dx + radius) + 2);
    int bottom = min_int(graph->curve.height_px, (int)((double)graph->plot.bottom + radius) + 1);
    for (int row = max_int(0, (int)(fmin(y, y + dy) - radius)); row < bottom; row++) {
        for (int column = max_int(0, (int)(x - radius)); column < right; column++) {
            double along = fmin(1, fmax(0, ((column - x) * dx + (row - y) * dy) / length_squared));
            double across_x = column - x - along * dx;
            double across_y = row - y - along * dy;
            int shade = (int)(255 * fmin(1, radius + 0.5 - sqrt(across_x * across_x + across_y * across_y)));
            if (column >= x && column <= x + dx && (row - y) * dx > (column - x) * dy && row < graph->plot.bottom)
                shade = max_int(shade, FILL_SHADE);
            uint8_t *pixel = graph->curve.pixels + (size_t)row * graph->curve.width_px + column;
            *pixel = max_int(*pixel, shade);
        }
    }
}

static bool draw(struct graph *graph, const char *font_file, const struct palette *palette, struct lifegen_error *error)
{
    struct font *font = font_open(font_file, graph->font_px, error);
    bool drawn = font && font_check(font, "0123456789.kMGTPE population by generation", error) &&
                 draw_population_axis(graph, font, error) && draw_generation_axis(graph, font, error);
    font_free(font);
    if (!drawn)
        return false;
    for (size_t i = 0; i < graph->sample_count; i++)
        draw_segment(graph, graph->samples[i ? i - 1 : 0], graph->samples[i]);

    for (size_t i = 0; i < (size_t)graph->axes.width_px * graph->axes.height_px; i++) {
        uint8_t axes = graph->axes.pixels[i];
        uint8_t curve = graph->curve.pixels[i];
        graph->axes.pixels[i] = palette->text.index[axes * 3 / 4];
        if (curve == FILL_SHADE && axes == RULE_SHADE)
            curve += RULE_SHADE;
        graph->curve.pixels[i] = curve > axes ? palette->curve.index[curve] : graph->axes.pixels[i];
    }
    return true;
}

struct graph *graph_open(const struct look *look, const struct scene *scene, const struct layout *layout,
                         const struct palette *palette, struct lifegen_error *error)
{
    struct graph *graph = allocate(1, sizeof *graph, error);
    if (!graph)
        return NULL;
    graph->box = layout->graph;
    graph->font_px = max_int(MIN_FONT_PX, layout->font_px * 11 / 20);
    graph->first_generation = scene->start->generation;
    graph->axes = graph->curve = (struct stencil){NULL, (int)rect_width(graph->box), (int)rect_height(graph->box)};
    graph->axes.pixels = allocate(graph->axes.height_px, graph->axes.width_px, error);
    graph->curve.pixels = graph->axes.pixels ? allocate(graph->axes.height_px, graph->axes.width_px, error) : NULL;
    if (graph->curve.pixels && take_samples(graph, scene, error) && draw(graph, look->font_file, palette, error))
        return graph;
    graph_free(graph);
    return NULL;
}

void graph_free(struct graph *graph)
{
    if (!graph)
        return;
    free(graph->samples);
    free(graph->axes.pixels);
    free(graph->curve.pixels);
    free(graph);
}

void graph_paint(const struct graph *graph, int64_t generation, struct easel *easel)
{
    size_t width = graph->axes.width_px;
    int64_t elapsed = generation - graph->first_generation;
    size_t uncovered = elapsed >= graph->generations ? width : (size_t)lround(x_of(graph, elapsed)) + 1;
    for (int y = 0; y < graph->axes.height_px; y++) {
        uint8_t *row = easel_take_row(easel);
        memcpy(row + graph->box.left, graph->axes.pixels + y * width, width);
        memcpy(row + graph->box.left, graph->curve.pixels + y * width, uncovered);
        easel_show_row(easel, row,
                       (struct rect){graph->box.left, graph->box.top + y, graph->box.right, graph->box.top + y + 1});
    }
}
