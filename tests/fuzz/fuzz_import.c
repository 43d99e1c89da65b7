/* Fuzzes every reader of `clsweep import`. A file that is accepted must add nothing when it is imported
 * again, and must survive an export and an import with all its results. */
#include <setjmp.h>
#include <stdlib.h>

#include "formats/export.h"
#include "formats/import.h"

static jmp_buf refusal;
static bool may_refuse;

static void on_message(ExitCode code, const char *message) {
    if (code == EXIT_USAGE && may_refuse)
        longjmp(refusal, 1);
    if (code != EXIT_OK) {
        printf("%s\n", message);
        fflush(stdout);
        abort();
    }
}

static void require_round_trip(Store *store, size_t count) {
    char *csv = nullptr;
    size_t size_bytes = 0;
    FILE *out = open_memstream(&csv, &size_bytes);
    export_results(out, store, (ExportRequest){.format = EXPORT_CSV, .with_samples = true});
    fclose(out);
    Store *copy = store_open(":memory:", STORE_WRITE);
    if (import_bytes(copy, "export", csv, size_bytes, (ImportOptions){}).added != count)
        abort();
    store_close(copy);
    free(csv);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    const ImportOptions options = {.modified_at = "2026-01-01T00:00:00.000Z"};
    Store *store = store_open(":memory:", STORE_WRITE);
    fail_set_hook(on_message);
    may_refuse = true;
    if (!setjmp(refusal)) {
        size_t count = import_bytes(store, "input", (const char *)bytes, size_bytes, options).added;
        may_refuse = false;
        if (import_bytes(store, "input", (const char *)bytes, size_bytes, options).added)
            abort();
        require_round_trip(store, count);
    }
    store_close(store);
    return 0;
}
