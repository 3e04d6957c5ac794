/* Is built into the checked copy of a C or C++ program, and is valid in both languages. */
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

enum { SAMPLES = 8, FRAMES = 48, MOST_SHOWN = 12 };

void fleetgrade_fill(void *place, unsigned long size, int variable) __asm__("fleetgrade_fill");
void fleetgrade_symbolize(void *pc, const char *format, char *text, size_t room) __asm__("__sanitizer_symbolize_pc");
void fleetgrade_on_fatal_report(void) __asm__("__asan_on_error");
void fleetgrade_on_report(void) __asm__("__ubsan_on_report");

static int filling, chosen, delay, taken, depths[SAMPLES];
static void *stacks[SAMPLES][FRAMES];

static int setting(const char *name) {
    const char *text = getenv(name);
    return text ? atoi(text) : 0;
}

/* Follows each declaration that gives no value. A negative `chosen` stands for every variable. */
void fleetgrade_fill(void *place, unsigned long size, int variable) {
    memset(place, chosen < 0 || chosen == variable ? filling : 0, size);
}

/* Prints the frames that lie in this file's own folder, which are the program's. */
static void __attribute__((noinline)) report(void) {
    char own[1024], frame[1024];
    int sample, at, shown;
    size_t folder;
    fleetgrade_symbolize((char *)&report + 1, "%s", own, sizeof own);
    folder = strrchr(own, '/') ? (size_t)(strrchr(own, '/') - own) + 1 : 0;
    for (sample = 0; sample < SAMPLES; sample++) {
        fputs("\nfleetgrade-sample\n", stderr);
        for (at = shown = 0; at < depths[sample] && shown < MOST_SHOWN; at++) {
            fleetgrade_symbolize(stacks[sample][at], "%s:%l", frame, sizeof frame);
            if (strncmp(frame, own, folder) == 0 && strncmp(frame, own, strlen(own)) != 0) {
                shown += fprintf(stderr, "at %s\n", frame + folder) > 0;
            }
        }
    }
    fflush(stderr);
    _Exit(1);
}

static void take_sample(int signal_number) {
    (void)signal_number;
    depths[taken] = backtrace(stacks[taken], FRAMES);
    if (++taken == SAMPLES) report();
}

/* Zero stops the sampling. */
static void sample_after(int milliseconds) {
    struct itimerval timer = {{0, 7000}, {0, 0}};
    timer.it_value.tv_sec = milliseconds / 1000;
    timer.it_value.tv_usec = milliseconds % 1000 * 1000;
    setitimer(ITIMER_PROF, &timer, NULL);
}

/* A sanitizer holds a lock while it reports, for which our own report would wait for ever. */
void fleetgrade_on_fatal_report(void) { sample_after(0); }

void fleetgrade_on_report(void) { sample_after(delay ? delay + 400 : 0); }

static void __attribute__((constructor(101))) start(void) {
    struct sigaction action;
    delay = setting("FLEETGRADE_SAMPLE_MS");
    filling = setting("FLEETGRADE_FILLING");
    chosen = setting("FLEETGRADE_VARIABLE");
    fputs("fleetgrade-checking\n", stderr);
    if (delay == 0) return;
    /* The first call loads a library, which a signal's handler must not do. */
    backtrace(stacks[0], 1);
    memset(&action, 0, sizeof action);
    action.sa_handler = take_sample;
    action.sa_flags = SA_RESTART;
    sigaction(SIGPROF, &action, NULL);
    sample_after(delay);
}
