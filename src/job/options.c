#include "job/options.h"

#include <strings.h>

#include "base/suggest.h"
#include "job/values.h"

#define VALUE(kind, field) \
    .type = &kind##_value, .offset = offsetof(struct settings, field), .size = sizeof(((struct settings *)0)->field)
#define TEXT(field) VALUE(text, field), .least = 1
#define TEXTS(field) VALUE(texts, field), .least = 1
#define COUNT(field, from, to) VALUE(count, field), .least = (from), .most = (to)
#define CHOICE(field, list) VALUE(choice, field), .choices = (list)

enum { LONGEST_SIDE = 2000000000, LONGEST_SIDE_PX = 65535, MOST_THREADS = 1024 };

static const struct choice edges[] = {{"torus", EDGE_TORUS},
                                      {"dead", EDGE_DEAD},
                                      {"klein", EDGE_KLEIN},
                                      {"cross", EDGE_CROSS},
                                      {"sphere", EDGE_SPHERE},
                                      {"open", EDGE_OPEN},
                                      {0}};
static const struct choice endings[] = {{"settled", 0}, {0}};
static const struct choice colorings[] = {{"state", COLOR_BY_STATE}, {"age", COLOR_BY_AGE},
                                          {"trail", COLOR_BY_TRAIL}, {"change", COLOR_BY_CHANGE},
                                          {"heat", COLOR_BY_HEAT},   {0}};
static const struct choice views[] = {{"fit", VIEW_FIT}, {"follow", VIEW_FOLLOW}, {0}};
static const struct choice qualities[] = {
    {"fast", QUALITY_FAST}, {"balanced", QUALITY_BALANCED}, {"small", QUALITY_SMALL}, {"best", QUALITY_BEST}, {0}};
static const struct choice styles[] = {{"blocks", STYLE_BLOCKS}, {"emoji", STYLE_EMOJI}, {"ascii", STYLE_ASCII}, {0}};
static const struct choice engines[] = {
    {"auto", ENGINE_AUTO}, {"board", ENGINE_BOARD}, {"tiles", ENGINE_TILES}, {"hashlife", ENGINE_HASHLIFE}, {0}};
static const struct choice cpus[] = {
    {"auto", CPU_AUTO},
    {"scalar", CPU_PORTABLE},
    {"portable", CPU_PORTABLE},
#if defined(__x86_64__)
    {"sse2", CPU_PORTABLE},
    {"avx2", CPU_AVX2},
    {"avx512", CPU_AVX512},
#elif defined(__aarch64__)
    {"neon", CPU_PORTABLE},
#endif
    {0},
};

const char *const option_group_titles[GROUP_TOTAL] = {
    [GROUP_START] = "The start", [GROUP_TIME] = "Time",    [GROUP_PICTURE] = "The picture",
    [GROUP_OUTPUT] = "Outputs",  [GROUP_SWEEP] = "Sweeps", [GROUP_PROGRAM] = "The program",
};

/* A row is the name, the argument and the help, then the rest on a line of its own. */
// clang-format off
const struct option_spec option_specs[OPTION_TOTAL] = {
    [OPTION_PATTERN] = {"pattern", "PATTERN",
        "A file, - for standard input, a built-in name, an apgcode, or RLE text ending in !. Without one: a random soup.",
        TEXT(pattern), .listing = "patterns", .group = GROUP_START, .flags = FOR_INFO | NAMES_FILE},
    [OPTION_SIZE] = {"size", "N|WxH",
        "The board, in cells. A soup defaults to 50, or fills --resolution. It replaces a file's own grid size.",
        VALUE(size, size), .most = LONGEST_SIDE, .group = GROUP_START, .flags = FOR_INFO | IS_ESSENTIAL},
    [OPTION_SEED] = {"seed", "N|random", "The soup's seed. The soup equals numpy's for that seed.", "420",
        VALUE(seed, seed), .group = GROUP_START, .flags = FOR_INFO | IS_ESSENTIAL},
    [OPTION_DENSITY] = {"density", "P", "The share of the soup that is alive.", "0.5",
        VALUE(probability, density), .group = GROUP_START, .flags = FOR_INFO},
    [OPTION_GOSPER] = {"gosper", NULL, "Start from Gosper's glider gun. With --size it sits at 21,21.",
        .group = GROUP_START, .flags = FOR_INFO},
    [OPTION_GLIDER] = {"glider", NULL, "Start from a glider. With --size it sits at 3,3.",
        .group = GROUP_START, .flags = FOR_INFO},
    [OPTION_PLACE] = {"place", "PATTERN@X,Y[:TURN]",
        "Add a pattern with its top-left corner there. TURN is rot90, rot180, rot270 (clockwise), flipx or flipy.",
        VALUE(placements, placements), .listing = "patterns", .group = GROUP_START, .flags = FOR_INFO | NAMES_FILE},
    [OPTION_RULE] = {"rule", "RULE", "A name, a rule string or a .rule file. Default: the pattern's own, else B3/S23.",
        TEXT(rule), .listing = "rules", .group = GROUP_START, .flags = FOR_INFO | IS_ESSENTIAL | NAMES_FILE},
    [OPTION_RULE_PATH] = {"rule-path", "DIR",
        "Where to look for NAME.rule, after the pattern's folder and before an installed Golly's.",
        TEXTS(rule_folders), .group = GROUP_START, .flags = FOR_INFO | NAMES_FOLDER},
    [OPTION_EDGE] = {"edge", "EDGE",
        "How the edges join. Default: the rule's grid, else torus where there is a size, else open.",
        CHOICE(edge, edges), .group = GROUP_START, .flags = FOR_INFO},
    [OPTION_NAME] = {"name", "TEXT", "What titles and pages call the pattern. Default: its own name.",
        VALUE(text, name), .group = GROUP_START, .flags = FOR_INFO},
    [OPTION_COUNT_FROM] = {"count-from", "G", "The number of the starting generation. Default: the file's own, else 0.",
        COUNT(count_from, 0, COORDINATE_LIMIT), .group = GROUP_START, .flags = FOR_INFO},

    [OPTION_GENERATIONS] = {"generations", "N",
        "Generations after the first frame. Default: 300, or 0 for stills and pattern files.",
        COUNT(generations, 0, COORDINATE_LIMIT), .letter = 'n', .group = GROUP_TIME, .flags = FOR_INFO | IS_ESSENTIAL},
    [OPTION_FRAMES] = {"frames", "N", "The number of frames, in place of --generations.",
        COUNT(frames, 1, MAX_FRAMES), .group = GROUP_TIME},
    [OPTION_DURATION] = {"duration", "SECONDS", "Spread the run evenly over that long.",
        VALUE(seconds, duration_ms), .least = 1, .group = GROUP_TIME},
    [OPTION_START] = {"start", "G", "Generations to skip before the first frame.",
        COUNT(start, 0, COORDINATE_LIMIT), .group = GROUP_TIME},
    [OPTION_STEP] = {"step", "K|A..B", "Generations a frame. A..B grows geometrically over the frames.", "1",
        VALUE(step, step), .most = COORDINATE_LIMIT, .group = GROUP_TIME},
    [OPTION_UNTIL] = {"until", "WHEN",
        "Stop one period after the run dies or repeats. The length is then a cap, by default 100000.",
        CHOICE(until, endings), .group = GROUP_TIME},
    [OPTION_LOOP] = {"loop", NULL, "Write exactly one seamless period. The lead-in is skipped.",
        .group = GROUP_TIME, .flags = IS_ESSENTIAL},
    [OPTION_FPS] = {"fps", "F", "Frames a second. Default: 30; for a loop, 4 up to period 8, else 15.",
        VALUE(rate, fps), .most = 1000, .group = GROUP_TIME, .sink_uses = USES_TIMING},
    [OPTION_HOLD] = {"hold", "SECONDS", "How long the last frame stays.",
        VALUE(seconds, hold_ms), .group = GROUP_TIME, .sink_uses = USES_TIMING},

    [OPTION_CELL] = {"cell", "PX", "Pixels a cell. Default: what makes a picture of roughly 500 to 1000 pixels.",
        COUNT(cell_px, 1, 4096), .group = GROUP_PICTURE, .flags = IS_ESSENTIAL},
    [OPTION_RESOLUTION] = {"resolution", "WxH|720p|1080p|4k", "The exact size of the picture.",
        VALUE(resolution, resolution), .most = LONGEST_SIDE_PX, .group = GROUP_PICTURE},
    [OPTION_CMAP] = {"cmap", "NAME", "A theme or a matplotlib colormap. _r reverses it. Default: autumn, or a rule's own.",
        VALUE(cmap, cmap), .listing = "cmaps", .group = GROUP_PICTURE, .flags = IS_ESSENTIAL},
    [OPTION_COLORS] = {"colors", "DEAD,ALIVE[,...]", "Your own colours, as CSS names or hex.",
        VALUE(colors, colors), .group = GROUP_PICTURE},
    [OPTION_COLOR_BY] = {"color-by", "WHAT", "What the colours show.", "state",
        CHOICE(color_by, colorings), .group = GROUP_PICTURE},
    [OPTION_TITLE] = {"title", "TEXT",
        "The title, with {gen}, {pop}, {rule}, {seed} and {name} filled in. Default: {gen} generation.",
        VALUE(text, title), .group = GROUP_PICTURE},
    [OPTION_NO_TITLE] = {"no-title", NULL, "Leave the title out.", .group = GROUP_PICTURE},
    [OPTION_BARE] = {"bare", NULL, "Only the cells: no title and no margin.", .group = GROUP_PICTURE},
    [OPTION_GRID] = {"grid", NULL, "Draw lines between the cells.", .group = GROUP_PICTURE},
    [OPTION_GRAPH] = {"graph", NULL, "Plot the population under the board.", .group = GROUP_PICTURE},
    [OPTION_BACKGROUND] = {"background", "COLOR", "The colour of the margin.",
        VALUE(color, background), .group = GROUP_PICTURE},
    [OPTION_FONT] = {"font", "FILE", "The font for the title. Default: DejaVu Sans.",
        TEXT(font_file), .group = GROUP_PICTURE, .flags = NAMES_FILE},
    [OPTION_VIEW] = {"view", "fit|follow|X,Y,W,H", "The cells to show. Default: the whole board, or fit without one.",
        VALUE(view, view), .choices = views, .group = GROUP_PICTURE},
    [OPTION_PAD] = {"pad", "CELLS", "The room around a fitted or following view.",
        COUNT(pad, 0, LONGEST_SIDE), .group = GROUP_PICTURE},
    [OPTION_CAMERA] = {"camera", "GEN:X,Y,W",
        "A keyframe: at that generation, or at 50% of the frames, centre on X,Y and show W cells across.",
        VALUE(keyframes, keyframes), .group = GROUP_PICTURE},

    [OPTION_QUALITY] = {"quality", "LEVEL", "For video, what to favour.", "balanced",
        CHOICE(quality, qualities), .group = GROUP_OUTPUT, .sink_uses = USES_QUALITY},
    [OPTION_PLAYS] = {"plays", "N", "How many times a GIF or APNG plays. 0, the default, is for ever.",
        COUNT(plays, 0, 65535), .group = GROUP_OUTPUT, .sink_uses = USES_PLAYS},
    [OPTION_COLUMNS] = {"columns", "N", "Put all frames on one PNG sheet, this many across.",
        COUNT(columns, 1, 65535), .group = GROUP_OUTPUT, .sink_uses = USES_COLUMNS},
    [OPTION_MAX_SIZE] = {"max-size", "SIZE", "Keep each animation under a size such as 10MB, by quality, then by cell size.",
        VALUE(bytes, max_size_bytes), .group = GROUP_OUTPUT, .sink_uses = USES_TIMING},
    [OPTION_FORMAT] = {"format", "TYPE", "The type of an output that has no extension, such as - for standard output.",
        TEXT(format), .listing = "formats", .group = GROUP_OUTPUT},
    [OPTION_SAVE] = {"save", "FILE", "Write this file. The extension picks the format. One run feeds them all.",
        TEXTS(saves), .letter = 'o', .group = GROUP_OUTPUT, .flags = IS_ESSENTIAL | NAMES_FILE},
    [OPTION_STYLE] = {"style", "STYLE", "How the terminal shows cells.", "blocks",
        CHOICE(style, styles), .group = GROUP_OUTPUT, .flags = FOR_TERMINAL},
    [OPTION_PAUSED] = {"paused", NULL, "Start the terminal player paused.", .group = GROUP_OUTPUT, .flags = FOR_TERMINAL},

    [OPTION_VARY] = {"vary", "NAME=VALUES",
        "An option, or pattern, to vary: over a comma list, a range A..B[:STEP], or the lines of @FILE.",
        TEXTS(varied), .group = GROUP_SWEEP},
    [OPTION_OUT] = {"out", "DIR", "The folder for the files, the journal and the reports.",
        TEXT(out_folder), .group = GROUP_SWEEP, .flags = NAMES_FOLDER},
    [OPTION_JOBS] = {"jobs", "N", "How many jobs run at once. Default: one a CPU.",
        COUNT(jobs, 1, MOST_THREADS), .group = GROUP_SWEEP},
    [OPTION_SHARD] = {"shard", "I/N", "Run only share I of N, counted from 0.",
        VALUE(shard, shard), .most = 1000000, .group = GROUP_SWEEP},
    [OPTION_DRY_RUN] = {"dry-run", NULL, "Print each job's own command, and run nothing.", .group = GROUP_SWEEP},
    [OPTION_NO_REPORTS] = {"no-reports", NULL, "Write no results.csv, index.html or contact-sheet.png.",
        .group = GROUP_SWEEP},

    [OPTION_JSON] = {"json", NULL, "Print the result as one JSON object.", .group = GROUP_PROGRAM, .flags = FOR_INFO},
    [OPTION_QUIET] = {"quiet", NULL, "Show no progress and no closing lines.",
        .letter = 'q', .group = GROUP_PROGRAM, .flags = FOR_INFO},
    [OPTION_THREADS] = {"threads", "N", "Threads to use. Default: the CPUs that this process may use.",
        COUNT(threads, 1, MOST_THREADS), .group = GROUP_PROGRAM, .flags = FOR_INFO},
    [OPTION_MAX_MEMORY] = {"max-memory", "SIZE", "The most memory for the cells. Default: a third of what is available.",
        VALUE(bytes, max_memory_bytes), .group = GROUP_PROGRAM, .flags = FOR_INFO},
    [OPTION_ENGINE] = {"engine", "ENGINE", "How to step. It never changes a result.", "auto",
        CHOICE(engine, engines), .group = GROUP_PROGRAM, .flags = FOR_INFO},
    [OPTION_CPU] = {"cpu", "CPU", "The instruction set to use. It never changes a result.", "auto",
        CHOICE(cpu, cpus), .group = GROUP_PROGRAM, .flags = FOR_INFO},
    [OPTION_HELP] = {"help", NULL, "Show the main options, or with --help every one.",
        .letter = 'h', .group = GROUP_PROGRAM, .flags = FOR_INFO | IS_ESSENTIAL},
    [OPTION_VERSION] = {"version", NULL, "Show the version.", .group = GROUP_PROGRAM, .flags = FOR_INFO},
};
// clang-format on

bool option_find(const char *name, enum option_id *id, struct lifegen_error *error)
{
    for (*id = 0; *id < OPTION_TOTAL; ++*id)
        if (strcasecmp(name, option_specs[*id].name) == 0)
            return true;
    char typed[64], known[64];
    snprintf(typed, sizeof typed, "--%s", name);
    struct suggestion suggestion = suggestion_for(typed);
    for (int i = OPTION_PATTERN + 1; i < OPTION_TOTAL; i++) {
        snprintf(known, sizeof known, "--%s", option_specs[i].name);
        suggestion_offer(&suggestion, known);
    }
    return fail_input(error, "unknown option %s%s", typed, *suggestion.hint ? suggestion.hint : "; see lifegen --help");
}
