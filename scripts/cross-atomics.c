/* Linked into the cross builds. Debian's json-c for arm64 calls this function of GCC's runtime, and Zig's
 * runtime lacks it. */
#include <stdint.h>

#ifdef __aarch64__
[[gnu::weak]] uint32_t __aarch64_cas4_sync(uint32_t expected, uint32_t desired, uint32_t *place) {
    return __sync_val_compare_and_swap(place, expected, desired);
}
#endif
