#include "worker/effect.h"

#include "worker/contents.h"

/* A benchmark that has only scratch arrays is judged by those. */
static Effect launch_effect(const Stage *stage) {
    const Plan *plan = stage->plan;
    bool has_result = false;
    Effect most = EFFECT_NONE;
    for (size_t i = 0; i < plan->arg_count; i++)
        has_result |= arg_is_result(&plan->args[i]);
    for (size_t i = plan->arg_count; i-- > 0 && most != EFFECT_NUMBERS;) {
        if (has_result ? !arg_is_result(&plan->args[i]) : plan->args[i].role != ROLE_SCRATCH)
            continue;
        if (!has_result)
            mirror_pull(&stage->arrays[i]->mirror, &stage->arrays[i]->buffer);
        Effect effect = contents_effect(contents_of(stage, i));
        most = effect > most ? effect : most;
    }
    return most;
}

static bool host_asks_for(const Stage *stage, Answer *const *answers, Effect effect) {
    bool has_host = false;
    for (size_t i = 0; answers && i < stage->plan->arg_count; i++) {
        if (!answers[i] || answers[i]->arg->expected.kind == DATA_NONE)
            continue;
        if (contents_effect(contents_in(stage, i, answers[i]->arg, &answers[i]->buffer)) > effect)
            return false;
        has_host = true;
    }
    return has_host;
}

const char *effect_fault(const Stage *stage, Answer *const *answers) {
    Effect effect = launch_effect(stage);
    if (effect == EFFECT_NUMBERS || host_asks_for(stage, answers, effect))
        return nullptr;
    return effect == EFFECT_NONE ? "changed no buffer" : "gave only NaN";
}

const char *effect_nan_array(const Stage *stage) {
    for (size_t i = 0; i < stage->plan->arg_count; i++) {
        const Arg *arg = &stage->plan->args[i];
        if (arg_is_result(arg) && arg->expected.kind == DATA_NONE &&
            contents_effect(contents_of(stage, i)) == EFFECT_ONLY_NAN)
            return arg->name;
    }
    return nullptr;
}
