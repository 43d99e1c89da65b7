#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/host.h"

typedef struct {
    uint64_t count, grain;
    ParallelBody *body;
    void *context;
    atomic_size_t next_piece, next_thread;
} Loop;

static void take_pieces(Loop *loop, size_t thread) {
    for (uint64_t first; (first = loop->grain * atomic_fetch_add(&loop->next_piece, 1)) < loop->count;)
        loop->body(loop->context, thread, first,
                   loop->count - first < loop->grain ? loop->count : first + loop->grain);
}

static void *help(void *shared) {
    Loop *loop = shared;
    take_pieces(loop, atomic_fetch_add(&loop->next_thread, 1));
    return nullptr;
}

void parallel_for(uint64_t count, uint64_t grain, ParallelBody *body, void *context) {
    Loop loop = {count, grain, body, context, 0, 1};
    pthread_t helpers[PARALLEL_MOST_THREADS];
    size_t started = 0, cores = count > grain ? host_cores() : 1;
    while (started + 1 < cores && started + 1 < PARALLEL_MOST_THREADS && (started + 1) * grain < count &&
           pthread_create(&helpers[started], nullptr, help, &loop) == 0)
        started++;
    take_pieces(&loop, 0);
    while (started)
        pthread_join(helpers[--started], nullptr);
}
