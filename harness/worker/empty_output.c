#include "worker/empty_output.h"

#include "worker/contents_summary.h"

/* Returns the most that the launch wrote to any result, or to any scratch array if it has no results. */
static Written most_written(const BufferSet *buffers) {
    const Plan *plan = buffers->plan;
    bool has_result = false;
    Written most = WRITTEN_NOTHING;
    for (size_t i = 0; i < plan->arg_count; i++)
        has_result |= arg_is_result(&plan->args[i]);
    for (size_t i = plan->arg_count; i-- > 0 && most != WRITTEN_NUMBERS;) {
        if (has_result ? !arg_is_result(&plan->args[i]) : plan->args[i].role != ROLE_SCRATCH)
            continue;
        if (!has_result)
            placement_copy_to_buffer(&buffers->arrays[i]->placement, &buffers->arrays[i]->buffer);
        Written written = contents_written(contents_of(buffers, i));
        most = written > most ? written : most;
    }
    return most;
}

/* Returns whether the suite states answers, and none of them holds more than the launch wrote. */
static bool answers_expect_no_more(const BufferSet *buffers, Answer *const *answers, Written written) {
    bool has_answer = false;
    for (size_t i = 0; answers && i < buffers->plan->arg_count; i++) {
        if (!answers[i] || answers[i]->arg->expected.kind == DATA_NONE)
            continue;
        if (contents_written(contents_in(buffers, i, answers[i]->arg, &answers[i]->buffer)) > written)
            return false;
        has_answer = true;
    }
    return has_answer;
}

EmptyOutput empty_output_of(const BufferSet *buffers, Answer *const *answers) {
    Written written = most_written(buffers);
    if (written == WRITTEN_NUMBERS || answers_expect_no_more(buffers, answers, written))
        return OUTPUT_NOT_EMPTY;
    return written == WRITTEN_NOTHING ? OUTPUT_UNCHANGED : OUTPUT_ONLY_NAN;
}

const char *empty_output_nan_array(const BufferSet *buffers) {
    for (size_t i = 0; i < buffers->plan->arg_count; i++) {
        const Arg *arg = &buffers->plan->args[i];
        if (arg_is_result(arg) && arg->expected.kind == DATA_NONE &&
            contents_written(contents_of(buffers, i)) == WRITTEN_ONLY_NAN)
            return arg->name;
    }
    return nullptr;
}
