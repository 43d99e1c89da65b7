#include "worker/answer.h"

#include "worker/device_ops.h"

void answer_seal(Answer *answer) {
    buffer_write_guards(&answer->buffer);
    answer->hash = device_ops_hash(&answer->buffer);
}

Answer answer_from_output(const BufferSet *buffers, size_t index, AnswerKind kind) {
    const Arg *arg = &buffers->plan->args[index];
    Answer answer = {.arg = arg, .buffer = buffer_new((size_t)arg_bytes(arg), arg->name), .kind = kind};
    buffer_copy(&answer.buffer, &buffers->arrays[index]->buffer);
    answer_seal(&answer);
    return answer;
}
