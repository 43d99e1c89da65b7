/* Copies the user's files to a remote host. Each is placed at its absolute path under one root folder,
 * together with the folders and symbolic links that lead to it, so that every path in a suite stays valid. A
 * file that is already there and unchanged is not sent again. */
#pragma once

#include "remote/channel.h"

/* Runs on the local host. A path may be relative to the current folder. A folder is sent without its
 * contents. */
void file_sync_send(Channel *channel, Arena *arena, Strings paths);

/* Runs in the agent, and leaves exactly the sent files under `root`. Returns the path, under `root`, of the
 * local host's current folder. */
const char *file_sync_receive(Channel *channel, Arena *arena, const char *root);
