/* The command that a media file carries. */
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/fuzz.h"
#include "sink/sink.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int descriptor = memfd_create("media", 0);
    require(descriptor >= 0 && write(descriptor, data, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    struct lifegen_error error;
    struct provenance provenance;
    /* Any status will do: libavformat reports an absurd count as a lack of memory. */
    if (!sink_read_provenance(path, &provenance, &error))
        require_printable(error.message);
    if (provenance.command)
        require_printable(provenance.command);
    if (provenance.inputs)
        require_printable(provenance.inputs);
    provenance_free(&provenance);
    close(descriptor);
    return 0;
}
