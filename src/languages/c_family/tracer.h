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

void fleetgrade_exit(int code) FLEETGRADE_LIBRARY("_Exit");

/* One run of one statement. A `line` of 0 means that there is none. */
struct fleetgrade_visit {
    long number;
    int file;
    int line;
    int is_return;
};

/* `tracer_runtime.h` defines these. It follows this file, which makes them static, or else is linked in. */
#ifndef FLEETGRADE_LINKAGE
#define FLEETGRADE_LINKAGE
#endif
FLEETGRADE_LINKAGE int fleetgrade_is_shown(void);
FLEETGRADE_LINKAGE struct fleetgrade_visit fleetgrade_enter(int file, int line, int is_return);
FLEETGRADE_LINKAGE void fleetgrade_leave(struct fleetgrade_visit *outer);
FLEETGRADE_LINKAGE void fleetgrade_show_signed(const char *name, long long value);
FLEETGRADE_LINKAGE void fleetgrade_show_unsigned(const char *name, unsigned long long value);
FLEETGRADE_LINKAGE void fleetgrade_show_float(const char *name, float value);
FLEETGRADE_LINKAGE void fleetgrade_show_double(const char *name, long double value);
FLEETGRADE_LINKAGE void fleetgrade_show_char(const char *name, char value);
FLEETGRADE_LINKAGE void fleetgrade_show_text(const char *name, const char *text);
FLEETGRADE_LINKAGE void fleetgrade_show_nothing(const char *name, ...);

/* This opens the block around a statement. `cleanup` is called however the block is left. */
#define FLEETGRADE_STATEMENT(file, line, is_return) \
    struct fleetgrade_visit fleetgrade_outer __attribute__((cleanup(fleetgrade_leave), unused)) = \
        fleetgrade_enter(file, line, is_return);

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
