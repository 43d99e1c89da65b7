/* Makes a bundle of any source and options, and checks that it holds the unchanged source once for each
 * member. */
#include <stdlib.h>
#include <string.h>

#include "protocol/bundle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    Arena arena = {};
    const char *source = arena_bytes(&arena, data, size_bytes);
    BundleMember members[] = {{1, arena_bytes(&arena, source, strcspn(source, "\n"))}, {2, "-DN=2"}};
    const char *text = bundle_text(&arena, (Bundle){members, COUNT_OF(members)}, source);
    const char *first = text ? strstr(text, source) : nullptr;
    if (text && !(first && strstr(first + strlen(source), source)))
        abort();
    arena_free(&arena);
    return 0;
}
