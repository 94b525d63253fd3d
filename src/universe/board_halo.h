/* A topology is only a way to fill the cells round a board. */
#pragma once

#include "kernel/bands.h"

/* A cell of the halo and the cell that it stands for, as offsets from the top-left cell. */
struct halo_link {
    int64_t to : 56;
    uint64_t to_band : 8;
    int64_t from : 56;
    uint64_t from_band : 8;
};

struct halo {
    int depth;
    bool wraps; /* any joined edges are first filled as a plain torus's */
    /* Other topologies then copy, cell by cell, what differs from that. */
    struct halo_link *links;
    size_t link_count;
    const struct band_kernel *kernel;
};

size_t halo_link_count(const struct grid *grid, int depth);

bool halo_prepare(struct halo *halo, const struct grid *grid, const struct planes *shape, int depth, enum cpu_level cpu,
                  struct lifegen_error *error);

/* Without links, a row's sides need only that row. With links, halo_fill_rest does them again. */
void halo_fill_sides(const struct halo *halo, const struct planes *planes, int first_row, int end_row);

/* All that halo_fill_sides leaves. */
void halo_fill_rest(const struct halo *halo, const struct planes *planes);
