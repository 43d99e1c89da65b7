#include "suite/plan.h"

bool arg_is_array(const Arg *arg) {
    return arg->role <= ROLE_SCRATCH;
}

bool arg_is_image(const Arg *arg) {
    return arg->place == PLACE_IMAGE || arg->place == PLACE_BUFFER_IMAGE;
}

bool arg_is_result(const Arg *arg) {
    return arg->role == ROLE_OUTPUT || arg->role == ROLE_INOUT;
}

uint64_t arg_bytes(const Arg *arg) {
    return arg->count * arg->type.size_bytes;
}

uint64_t arg_numbers(const Arg *arg) {
    return arg->count * arg->type.part_count;
}

const ElementPart *arg_part(const Arg *arg, uint64_t number) {
    return &arg->type.parts[arg->type.is_dense ? 0 : number % arg->type.part_count];
}

uint64_t arg_offset(const Arg *arg, uint64_t number) {
    if (arg->type.is_dense)
        return number * scalar_facts[arg->type.parts->scalar].size_bytes;
    return number / arg->type.part_count * arg->type.size_bytes + arg_part(arg, number)->offset_bytes;
}

bool plan_lacks_answer(const Plan *plan, const Arg *arg) {
    return arg_is_result(arg) && arg->expected.kind == DATA_NONE && !plan->reference.step_count &&
           (plan->has_trust || !plan->has_verify);
}

bool plan_lacks_any_answer(const Plan *plan) {
    for (size_t i = 0; i < plan->arg_count; i++)
        if (plan_lacks_answer(plan, &plan->args[i]))
            return true;
    return false;
}

uint64_t plan_footprint_bytes(const Plan *plan) {
    uint64_t total = 0;
    for (size_t i = 0; i < plan->arg_count; i++)
        total += plan->args[i].role < ROLE_SCRATCH ? arg_bytes(&plan->args[i]) : 0;
    return total;
}
