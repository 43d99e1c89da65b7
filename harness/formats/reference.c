#include "formats/reference.h"

#include "base/embedded.h"
#include "formats/import.h"

Store *reference_open(void) {
    Store *store = store_open(":memory:", STORE_WRITE);
    for (const Embedded *file = embedded_files; file->path; file++)
        if (text_starts_with(file->path, "results/reference/"))
            import_bytes(store, file->path, file->bytes, file->size_bytes, (ImportOptions){});
    return store;
}
