#include "base/interrupt.h"

#include <signal.h>
#include <stdlib.h>

#include "base/fail.h"

static volatile sig_atomic_t asked;

static void ask(int number) {
    asked = number;
}

void interrupt_catch(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = ask, .sa_flags = (int)SA_RESETHAND}, before;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (sigaction(numbers[i], nullptr, &before) == 0 &&
            (before.sa_handler != SIG_IGN || numbers[i] != SIGHUP)) /* nohup */
            sigaction(numbers[i], &action, nullptr);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool interrupt_is_asked(void) {
    return asked != 0;
}

void interrupt_exit_if_asked(void) {
    if (asked)
        exit(128 + asked);
}
