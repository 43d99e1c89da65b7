#include "cli/command_output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"

void command_output_write(const Args *args, Text *text, const char *path) {
    struct stat target, database;
    if (path && stat(path, &target) == 0 && stat(args_database(args), &database) == 0 &&
        target.st_dev == database.st_dev && target.st_ino == database.st_ino)
        fail(EXIT_USAGE, "%s is the database; name another file", path);
    if (!path)
        fputs(text_string(text), stdout);
    else if (!file_write(path, text->bytes, text->length))
        fail(EXIT_ENVIRONMENT, "cannot write %s: %s", path, strerror(errno));
    text_free(text);
}
