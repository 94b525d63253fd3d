/* liblifegen: load a cellular automaton, run it, and draw or save it. */
#ifndef LIFEGEN_H
#define LIFEGEN_H

#define LIFEGEN_VERSION "0.1.0"

/* The failures match the command's exit statuses. */
enum lifegen_status {
    LIFEGEN_OK = 0,
    LIFEGEN_FAILED = 1,    /* disk, memory or encoder */
    LIFEGEN_BAD_INPUT = 2, /* an option, pattern or rule */
    LIFEGEN_CANCELLED = 3,
};

struct lifegen_error {
    enum lifegen_status status;
    char message[512]; /* one line of UTF-8, free of control characters */
};

#endif
