#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* the harness has its own */

#include "model/device.h"

static constexpr int64_t MIB = 1 << 20;
static Arena arena;

static Device gpu(const char *name, const char *driver, const char *pci_address) {
    return (Device){.platform_vendor = "Vendor",
                    .name = name,
                    .driver = driver,
                    .type = "gpu",
                    .pci_address = pci_address,
                    .compute_units = 4,
                    .memory_bytes = 81920 * MIB,
                    .max_allocation_bytes = 20480 * MIB,
                    .cache_bytes = 4 * MIB};
}

static Device identified(Device device) {
    device_identify(&arena, (Devices){&device, 1}, "host", "A processor");
    return device;
}

static void an_upgrade_that_renames_a_device_keeps_its_identity(void **state) {
    (void)state;
    assert_string_equal(identified(gpu("Big 100", "1", "0000:01:00.0")).device_id,
                        identified(gpu("Vendor Big 100", "2", "0000:01:00.0")).device_id);
    assert_string_equal(identified(gpu("Small-G52", "1", "")).device_id,
                        identified(gpu("SMALL-G52 r1p0 (LLVM 15)", "2", "")).device_id);
    assert_string_not_equal(identified(gpu("Small-G52", "1", "")).device_id,
                            identified(gpu("Small-G57", "1", "")).device_id);
    Device before = gpu("pthread-znver3-A processor", "3.1", ""),
           after = gpu("cpu-znver4-A processor", "7.1", "");
    before.type = after.type = "cpu";
    assert_string_equal(identified(before).device_id, identified(after).device_id);
}

static void equals_stay_apart_in_any_order(void **state) {
    (void)state;
    Device one[] = {gpu("Big", "1", "0000:01:00.0"), gpu("Big", "1", "0000:02:00.0"), gpu("Small", "1", ""),
                    gpu("Small", "1", "")};
    Device other[] = {one[2], one[3], one[1], one[0]};
    device_identify(&arena, (Devices){one, 4}, "host", nullptr);
    device_identify(&arena, (Devices){other, 4}, "host", nullptr);
    assert_string_equal(one[0].device_id, other[3].device_id);
    assert_string_equal(one[3].device_id, other[1].device_id);
    assert_string_not_equal(one[0].hardware_id, one[1].hardware_id);
    assert_string_not_equal(one[2].device_id, one[3].device_id);
}

static void sizes_pass_an_understated_cache_and_fit_a_board(void **state) {
    (void)state;
    Device board = gpu("Small", "1", "");
    board.has_unified_memory = true;
    board.memory_bytes = 1024 * MIB;
    board.max_allocation_bytes = 256 * MIB;
    board.cache_bytes = MIB / 8;
    board = identified(board);
    assert_int_equal(board.usable_bytes, 512 * MIB);
    assert_int_equal(board.uncached_bytes, 16 * MIB);
    assert_int_equal(identified(gpu("Big", "1", "")).uncached_bytes,
                     (sizeof(size_t) == 8 ? 1024 : 128) * MIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_upgrade_that_renames_a_device_keeps_its_identity),
        cmocka_unit_test(equals_stay_apart_in_any_order),
        cmocka_unit_test(sizes_pass_an_understated_cache_and_fit_a_board),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
