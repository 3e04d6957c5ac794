/* The functions that `tracer.h` declares. */

#ifndef FLEETGRADE_TRACER_RUNTIME
#define FLEETGRADE_TRACER_RUNTIME

/* The program may be built with `-Werror`. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wlong-long"

int fleetgrade_fflush(void *stream) FLEETGRADE_LIBRARY("fflush");
long fleetgrade_lseek(int descriptor, long offset, int origin) FLEETGRADE_LIBRARY("lseek");
int fleetgrade_dprintf(int descriptor, const char *format, ...) FLEETGRADE_LIBRARY("dprintf");
char *fleetgrade_getenv(const char *name) FLEETGRADE_LIBRARY("getenv");
long fleetgrade_strtol(const char *text, char **end, int base) FLEETGRADE_LIBRARY("strtol");
double fleetgrade_strtod(const char *text, char **end) FLEETGRADE_LIBRARY("strtod");
int fleetgrade_snprintf(char *text, unsigned long size, const char *format, ...) FLEETGRADE_LIBRARY("snprintf");

enum {
    FLEETGRADE_STDOUT = 1,
    FLEETGRADE_STDERR = 2,
    FLEETGRADE_SEEK_CUR = 1,
    FLEETGRADE_MAX_CHECKS = 1000000,
    FLEETGRADE_MAX_TEXT_LENGTH = 80,
    FLEETGRADE_FLOAT_DIGITS = 6,
    FLEETGRADE_DOUBLE_DIGITS = 15,
    FLEETGRADE_MAX_DIGITS = 17
};

struct fleetgrade_trace {
    int has_started;
    int has_ended;
    /* This is negative if there is no byte to wait for, or no longer. */
    long wrong_offset;
    long shown_visit;
    long visit_count;
    long check_count;
    /* The statement that last started or finished. */
    struct fleetgrade_visit latest;
};

/* These are weak, so that all the files of a program share them. */
__attribute__((weak)) struct fleetgrade_trace fleetgrade_state;
__attribute__((weak)) __thread struct fleetgrade_visit fleetgrade_running;

static long fleetgrade_setting(const char *name) {
    const char *text = fleetgrade_getenv(name);
    return text ? fleetgrade_strtol(text, 0, 10) : -1;
}

static void fleetgrade_report(const char *event, struct fleetgrade_visit visit) {
    fleetgrade_dprintf(FLEETGRADE_STDERR, "\nfleetgrade-trace %s %ld %d %d\n", event, visit.number, visit.file,
                       visit.line);
}

/* Reports the running statement, if the wrong byte has been printed since the last check. */
static void fleetgrade_check(void) {
    if (!fleetgrade_state.has_started) {
        fleetgrade_state.has_started = 1;
        fleetgrade_state.wrong_offset = fleetgrade_setting("FLEETGRADE_WRONG_OFFSET");
        fleetgrade_state.shown_visit = fleetgrade_setting("FLEETGRADE_SHOWN_VISIT");
    }
    if (fleetgrade_state.wrong_offset < 0) return;
    if (++fleetgrade_state.check_count > FLEETGRADE_MAX_CHECKS) fleetgrade_exit(1);

    fleetgrade_fflush(0);
    if (fleetgrade_lseek(FLEETGRADE_STDOUT, 0, FLEETGRADE_SEEK_CUR) <= fleetgrade_state.wrong_offset) return;
    fleetgrade_state.wrong_offset = -1;
    if (fleetgrade_running.line) {
        fleetgrade_report("printed", fleetgrade_running);
    } else if (fleetgrade_state.latest.is_return) {
        fleetgrade_report("returned", fleetgrade_state.latest);
    }
}

int fleetgrade_is_shown(void) {
    return fleetgrade_running.number == fleetgrade_state.shown_visit;
}

/* Returns the statement within which this one runs. */
struct fleetgrade_visit fleetgrade_enter(int file, int line, int is_return) {
    struct fleetgrade_visit outer = fleetgrade_running;

    fleetgrade_check();
    fleetgrade_running.number = ++fleetgrade_state.visit_count;
    fleetgrade_running.file = file;
    fleetgrade_running.line = line;
    fleetgrade_running.is_return = is_return;
    fleetgrade_state.latest = fleetgrade_running;
    if (fleetgrade_is_shown()) fleetgrade_report("shown", fleetgrade_running);
    return outer;
}

void fleetgrade_leave(struct fleetgrade_visit *outer) {
    fleetgrade_check();
    fleetgrade_state.latest = fleetgrade_running;
    fleetgrade_running = *outer;
}

static void __attribute__((destructor)) fleetgrade_end(void) {
    if (fleetgrade_state.has_ended) return;
    fleetgrade_state.has_ended = 1;
    fleetgrade_check();
    fleetgrade_report("ended", fleetgrade_state.latest);
}

#define FLEETGRADE_VALUE(format, name, value) \
    fleetgrade_dprintf(FLEETGRADE_STDERR, "fleetgrade-value %s\t" format "\n", name, value)

void fleetgrade_show_signed(const char *name, long long value) {
    FLEETGRADE_VALUE("%lld", name, value);
}

void fleetgrade_show_unsigned(const char *name, unsigned long long value) {
    FLEETGRADE_VALUE("%llu", name, value);
}

/* Shows as many digits as it takes to tell the value from its neighbours. If 434.99999999999994 were
 * rounded to 435, the very mistake would be hidden. */
static void fleetgrade_show_digits(const char *name, double value, int is_float) {
    char text[FLEETGRADE_MAX_TEXT_LENGTH];
    int digits = is_float ? FLEETGRADE_FLOAT_DIGITS : FLEETGRADE_DOUBLE_DIGITS;
    for (; digits <= FLEETGRADE_MAX_DIGITS; digits++) {
        double shown;
        fleetgrade_snprintf(text, sizeof text, "%.*g", digits, value);
        shown = fleetgrade_strtod(text, 0);
        if (is_float) shown = (double)(float)shown;
        if (shown <= value && shown >= value) break;
    }
    FLEETGRADE_VALUE("%s", name, text);
}

void fleetgrade_show_float(const char *name, float value) {
    fleetgrade_show_digits(name, (double)value, 1);
}

void fleetgrade_show_double(const char *name, long double value) {
    fleetgrade_show_digits(name, (double)value, 0);
}

void fleetgrade_show_char(const char *name, char value) {
    if (value >= ' ' && value <= '~') {
        FLEETGRADE_VALUE("'%c'", name, value);
    } else {
        FLEETGRADE_VALUE("the character with the code %d", name, value);
    }
}

void fleetgrade_show_text(const char *name, const char *text) {
    int index;

    if (!text) return;
    fleetgrade_dprintf(FLEETGRADE_STDERR, "fleetgrade-value %s\t\"", name);
    for (index = 0; index < FLEETGRADE_MAX_TEXT_LENGTH && text[index]; index++) {
        fleetgrade_dprintf(FLEETGRADE_STDERR, text[index] == '\n' ? "\\n" : "%c", text[index]);
    }
    fleetgrade_dprintf(FLEETGRADE_STDERR, "\"\n");
}

void fleetgrade_show_nothing(const char *name, ...) {
    (void)name;
}

#pragma GCC diagnostic pop
#endif
