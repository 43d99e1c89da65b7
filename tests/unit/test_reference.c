#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include "formats/reference.h"
#include "model/metrics.h"
#include "store/results.h"

/* This is included last, because its macro `fail` would break the declaration of clsweep's fail(). */
#include <cmocka.h>

static void every_row_is_imported_and_mali_is_as_published(void **) {
    Arena arena = {};
    Store *store = reference_open();
    Results winners = store_results(store, &arena, (ResultScope){.only_winners = true});
    double read_gb_per_s = 0;
    for (const Result *row = winners.rows; row < winners.rows + winners.count; row++) {
        assert_int_equal(row->run->origin, ORIGIN_IMPORTED);
        assert_true(rate_of(row->problem, &row->trial).value > 0);
        if (!text_starts_with(row->device->name, "Mali"))
            continue;
        assert_true(text_starts_with(row->run->source, "clpeak"));
        assert_true(isnan(row->trial.median_ns));
        assert_string_equal(row->problem->size, "{}");
        if (text_equal(row->device->name, "Mali-T628 4-core") && text_equal(row->problem->suite, "stream"))
            read_gb_per_s = rate_of(row->problem, &row->trial).value;
    }
    assert_true(read_gb_per_s == 6.85);
    store_close(store);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_is_imported_and_mali_is_as_published)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
