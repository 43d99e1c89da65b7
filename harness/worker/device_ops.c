#include "worker/device_ops.h"

#include <math.h>
#include <string.h>

#include "base/embedded.h"
#include "base/hash.h"
#include "base/host.h"
#include "worker/event.h"
#include "worker/program.h"

static constexpr int TOTALS = 64;
static constexpr int MOST_KERNELS = 8;
static constexpr int FIRST_PIECE = 1 << 14;
static constexpr double SHORT_PIECE_NS = 10e6;

static Routine routine;
static cl_mem totals;

typedef struct {
    const void *value;
    size_t size_bytes;
} KernelArgument;
#define ARGUMENT(variable) {&(variable), sizeof(typeof(variable))}

static bool runs_on_host(void) {
    return device_runs_on_host(&session.device);
}

static bool has_doubles(void) {
    return device_has_extension(&session.device, "cl_khr_fp64");
}

static Program *internal_program(void) {
    static Arena lasting;
    if (!totals) {
        routine.text = arena_format(&lasting, "%s%s", embedded_find("harness/base/numbers.cl.h")->bytes,
                                    embedded_find("harness/worker/device_ops.cl")->bytes);
        routine.options = arena_format(&lasting, "-w%s%s", runs_on_host() ? " -DON_HOST" : "",
                                       has_doubles() ? " -DDOUBLES" : "");
        routine.program_hash = hash_text(hash_text(0, routine.text), routine.options);
        routine.is_whole = true;
        cl_int code;
        totals = cl.CreateBuffer(session.context, CL_MEM_READ_WRITE, (TOTALS + 1) * sizeof(cl_uint), nullptr,
                                 &code);
        session_require(code, "clCreateBuffer");
    }
    return program_for(&routine);
}

void device_ops_build(void) {
    internal_program();
}

/* The launch size never changes, so that a driver compiles each kernel once. */
static cl_event enqueue_kernel(const char *name, const KernelArgument *arguments, size_t count,
                               bool is_single) {
    Program *built = internal_program();
    cl_kernel kernel = built->kernels[program_find_kernel(built, name)];
    session_enter_phase(PHASE_CHECK);
    for (size_t i = 0; i < count; i++)
        session_require(cl.SetKernelArg(kernel, (cl_uint)i, arguments[i].size_bytes, arguments[i].value),
                        "clSetKernelArg");
    cl_event event;
    size_t global = is_single ? 1 : (size_t)session.device.compute_units * (runs_on_host() ? 4 : 2048),
           one = 1;
    session_require(cl.EnqueueNDRangeKernel(session.queue, kernel, 1, nullptr, &global,
                                            runs_on_host() ? &one : nullptr, 0, nullptr, &event),
                    "launching one of clsweep's internal kernels");
    return event;
}

/* Waits for the launch and aborts the request if it failed. A fill that silently did not run would leave the
 * previous configuration's outputs in place. */
static void require_success(cl_event event) {
    event_require(CL_SUCCESS, &event, "clsweep's internal kernel");
}

typedef struct {
    cl_ulong start, first, end;
    cl_event event; /* of the last launch, which the caller must wait for */
} BufferSpan;
#define SPAN_ARGUMENTS(buffer, span) \
    ARGUMENT((buffer)->parent), ARGUMENT((span).start), ARGUMENT((span).first), ARGUMENT((span).end)

/* Runs a kernel over `span`, and returns the number of launches. A slow GPU's watchdog would end a single
 * launch over a whole buffer, so each kernel starts on a small piece, which grows while the launches stay
 * short. `arguments` must point into `span`. */
static cl_uint launch_in_pieces(BufferSpan *span, const char *name, const KernelArgument *arguments,
                                size_t count) {
    static cl_ulong pieces[MOST_KERNELS];
    cl_ulong end = span->end, *piece = &pieces[program_find_kernel(internal_program(), name)];
    cl_uint launches = 0;
    if (!*piece)
        *piece = runs_on_host() ? INT64_MAX : FIRST_PIECE;
    do {
        span->end = end - span->first > *piece ? span->first + *piece : end;
        double start_ns = host_now_ns();
        span->event = enqueue_kernel(name, arguments, count, false);
        launches++;
        if (span->end < end) {
            require_success(span->event);
            *piece *= host_now_ns() - start_ns < SHORT_PIECE_NS ? 4 : 1;
        }
        span->first = span->end;
    } while (span->first < end);
    return launches;
}

static BufferSpan span_of(const Buffer *buffer, size_t unit_bytes) {
    size_t chunks = (buffer->size_bytes + BUFFER_CHUNK_BYTES - 1) / BUFFER_CHUNK_BYTES;
    return (BufferSpan){buffer->offset_bytes / unit_bytes, 0, chunks * (BUFFER_CHUNK_BYTES / unit_bytes),
                        nullptr};
}

static BufferSpan span_in_vectors(const Buffer *buffer) {
    return span_of(buffer, runs_on_host() ? 64 : 16);
}

void device_ops_fill(const Buffer *buffer, uint32_t word) {
    BufferSpan span = span_in_vectors(buffer);
    launch_in_pieces(&span, "fill", (KernelArgument[]){SPAN_ARGUMENTS(buffer, span), ARGUMENT(word)}, 5);
    buffer_write_guards(buffer);
    require_success(span.event);
}

static cl_uint bits_of(Scalar scalar, double real) {
    cl_uint bits;
    scalar_store(scalar, &bits, number_real(real));
    return bits;
}

bool device_ops_generate(const Buffer *buffer, const Arg *arg, const DataSource *data) {
    Scalar scalar = arg->type.parts->scalar;
    cl_uint is_float = scalar == SCALAR_FLOAT;
    cl_uint kind = data->kind == DATA_NONZERO ? 2 : data->kind == DATA_INTEGERS || !is_float;
    bool fits = kind != 1 ||
                (is_float ? fmax(-data->low, data->high) <= INT32_MAX : data->high - data->low <= UINT32_MAX);
    if (data->kind == DATA_CONSTANT && data->low == 0 && !signbit(data->low)) {
        device_ops_fill(buffer, 0);
        return true;
    }
    if (!data_is_generated(data) || (data->is_rounded && data->rounding != scalar) || !arg->type.is_dense ||
        scalar_facts[scalar].size_bytes != 4 || !fits)
        return false;
    if (data->kind == DATA_CONSTANT) {
        device_ops_fill(buffer, bits_of(scalar, data->low));
        return true;
    }
    Scalar bounds = kind == 0 ? SCALAR_FLOAT : SCALAR_UINT;
    cl_uint low = bits_of(bounds, data->low),
            range = bits_of(bounds, kind == 2 ? data->high : data->high - data->low);
    BufferSpan span = span_of(buffer, 4);
    launch_in_pieces(&span, "generate",
                     (KernelArgument[]){SPAN_ARGUMENTS(buffer, span), ARGUMENT(data->seed), ARGUMENT(kind),
                                        ARGUMENT(is_float), ARGUMENT(low), ARGUMENT(range)},
                     9);
    buffer_write_guards(buffer);
    require_success(span.event);
    return true;
}

/* Runs a kernel whose arguments are a buffer, its span, the totals and then `more`. Returns the sum of the
 * totals. */
static uint32_t run_and_sum_totals(const char *name, const Buffer *buffer, const KernelArgument *more,
                                   size_t more_count) {
    static const cl_uint zeros[TOTALS + 1];
    cl_uint found[TOTALS + 1], sum = 0;
    BufferSpan span = span_in_vectors(buffer);
    device_ops_build();
    KernelArgument arguments[9] = {SPAN_ARGUMENTS(buffer, span), ARGUMENT(totals)};
    for (size_t i = 0; i < more_count; i++)
        arguments[5 + i] = more[i];
    session_require(
        cl.EnqueueWriteBuffer(session.queue, totals, CL_FALSE, 0, sizeof zeros, zeros, 0, nullptr, nullptr),
        "clEnqueueWriteBuffer");
    cl_uint launches = launch_in_pieces(&span, name, arguments, 5 + more_count);
    session_require(
        cl.EnqueueReadBuffer(session.queue, totals, CL_TRUE, 0, sizeof found, found, 0, nullptr, nullptr),
        "clEnqueueReadBuffer");
    require_success(span.event);
    if (found[TOTALS] != launches)
        session_abort_with_error(CL_INVALID_OPERATION,
                                 "clsweep's internal kernel, which was accepted but did not run,");
    for (size_t i = 0; i < TOTALS; i++)
        sum += found[i];
    return sum;
}

uint32_t device_ops_hash(const Buffer *buffer) {
    return run_and_sum_totals("hash", buffer, nullptr, 0);
}

bool device_ops_agree(const Buffer *got, const Buffer *want, const ElementType *type, Tolerance tolerance,
                      bool wants_finite) {
    Scalar scalar = type->is_struct ? SCALAR_CHAR : type->parts->scalar;
    bool is_double = scalar == SCALAR_DOUBLE && has_doubles();
    float absolute = (float)tolerance.absolute, relative = (float)tolerance.relative;
    cl_uint must_be_finite = wants_finite && (is_double || scalar == SCALAR_FLOAT);
    if (is_double)
        return !run_and_sum_totals("compare_doubles", got,
                                   (KernelArgument[]){ARGUMENT(want->parent), ARGUMENT(tolerance.absolute),
                                                      ARGUMENT(tolerance.relative), ARGUMENT(must_be_finite)},
                                   4);
    return !run_and_sum_totals(scalar == SCALAR_FLOAT ? "compare_floats" : "compare_bits", got,
                               (KernelArgument[]){ARGUMENT(want->parent), ARGUMENT(absolute),
                                                  ARGUMENT(relative), ARGUMENT(must_be_finite)},
                               4);
}

cl_event device_ops_enqueue_work(uint64_t count) {
    device_ops_build();
    return enqueue_kernel("work", (KernelArgument[]){ARGUMENT(totals), ARGUMENT(count)}, 2, true);
}
