#include "sink/frame_queue.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    MAX_THREADS = 16, /* one painter keeps no more busy */
    MAX_SLOTS = 2 * MAX_THREADS + 2,
    CACHED_RING_BYTES = 1 << 20,
    MAX_RING_BYTES = 1 << 29,
    WAIT_NS = 50 * 1000 * 1000,
};

/* One sink's way through the frames, which are counted in the order submitted. */
struct lane {
    struct sink *sink;
    int64_t next_to_encode, next_to_write;
    bool is_writing;
    bool is_encoded[MAX_SLOTS];
    struct buffer packets[MAX_SLOTS];
};

struct worker {
    struct frame_queue *queue;
    pthread_t thread;
};

struct frame_queue {
    const struct recording *recording;
    struct frame *frames;
    int slot_count, ready_count;
    struct worker workers[MAX_THREADS]; /* the first is the painter */
    int thread_count, started_count;
    int64_t generation; /* of the latest frame */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t has_work, has_progressed;
    int64_t submitted;
    bool is_stopped;
    struct lifegen_error failure; /* the first, once stopped */
    size_t lane_count;
    struct lane lanes[];
};

static void stop(struct frame_queue *queue, const struct lifegen_error *failure)
{
    if (!queue->is_stopped)
        queue->failure = *failure;
    queue->is_stopped = true;
    pthread_cond_broadcast(&queue->has_work);
}

/* Releases the lock, and reports a failure on any thread. */
static bool unlock_and_check(struct frame_queue *queue, struct lifegen_error *error)
{
    bool is_running = !queue->is_stopped;
    if (!is_running)
        *error = queue->failure;
    pthread_mutex_unlock(&queue->lock);
    return is_running;
}

static int64_t count_written(const struct frame_queue *queue)
{
    int64_t written = queue->submitted;
    for (size_t i = 0; i < queue->lane_count; i++)
        written = min_int64(written, queue->lanes[i].next_to_write);
    return written;
}

static bool can_write(const struct frame_queue *queue, const struct lane *lane)
{
    return !lane->is_writing && lane->next_to_write < queue->submitted &&
           (!lane->sink->destination->type->encode || lane->is_encoded[lane->next_to_write % queue->slot_count]);
}

/* Writes come first, since they free slots and only one thread can do them; then the oldest frame. */
static struct lane *pick_lane(struct frame_queue *queue)
{
    struct lane *writer = NULL, *encoder = NULL;
    for (struct lane *lane = queue->lanes; lane < queue->lanes + queue->lane_count; lane++) {
        if (can_write(queue, lane) && (!writer || lane->next_to_write < writer->next_to_write))
            writer = lane;
        if (lane->sink->destination->type->encode &&
            lane->next_to_encode < (encoder ? encoder->next_to_encode : queue->submitted))
            encoder = lane;
    }
    return writer ? writer : encoder;
}

static bool run_task(struct frame_queue *queue, struct lane *lane, bool writes, int64_t turn, int worker,
                     struct lifegen_error *error)
{
    const struct sink_type *type = lane->sink->destination->type;
    struct sink_task task = {
        .frame = &queue->frames[turn % queue->slot_count],
        .previous = turn ? &queue->frames[(turn - 1) % queue->slot_count] : NULL,
        .worker = worker,
        .packet = &lane->packets[turn % queue->slot_count],
    };
    if (!writes)
        return type->encode(lane->sink, &task, error);
    bool written = !type->write || type->write(lane->sink, &task, error);
    task.packet->size = 0;
    return written;
}

/* Does one task if there is one, releasing the lock meanwhile. */
static bool work(struct frame_queue *queue, int worker)
{
    struct lane *lane = pick_lane(queue);
    if (!lane)
        return false;
    bool writes = can_write(queue, lane);
    int64_t turn = writes ? lane->next_to_write : lane->next_to_encode++;
    lane->is_writing |= writes;
    if (queue->started_count && pick_lane(queue))
        pthread_cond_signal(&queue->has_work);
    pthread_mutex_unlock(&queue->lock);

    struct lifegen_error error;
    bool succeeded = run_task(queue, lane, writes, turn, worker, &error);

    pthread_mutex_lock(&queue->lock);
    lane->is_encoded[turn % queue->slot_count] = !writes;
    if (writes) {
        lane->is_writing = false;
        lane->next_to_write++;
    }
    if (!succeeded)
        stop(queue, &error);
    pthread_cond_signal(&queue->has_progressed);
    return true;
}

static void *run_worker(void *argument)
{
    struct worker *worker = argument;
    struct frame_queue *queue = worker->queue;
    pthread_mutex_lock(&queue->lock);
    while (!queue->is_stopped)
        if (!work(queue, (int)(worker - queue->workers)))
            pthread_cond_wait(&queue->has_work, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

/* Signals belong to the program's own threads. A worker that cannot start leaves its share to the others. */
static void start_workers(struct frame_queue *queue)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (struct worker *worker = queue->workers + 1; worker < queue->workers + queue->thread_count; worker++) {
        worker->queue = queue;
        if (pthread_create(&worker->thread, NULL, run_worker, worker) != 0)
            break;
        queue->started_count++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Small frames get a longer ring, so that one wake-up of a worker serves several. */
static void choose_sizes(struct frame_queue *queue, bool has_pixel_work)
{
    const struct recording *recording = queue->recording;
    queue->thread_count = 1;
    queue->slot_count = 2;
    if (!has_pixel_work || recording->frames < 2 || recording->host->threads < 2)
        return;
    int64_t frame_bytes = (int64_t)recording->canvas->width_px * recording->canvas->max_distinct_rows + 1;
    int64_t threads = min_int64(min_int(recording->host->threads, MAX_THREADS), recording->frames);
    int64_t slots = min_int64(max_int64(2 * threads + 2, CACHED_RING_BYTES / frame_bytes), MAX_SLOTS);
    queue->slot_count = (int)max_int64(min_int64(slots, MAX_RING_BYTES / frame_bytes), 3);
    queue->thread_count = (int)min_int64(threads, queue->slot_count - 1);
}

struct frame_queue *frame_queue_create(struct sink **sinks, size_t count, const struct recording *recording,
                                       struct lifegen_error *error)
{
    struct frame_queue *queue = allocate(1, sizeof *queue + count * sizeof(struct lane), error);
    if (!queue)
        return NULL;
    queue->recording = recording;
    queue->workers[0].thread = pthread_self();
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->has_work, NULL);
    pthread_cond_init(&queue->has_progressed, NULL);
    unsigned needs = 0;
    for (size_t i = 0; i < count; i++) {
        if (sinks[i]->destination->type->needs & NEEDS_EVERY_FRAME) {
            queue->lanes[queue->lane_count++].sink = sinks[i];
            needs |= sinks[i]->destination->type->needs;
        }
    }
    choose_sizes(queue, needs & NEEDS_PIXELS);
    queue->frames = allocate((size_t)queue->slot_count, sizeof *queue->frames, error);
    if (!queue->frames) {
        frame_queue_free(queue);
        return NULL;
    }
    if (queue->thread_count > 1)
        start_workers(queue);
    return queue;
}

int frame_queue_thread_count(const struct frame_queue *queue)
{
    return queue->thread_count;
}

static bool keep_waiting(void *context, struct lifegen_error *error)
{
    struct frame_queue *queue = context;
    bool is_cancelled = pthread_equal(pthread_self(), queue->workers[0].thread) &&
                        !host_poll(queue->recording->host, queue->generation, error);
    pthread_mutex_lock(&queue->lock);
    if (is_cancelled)
        stop(queue, error);
    return unlock_and_check(queue, error);
}

struct patience frame_queue_patience(struct frame_queue *queue)
{
    return (struct patience){keep_waiting, queue};
}

static void wait_for_progress(struct frame_queue *queue)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += WAIT_NS;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    pthread_cond_clockwait(&queue->has_progressed, &queue->lock, CLOCK_MONOTONIC, &deadline);
}

static bool work_until_written(struct frame_queue *queue, int64_t count, struct lifegen_error *error)
{
    for (;;) {
        pthread_mutex_lock(&queue->lock);
        if (!queue->is_stopped && count_written(queue) < count && !work(queue, 0))
            wait_for_progress(queue);
        if (queue->is_stopped || count_written(queue) >= count)
            return unlock_and_check(queue, error);
        pthread_mutex_unlock(&queue->lock);
        if (!keep_waiting(queue, error))
            return false;
    }
}

struct frame *frame_queue_next(struct frame_queue *queue, struct lifegen_error *error)
{
    /* The slot's old frame is in use until the one after it is written. */
    if (!work_until_written(queue, queue->submitted - queue->slot_count + 2, error))
        return NULL;
    int slot = (int)(queue->submitted % queue->slot_count);
    if (slot == queue->ready_count) {
        queue->ready_count++;
        if (!frame_init(&queue->frames[slot], queue->recording->canvas, error))
            return NULL;
    }
    return &queue->frames[slot];
}

const struct frame *frame_queue_last(const struct frame_queue *queue)
{
    return queue->submitted ? &queue->frames[(queue->submitted - 1) % queue->slot_count] : NULL;
}

bool frame_queue_submit(struct frame_queue *queue, struct lifegen_error *error)
{
    struct frame *frame = &queue->frames[queue->submitted % queue->slot_count];
    if (queue->recording->canvas)
        frame_find_changes(frame, queue->lane_count ? frame_queue_last(queue) : NULL);
    queue->generation = frame->census.generation;
    pthread_mutex_lock(&queue->lock);
    queue->submitted++;
    if (queue->submitted - count_written(queue) >= queue->slot_count / 4)
        pthread_cond_signal(&queue->has_work);
    return unlock_and_check(queue, error);
}

bool frame_queue_drain(struct frame_queue *queue, struct lifegen_error *error)
{
    return work_until_written(queue, queue->submitted, error);
}

void frame_queue_free(struct frame_queue *queue)
{
    if (!queue)
        return;
    pthread_mutex_lock(&queue->lock);
    stop(queue, &(struct lifegen_error){LIFEGEN_CANCELLED, "cancelled"});
    pthread_mutex_unlock(&queue->lock);
    for (int i = 1; i <= queue->started_count; i++)
        pthread_join(queue->workers[i].thread, NULL);
    for (size_t i = 0; i < queue->lane_count; i++)
        for (int slot = 0; slot < queue->slot_count; slot++)
            buffer_free(&queue->lanes[i].packets[slot]);
    for (int slot = 0; slot < queue->ready_count; slot++)
        frame_free(&queue->frames[slot]);
    pthread_cond_destroy(&queue->has_progressed);
    pthread_cond_destroy(&queue->has_work);
    pthread_mutex_destroy(&queue->lock);
    free(queue->frames);
    free(queue);
}
