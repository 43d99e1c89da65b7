#include "worker/program.h"

#include <string.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/host.h"
#include "opencl/errors.h"
#include "worker/build_log.h"
#include "worker/disk_cache.h"

/* This must exceed the supervisor's batch size, or each program of a batch would be dropped just before it is
 * needed. */
static constexpr int MOST_PROGRAMS = 384;
static constexpr int MOST_CACHED_BYTES = 64 << 20;
static constexpr int MOST_LOG_BYTES = 1 << 20;

static Program programs[MOST_PROGRAMS];

static void release_program(Program *program) {
    for (size_t i = 0; program->kernels && i < program->signatures.count; i++)
        cl.ReleaseKernel(program->kernels[i]);
    if (program->handle)
        cl.ReleaseProgram(program->handle);
    arena_free(&program->arena);
    *program = (Program){};
}

static const char *build_log(Program *program, cl_int code) {
    size_t size_bytes = 0;
    cl.GetProgramBuildInfo(program->handle, session.handle, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size_bytes);
    char *log = arena_zeroed(&program->arena, size_bytes + 1, 1);
    cl.GetProgramBuildInfo(program->handle, session.handle, CL_PROGRAM_BUILD_LOG, size_bytes, log, nullptr);
    if (size_bytes > MOST_LOG_BYTES)
        log[MOST_LOG_BYTES] = '\0';
    if (code == CL_BUILD_PROGRAM_FAILURE && log[strspn(log, " \n")])
        return log;
    return arena_format(&program->arena, "clBuildProgram gave %s (%d)\n%s", opencl_error_name(code), code,
                        log);
}

static cl_int call_build(cl_program handle, const Routine *routine) {
    const char *options = arena_format(&session.arena, "%s%s", routine->options,
                                       session.device.version >= 120 ? " -cl-kernel-arg-info" : "");
    return cl.BuildProgram(handle, 1, &session.handle, options, nullptr, nullptr);
}

static void build_source(Program *program, const Routine *routine, const char *text) {
    cl_int code;
    program->handle = cl.CreateProgramWithSource(session.context, 1, &text, nullptr, &code);
    session_require(code, "clCreateProgramWithSource");
    code = call_build(program->handle, routine);
    if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_INVALID_BUILD_OPTIONS && code != CL_INVALID_BINARY)
        session_require(code, "clBuildProgram");
    else
        program->log = build_log_locate(&program->arena, build_log(program, code), text);
}

/* `known` supplies the parameters, which a driver cannot report for a program made from a binary. */
static void create_kernels(Program *program, Signatures known) {
    cl_uint count = 0;
    session_require(cl.CreateKernelsInProgram(program->handle, 0, nullptr, &count),
                    "clCreateKernelsInProgram");
    cl_kernel *kernels = ARENA_NEW(&program->arena, cl_kernel, count);
    Signature *signatures = ARENA_NEW(&program->arena, Signature, count);
    if (count)
        session_require(cl.CreateKernelsInProgram(program->handle, count, kernels, nullptr),
                        "clCreateKernelsInProgram");
    for (size_t i = 0; i < count; i++) {
        signatures[i] = signature_read(&program->arena, kernels[i]);
        for (size_t j = 0; j < known.count; j++)
            if (text_equal(known.items[j].kernel, signatures[i].kernel))
                signatures[i] = known.items[j];
    }
    program->kernels = kernels;
    program->signatures = (Signatures){signatures, count};
}

/* A cache file holds a hash of the rest of the file, the signatures and the binary. Returns false if the file
 * is missing or damaged, or the driver refuses it. */
static bool load_from_cache(Program *program, const Routine *routine, const char *path) {
    size_t size_bytes;
    const char *bytes = path ? file_read(&session.arena, path, MOST_CACHED_BYTES, &size_bytes) : nullptr;
    if (!bytes)
        return false;
    Wire wire = {.arena = &program->arena, .next = bytes, .end = bytes + size_bytes};
    uint64_t hash;
    Signatures known = {};
    WIRE_NUMBER(&wire, hash);
    if (wire.is_broken || hash != hash_bytes(0, wire.next, (size_t)(wire.end - wire.next)))
        return false;
    signature_serialize(&wire, &known);
    const unsigned char *binary = (const unsigned char *)wire.next;
    size_bytes = (size_t)(wire.end - wire.next);
    cl_int code;
    program->handle =
        cl.CreateProgramWithBinary(session.context, 1, &session.handle, &size_bytes, &binary, nullptr, &code);
    if (wire.is_broken || code != CL_SUCCESS || call_build(program->handle, routine) != CL_SUCCESS) {
        release_program(program);
        return false;
    }
    create_kernels(program, known);
    disk_cache_mark_used(path);
    return true;
}

static void save_to_cache(Program *program, const char *path) {
    size_t size_bytes = 0;
    if (!path ||
        cl.GetProgramInfo(program->handle, CL_PROGRAM_BINARY_SIZES, sizeof size_bytes, &size_bytes,
                          nullptr) ||
        !size_bytes)
        return;
    unsigned char *binary = arena_zeroed(&session.arena, size_bytes, 1);
    if (cl.GetProgramInfo(program->handle, CL_PROGRAM_BINARIES, sizeof binary, &binary, nullptr) !=
        CL_SUCCESS)
        return;
    Wire wire = {};
    uint64_t hash = 0;
    WIRE_NUMBER(&wire, hash);
    signature_serialize(&wire, &program->signatures);
    wire_bytes(&wire, binary, size_bytes);
    hash = hash_bytes(0, wire.written.bytes + sizeof hash, wire.written.length - sizeof hash);
    memcpy(wire.written.bytes, &hash, sizeof hash);
    /* If this fails, the next run merely builds the program again. */
    file_write(path, wire.written.bytes, wire.written.length);
    text_free(&wire.written);
}

static void load_or_build(Program *program, const Routine *routine) {
    const char *path = disk_cache_program_path(&session.arena, &session.device, routine);
    session_enter_phase(PHASE_BUILD);
    release_program(program);
    if (!load_from_cache(program, routine, path)) {
        build_source(program, routine, routine->text);
        if (!program->log) {
            create_kernels(program, (Signatures){});
            save_to_cache(program, path);
        }
    }
    program->hash = routine->program_hash;
}

static const char *plain_or_same(Arena *arena, const char *name, size_t member) {
    const char *plain = bundle_plain_name(arena, name, member);
    return plain ? plain : name;
}

static Program bundle_member(Program *bundle, size_t member) {
    Arena *arena = &bundle->arena;
    Program own = {.kernels = ARENA_NEW(arena, cl_kernel, bundle->signatures.count)};
    for (size_t i = 0; i < bundle->signatures.count; i++) {
        Signature signature = bundle->signatures.items[i];
        if (!(signature.kernel = bundle_plain_name(arena, signature.kernel, member)))
            continue;
        for (size_t j = 0; j < signature.parameter_count; j++) {
            Parameter *parameter = &signature.parameters[j];
            parameter->name = plain_or_same(arena, parameter->name, member);
            parameter->type = plain_or_same(arena, parameter->type, member);
        }
        own.kernels[own.signatures.count] = bundle->kernels[i];
        *ARENA_PUSH(arena, own.signatures.items, own.signatures.count) = signature;
    }
    return own;
}

/* A bundle that fails to build is kept without members, so that it is tried only once. */
static void build_bundle(Program *program, Bundle bundle, const char *source) {
    const char *text = bundle_text(&session.arena, bundle, source);
    session_enter_phase(PHASE_BUILD);
    release_program(program);
    if (text)
        build_source(program, &(Routine){.options = bundle.members->options}, text);
    if (text && !program->log) {
        create_kernels(program, (Signatures){});
        for (size_t i = 0; i < bundle.count; i++)
            *ARENA_PUSH(&program->arena, program->members, program->member_count) = bundle_member(program, i);
    }
    program->hash = bundle_hash(bundle);
}

/* Returns the program with this hash, or else the least recently used slot. */
static Program *slot_for(uint64_t hash) {
    Program *program = programs;
    for (Program *other = programs; other < programs + MOST_PROGRAMS && program->hash != hash; other++)
        if (other->hash == hash || other->last_used < program->last_used)
            program = other;
    return program;
}

/* A bundle takes as much memory as all its members, so the members count towards MOST_PROGRAMS. */
static void drop_old_bundles(void) {
    for (;;) {
        Program *oldest = nullptr;
        size_t members = 0;
        for (Program *other = programs; other < programs + MOST_PROGRAMS; other++) {
            members += other->member_count;
            if (other->member_count && (!oldest || other->last_used < oldest->last_used))
                oldest = other;
        }
        if (members <= MOST_PROGRAMS || !oldest)
            return;
        release_program(oldest);
    }
}

static Program *find_in_bundle(const Routine *routine) {
    Bundle bundle = session.request->bundle;
    size_t member = bundle_find(bundle, routine->program_hash);
    if (member == bundle.count)
        return nullptr;
    uint64_t hash = bundle_hash(bundle);
    Program *program = slot_for(hash);
    if (program->hash != hash) {
        drop_old_bundles();
        build_bundle(program, bundle, routine->text);
    }
    program->last_used = session.serial;
    return program->members ? &program->members[member] : nullptr;
}

Program *program_for(const Routine *routine) {
    Program *program = find_in_bundle(routine);
    if (program)
        return program;
    program = slot_for(routine->program_hash);
    if (program->hash != routine->program_hash)
        load_or_build(program, routine);
    program->last_used = session.serial;
    if (program->log)
        session_abort(STATUS_BUILD_ERROR, "%s", program->log);
    return program;
}

size_t program_find_kernel(const Program *program, const char *name) {
    Text others = {};
    for (size_t i = 0; i < program->signatures.count; i++)
        if (text_equal(program->signatures.items[i].kernel, name))
            return i;
    for (size_t i = 0; i < program->signatures.count; i++)
        text_add(&others, "%s%s", i ? ", " : "", program->signatures.items[i].kernel);
    session_abort(STATUS_BUILD_ERROR, "the source has no kernel '%s'; it has %s", name,
                  others.length ? text_finish(&others, &session.arena) : "none");
}

void program_build_uncached(const Routine *routine) {
    Program program = {};
    unsigned long long nonce = hash_text(0, host_new_uuid(&session.arena));
    build_source(
        &program, routine,
        arena_format(&session.arena, "%s\n__constant ulong clsweep_nonce = %lluUL;\n", routine->text, nonce));
    const char *log = arena_text(&session.arena, program.log);
    release_program(&program);
    if (log)
        session_abort(STATUS_BUILD_ERROR, "%s", log);
}
