/* The results database. A fault in it ends the process with a message, so no call here returns an error. */
#pragma once

#include "base/text.h"
#include "model/records.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,  /* the file must exist */
    STORE_WRITE, /* the file and its folder are made where they are missing */
} StoreAccess;

/* The path ":memory:" gives an empty database that is never saved. */
Store *store_open(const char *path, StoreAccess access);
void store_close(Store *store);

/* What is written between these two lands whole or not at all. They nest. */
void store_begin(Store *store);
void store_commit(Store *store);
