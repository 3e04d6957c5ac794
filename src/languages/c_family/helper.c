/* This file is built into a failing C or C++ program, to help find the line where it goes wrong.
 * It is valid in both languages, and has two jobs:
 *
 * - It fills each variable that is declared with no value with a chosen byte. If the output depends
 *   on that byte, the program reads the variable before setting it.
 * - It takes a few samples of the stack of a slow program, prints them, and ends the program.
 *
 * Environment variables say what to do in each run. */

/* A strict standard, such as `-std=c17`, would hide `sigaction`. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    SAMPLE_COUNT = 8,
    SAMPLE_INTERVAL_MICROSECONDS = 7000,
    MAX_FRAMES_TAKEN = 48,
    MAX_FRAMES_SHOWN = 12,
    MAX_LOCATION_LENGTH = 1024,
    /* A copy of standard error is kept this high, so that the program's files get their usual numbers. */
    SPARE_DESCRIPTOR = 40,
    /* A sanitizer is given this long to print a report. */
    SANITIZER_REPORT_MILLISECONDS = 400
};

/* `__asm__` sets the name that the linker sees, which is then the same in C and in C++. */
void fleetgrade_fill(void *address, unsigned long size, int variable_number) __asm__("fleetgrade_fill");

/* The sanitizers' names are plain C names, to which macOS adds an underscore. */
#ifdef __cplusplus
extern "C" {
#endif
/* The sanitizers define this function. It gives the source file and the line of an address in the code. */
void __sanitizer_symbolize_pc(void *code, const char *format, char *text, size_t text_size);
/* We define these two functions, and the sanitizers call them just before they report an error. */
void __asan_on_error(void);
void __ubsan_on_report(void);
#ifdef __cplusplus
}
#endif

static int fill_byte;
/* The number of the variable to fill. A negative number stands for every variable. */
static int chosen_variable;
/* The processor time before the first sample. Zero means that no samples are taken. */
static int delay_milliseconds;
/* The program may close or redirect standard error, on which the sanitizers report. */
static int copy_of_stderr;

static int samples_taken;
static void *stacks[SAMPLE_COUNT][MAX_FRAMES_TAKEN];
static int stack_depths[SAMPLE_COUNT];

static int number_from_environment(const char *name) {
    const char *text = getenv(name);
    return text ? atoi(text) : 0;
}

/* A call to this is inserted after each declaration that gives no value. A variable that is not
 * chosen is filled with zeros. */
void fleetgrade_fill(void *address, unsigned long size, int variable_number) {
    int is_chosen = chosen_variable < 0 || chosen_variable == variable_number;
    memset(address, is_chosen ? fill_byte : 0, size);
}

/* The length of a path up to and including its last slash. */
static size_t folder_length_of(const char *path) {
    const char *last_slash = strrchr(path, '/');
    return last_slash ? (size_t)(last_slash - path) + 1 : 0;
}

/* Prints the frames of one sample that are in the program's own code. That code lies in the same
 * folder as this file, whose path is `helper_path`. */
static void print_sample(int sample, const char *helper_path) {
    size_t folder_length = folder_length_of(helper_path);
    int shown_count = 0;
    int frame;

    fputs("\nfleetgrade-sample\n", stderr);
    for (frame = 0; frame < stack_depths[sample] && shown_count < MAX_FRAMES_SHOWN; frame++) {
        char location[MAX_LOCATION_LENGTH];
        int is_in_folder, is_in_helper;

        /* The format asks for the source file and the line number. */
        __sanitizer_symbolize_pc(stacks[sample][frame], "%s:%l", location, sizeof location);
        is_in_folder = strncmp(location, helper_path, folder_length) == 0;
        is_in_helper = strncmp(location, helper_path, strlen(helper_path)) == 0;
        if (is_in_folder && !is_in_helper) {
            int printed_length = fprintf(stderr, "at %s\n", location + folder_length);
            if (printed_length > 0) shown_count++;
        }
    }
}

static void __attribute__((noinline)) print_samples_and_exit(void) {
    char helper_path[MAX_LOCATION_LENGTH];
    int sample;

    /* We learn this file's path by asking where this function is. The symbolizer subtracts one from
     * any address, as suits a return address. So we add one, to stay inside this function. */
    __sanitizer_symbolize_pc((char *)&print_samples_and_exit + 1, "%s", helper_path, sizeof helper_path);
    for (sample = 0; sample < SAMPLE_COUNT; sample++) {
        print_sample(sample, helper_path);
    }
    fflush(stderr);
    _Exit(1);
}

/* The timer's signal calls this. */
static void take_sample(int signal_number) {
    (void)signal_number;
    stack_depths[samples_taken] = backtrace(stacks[samples_taken], MAX_FRAMES_TAKEN);
    samples_taken++;
    if (samples_taken == SAMPLE_COUNT) print_samples_and_exit();
}

/* Sets the time until the next sample. Zero stops the sampling. */
static void sample_after(int milliseconds) {
    /* The first pair is the interval between samples. The second is the first delay, set below. */
    struct itimerval timer = {{0, SAMPLE_INTERVAL_MICROSECONDS}, {0, 0}};
    timer.it_value.tv_sec = milliseconds / 1000;
    timer.it_value.tv_usec = milliseconds % 1000 * 1000;
    setitimer(ITIMER_PROF, &timer, NULL);
}

/* A sanitizer holds a lock while it reports, and printing our samples would wait for that lock for
 * ever. So sampling stops for a fatal report, and is put off for any other report. */
void __asan_on_error(void) {
    dup2(copy_of_stderr, STDERR_FILENO);
    sample_after(0);
}

/* If no samples were asked for, the delay is zero, and sampling stays off. */
void __ubsan_on_report(void) {
    dup2(copy_of_stderr, STDERR_FILENO);
    sample_after(delay_milliseconds ? delay_milliseconds + SANITIZER_REPORT_MILLISECONDS : 0);
}

/* This runs before any of the program's code, since 101 is the earliest priority allowed. */
static void __attribute__((constructor(101))) set_up(void) {
    struct sigaction action;

    copy_of_stderr = fcntl(STDERR_FILENO, F_DUPFD, SPARE_DESCRIPTOR);
    delay_milliseconds = number_from_environment("FLEETGRADE_SAMPLE_MS");
    fill_byte = number_from_environment("FLEETGRADE_FILLING");
    chosen_variable = number_from_environment("FLEETGRADE_VARIABLE");
    /* This line tells fleetgrade that the program did start. */
    fputs("fleetgrade-checking\n", stderr);
    if (delay_milliseconds == 0) return;

    /* The first call to `backtrace` loads a library, which a signal handler must not do. */
    backtrace(stacks[0], 1);

    memset(&action, 0, sizeof action);
    action.sa_handler = take_sample;
    action.sa_flags = SA_RESTART;
    sigaction(SIGPROF, &action, NULL);
    sample_after(delay_milliseconds);
}
