/* Opening the results database. A fault in the database ends the process with a message, so no function of
 * store/ returns an error. What a function of store/ returns lives in the arena that it is given. */
#pragma once

#include "base/text.h"
#include "model/records.h"
#include "store/transaction.h"

typedef enum : uint8_t {
    STORE_READ,  /* The file must exist. */
    STORE_WRITE, /* The file and its folder are created if they are missing. */
} StoreAccess;

/* A list of row ids. */
typedef struct {
    int64_t *items;
    size_t count;
} Ids;

/* The path ":memory:" gives an empty database that is never saved. */
[[nodiscard]] Store *store_open(const char *path, StoreAccess access);
void store_close(Store *store);

/* Reads the file through a memory map from now on, which speeds up a command that makes many small queries.
 */
void store_map_file(Store *store);
