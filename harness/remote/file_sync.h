/* The user's files on another machine, each at its absolute path under one folder, with the folders and
 * symbolic links on the way to it, so that every path in a suite still holds. A file that is there already,
 * unchanged, is not sent again. */
#pragma once

#include "remote/channel.h"

/* At home. A path may be relative to the current folder. Of a folder, nothing inside it is sent. */
void file_sync_send(Channel *channel, Arena *arena, Strings paths);

/* In the agent. Leaves exactly those under `root`, and returns home's current folder within it. */
const char *file_sync_receive(Channel *channel, Arena *arena, const char *root);
