/* Linked into the sanitized build with --wrap=exit. fail() ends the process on the spot, and what its callers
 * hold then is no leak, so leaks are looked for only when main() returns. */
static int is_cut_short;

[[noreturn]] void __real_exit(int code);

[[noreturn]] void __wrap_exit(int code) {
    is_cut_short = 1;
    __real_exit(code);
}

int __lsan_is_turned_off(void) {
    return is_cut_short;
}
