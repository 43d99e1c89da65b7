#include "base/json_memory.h"

#include "base/memory.h"

static thread_local bool failure_is_fatal;

void json_memory_require(bool is_required) {
    failure_is_fatal = is_required;
}

static void *checked(void *block) {
    if (block || !failure_is_fatal)
        return block;
    failure_is_fatal = false;
    return memory_require(block);
}

void *__real_malloc(size_t size_bytes);
void *__real_calloc(size_t count, size_t size_bytes);
void *__real_realloc(void *block, size_t size_bytes);
char *__real_strdup(const char *text);

void *__wrap_malloc(size_t size_bytes) {
    return checked(__real_malloc(size_bytes));
}

void *__wrap_calloc(size_t count, size_t size_bytes) {
    return checked(__real_calloc(count, size_bytes));
}

void *__wrap_realloc(void *block, size_t size_bytes) {
    return checked(__real_realloc(block, size_bytes));
}

char *__wrap_strdup(const char *text) {
    return checked(__real_strdup(text));
}
