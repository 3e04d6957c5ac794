/* The tracer of C and C++, which `languages/tracing/mod.rs` describes. It is put at the top of each of
 * the student's files, so it works under any build command.
 *
 * It includes no header, since a header could clash with the student's own names. */

#ifndef FLEETGRADE_TRACER
#define FLEETGRADE_TRACER

/* The program may be built with `-Werror`. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wlong-long"

/* This gives a function of the C library another name. On macOS the linker's names have a prefix. */
#define FLEETGRADE_QUOTE(text) #text
#define FLEETGRADE_PREFIXED(prefix, name) __asm__(FLEETGRADE_QUOTE(prefix) name)
#define FLEETGRADE_LIBRARY(name) FLEETGRADE_PREFIXED(__USER_LABEL_PREFIX__, name)

int fleetgrade_fflush(void *stream) FLEETGRADE_LIBRARY("fflush");
long fleetgrade_lseek(int descriptor, long offset, int origin) FLEETGRADE_LIBRARY("lseek");
int fleetgrade_dprintf(int descriptor, const char *format, ...) FLEETGRADE_LIBRARY("dprintf");
char *fleetgrade_getenv(const char *name) FLEETGRADE_LIBRARY("getenv");
long fleetgrade_strtol(const char *text, char **end, int base) FLEETGRADE_LIBRARY("strtol");
double fleetgrade_strtod(const char *text, char **end) FLEETGRADE_LIBRARY("strtod");
int fleetgrade_snprintf(char *text, unsigned long size, const char *format, ...) FLEETGRADE_LIBRARY("snprintf");
void fleetgrade_exit(int code) FLEETGRADE_LIBRARY("_Exit");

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

/* One run of one statement. A `line` of 0 means that there is none. */
struct fleetgrade_visit {
    long number;
    int file;
    int line;
    int is_return;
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

static int fleetgrade_is_shown(void) {
    return fleetgrade_running.number == fleetgrade_state.shown_visit;
}

/* Returns the statement within which this one runs. */
static struct fleetgrade_visit fleetgrade_enter(int file, int line, int is_return) {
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

static void fleetgrade_leave(struct fleetgrade_visit *outer) {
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

/* This opens the block around a statement. `cleanup` is called however the block is left. */
#define FLEETGRADE_STATEMENT(file, line, is_return) \
    struct fleetgrade_visit fleetgrade_outer __attribute__((cleanup(fleetgrade_leave), unused)) = \
        fleetgrade_enter(file, line, is_return);

#define FLEETGRADE_VALUE(format, name, value) \
    fleetgrade_dprintf(FLEETGRADE_STDERR, "fleetgrade-value %s\t" format "\n", name, value)

static void fleetgrade_show_signed(const char *name, long long value) {
    FLEETGRADE_VALUE("%lld", name, value);
}

static void fleetgrade_show_unsigned(const char *name, unsigned long long value) {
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

static void fleetgrade_show_float(const char *name, float value) {
    fleetgrade_show_digits(name, (double)value, 1);
}

static void fleetgrade_show_double(const char *name, long double value) {
    fleetgrade_show_digits(name, (double)value, 0);
}

static void fleetgrade_show_char(const char *name, char value) {
    if (value >= ' ' && value <= '~') {
        FLEETGRADE_VALUE("'%c'", name, value);
    } else {
        FLEETGRADE_VALUE("the character with the code %d", name, value);
    }
}

static void fleetgrade_show_text(const char *name, const char *text) {
    int index;

    if (!text) return;
    fleetgrade_dprintf(FLEETGRADE_STDERR, "fleetgrade-value %s\t\"", name);
    for (index = 0; index < FLEETGRADE_MAX_TEXT_LENGTH && text[index]; index++) {
        fleetgrade_dprintf(FLEETGRADE_STDERR, text[index] == '\n' ? "\\n" : "%c", text[index]);
    }
    fleetgrade_dprintf(FLEETGRADE_STDERR, "\"\n");
}

static void fleetgrade_show_nothing(const char *name, ...) {
    (void)name;
}

/* Each type that can be shown, with the function that shows it. */
#define FLEETGRADE_SHOWN_TYPES(entry) \
    entry(char, char) entry(short, signed) entry(int, signed) entry(long, signed) entry(long long, signed) \
    entry(unsigned char, unsigned) entry(unsigned short, unsigned) entry(unsigned, unsigned) \
    entry(unsigned long, unsigned) entry(unsigned long long, unsigned) \
    entry(float, float) entry(double, double) entry(long double, double) \
    entry(char *, text) entry(const char *, text)

#ifdef __cplusplus
extern "C++" {
#define FLEETGRADE_OVERLOAD(type, kind) \
    static void fleetgrade_show(const char *name, type value) { fleetgrade_show_##kind(name, value); }
FLEETGRADE_SHOWN_TYPES(FLEETGRADE_OVERLOAD)
FLEETGRADE_OVERLOAD(bool, signed)

template <class Other> static void fleetgrade_show(const char *, const Other &) {}

/* A string's type is a template with three arguments, and has a `c_str`. */
#if __cplusplus >= 201103L
template <template <class...> class Text, class Traits, class Allocator>
static auto fleetgrade_show(const char *name, const Text<char, Traits, Allocator> &text)
    -> decltype(text.c_str(), void()) {
    fleetgrade_show_text(name, text.c_str());
}
#endif
}
#define FLEETGRADE_SHOW(name, value) fleetgrade_show(name, value);
#else
#define FLEETGRADE_CHOICE(type, kind) type: fleetgrade_show_##kind,
#define FLEETGRADE_SHOW(name, value) \
    __extension__ _Generic((value), FLEETGRADE_SHOWN_TYPES(FLEETGRADE_CHOICE) default: fleetgrade_show_nothing)(name, value);
#endif

#pragma GCC diagnostic pop
#endif
