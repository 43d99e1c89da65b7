/* A run's `selection`: the JSON object that records what the user asked for. --resume, --from and `gather`
 * read it to repeat the command. The store finds a run by comparing members as text, so their names and the
 * compact spelling of arrays must stay as older runs have them. */
#pragma once

#include "base/text.h"
#include "model/records.h"

typedef struct {
    Strings targets;     /* the operands; none means every built-in suite */
    Strings sets;        /* the values of --set */
    Strings options;     /* each option but --db and --resume, as "--name=value" or "--name" */
    const char *command; /* run, nightly or compare */
    const char *kind;    /* what chooses the configurations: search, from or finals */
    const char *shard;   /* I/N, or nullptr */
    const char *device, *effort;
} RunSelection;

/* One flag for each member of the JSON object. */
typedef enum : uint8_t {
    RUN_SELECTION_TARGETS = 1 << 0,
    RUN_SELECTION_SETS = 1 << 1,
    RUN_SELECTION_OPTIONS = 1 << 2,
    RUN_SELECTION_COMMAND = 1 << 3,
    RUN_SELECTION_KIND = 1 << 4,
    RUN_SELECTION_SHARD = 1 << 5,
    RUN_SELECTION_DEVICE = 1 << 6,
    RUN_SELECTION_EFFORT = 1 << 7,
    RUN_SELECTION_ALL = 0xff,
} RunSelectionMember;

/* Writes the members whose flags are set in `members`. */
char *run_selection_json(Arena *arena, const RunSelection *selection, unsigned members);

/* Reads a stored run's selection. A member that it lacks, as an imported run may, is empty or nullptr. */
RunSelection run_selection_of(Arena *arena, const RunRecord *run);
