#include "campaign/duel.h"

#include "campaign/rounds.h"
#include "report/choice/filter.h"

/* Each benchmark of one version, followed by its twin. */
static Targets taking_turns(const Rounds *rounds, const Target versions[2], size_t leader) {
    Strings names = {0};
    for (size_t i = 0; i < rounds->count; i++)
        filter_add_distinct(rounds->arena, &names, rounds->items[i].result.problem->benchmark);
    Targets turns = {0};
    for (size_t i = 0; i < 2 * names.count; i++)
        *ARENA_PUSH(rounds->arena, turns.items, turns.count) =
            (Target){.file = versions[(i + leader) % 2].file, .benchmarks = {&names.items[i / 2], 1}};
    return turns;
}

Duel duel_run(Campaign campaign, const Target versions[2], size_t round_count, Arena *arena) {
    Target named[] = {versions[0], versions[1]};
    Duel duel = {0};
    for (size_t i = 0; i < 2; i++)
        duel.suites[i] = named[i].file.name = arena_format(arena, "%s@%c", named[i].file.name, "AB"[i]);
    campaign.targets = (Targets){named, 2};
    RunRecord *run = campaign_measure(&campaign, arena);
    duel.run = run;

    Rounds rounds = {&campaign, .arena = arena};
    Results winners =
        store_results(campaign.store, arena, (ResultScope){.run = duel.run->id, .only_winners = true});
    for (size_t i = 0; i < winners.count; i++)
        rounds_add(&rounds, winners.rows[i], false)->owed = round_count;
    for (size_t round = 0; rounds_measure(&rounds, taking_turns(&rounds, named, round % 2)); round++)
        if (!campaign.is_quiet)
            note("measured both in a fresh worker (%zu of %zu)", round + 1, round_count);
    campaign_complete(&campaign, run);
    return duel;
}
