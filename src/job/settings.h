/* What the user asked for. Settings own no memory: they borrow the texts they were set from, and copy by assignment. */
#pragma once

#include "analysis/camera.h"
#include "render/look.h"
#include "sink/sink.h"

/* In the order of the help and of stored commands. */
enum option_id {
    OPTION_PATTERN,
    OPTION_SIZE,
    OPTION_SEED,
    OPTION_DENSITY,
    OPTION_GOSPER,
    OPTION_GLIDER,
    OPTION_PLACE,
    OPTION_RULE,
    OPTION_RULE_PATH,
    OPTION_EDGE,
    OPTION_NAME,
    OPTION_COUNT_FROM,

    OPTION_GENERATIONS,
    OPTION_FRAMES,
    OPTION_DURATION,
    OPTION_START,
    OPTION_STEP,
    OPTION_UNTIL,
    OPTION_LOOP,
    OPTION_FPS,
    OPTION_HOLD,

    OPTION_CELL,
    OPTION_RESOLUTION,
    OPTION_CMAP,
    OPTION_COLORS,
    OPTION_COLOR_BY,
    OPTION_TITLE,
    OPTION_NO_TITLE,
    OPTION_BARE,
    OPTION_GRID,
    OPTION_GRAPH,
    OPTION_BACKGROUND,
    OPTION_FONT,
    OPTION_VIEW,
    OPTION_PAD,
    OPTION_CAMERA,

    OPTION_QUALITY,
    OPTION_PLAYS,
    OPTION_COLUMNS,
    OPTION_MAX_SIZE,
    OPTION_FORMAT,
    OPTION_SAVE,
    OPTION_STYLE,
    OPTION_PAUSED,

    OPTION_VARY,
    OPTION_OUT,
    OPTION_JOBS,
    OPTION_SHARD,
    OPTION_DRY_RUN,
    OPTION_NO_REPORTS,

    OPTION_JSON,
    OPTION_QUIET,
    OPTION_THREADS,
    OPTION_MAX_MEMORY,
    OPTION_ENGINE,
    OPTION_CPU,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_TOTAL,
};

enum { MAX_TEXTS = 64, MAX_PLACEMENTS = 512, MAX_KEYFRAMES = 256, MAX_FRAMES = 100000000, MAX_SECONDS = 86400 };

enum { CPU_AUTO = -1 };

enum terminal_style { STYLE_BLOCKS, STYLE_EMOJI, STYLE_ASCII };

struct dimensions {
    int64_t width, height;
};

struct fraction {
    int64_t numerator, denominator;
};

struct step_range {
    int64_t first, last;
};

struct seed {
    uint32_t number;
    bool was_picked; /* by `random` */
};

struct shard {
    int64_t index, count;
};

struct text_list {
    const char *items[MAX_TEXTS];
    size_t count;
};

struct placement {
    const char *source; /* not terminated */
    size_t source_length;
    int64_t x, y;
    enum transform transform;
};

struct placement_list {
    struct placement items[MAX_PLACEMENTS];
    size_t count;
};

struct keyframe_list {
    struct keyframe items[MAX_KEYFRAMES];
    size_t count;
};

struct color_list {
    struct color items[RULE_MAX_STATES];
    int count;
};

struct view_choice {
    enum view_mode mode;
    struct rect fixed;
};

struct settings {
    bool given[OPTION_TOTAL]; /* all that a flag has */

    const char *pattern;
    struct dimensions size;
    struct seed seed;
    double density;
    struct placement_list placements;
    const char *rule;
    struct text_list rule_folders;
    int edge; /* enum edge */
    const char *name;
    int64_t count_from;

    int64_t generations, frames, start;
    int64_t duration_ms, hold_ms;
    struct step_range step;
    int until;
    struct fraction fps;

    int64_t cell_px;
    struct dimensions resolution;
    const char *cmap;
    struct color_list colors;
    int color_by; /* enum color_by */
    const char *title;
    struct color background;
    const char *font_file;
    struct view_choice view;
    int64_t pad;
    struct keyframe_list keyframes;

    int quality; /* enum quality */
    int64_t plays, columns, max_size_bytes;
    const char *format;
    struct text_list saves;
    int style; /* enum terminal_style */

    struct text_list varied;
    const char *out_folder;
    int64_t jobs;
    struct shard shard;

    int64_t threads, max_memory_bytes;
    int engine; /* enum engine */
    int cpu;    /* enum cpu_level, or CPU_AUTO */
};

/* The defaults, with nothing given. */
void settings_init(struct settings *settings);

/* `text` is NULL for a flag. Giving an option again with another value is an error, unless it is repeatable. */
bool settings_set(struct settings *settings, enum option_id id, const char *text, struct lifegen_error *error);

/* Back to its default, and not given. */
void settings_unset(struct settings *settings, enum option_id id);

/* Refuses options that contradict each other. */
bool settings_check(const struct settings *settings, struct lifegen_error *error);

/* "lifegen" and every given option, quoted for a shell. Equal settings give equal text, however they were typed. */
void settings_append_command(struct buffer *buffer, const struct settings *settings);

/* The default host, changed by --threads, --cpu and --max-memory. */
struct host settings_host(const struct settings *settings);

/* The picture's options, with the default title. */
struct look settings_look(const struct settings *settings);
