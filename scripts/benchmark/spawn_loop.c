// The floor: starts each binary on each case with no confinement, limits or measurements.
// Usage: spawn_loop WORKERS CASES_FOLDER BINARY...   Prints each case that fails.
#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char output[1 << 20], answer[1 << 20];

static size_t read_all(int file, char *into) {
    size_t length = 0;
    for (ssize_t got; (got = read(file, into + length, sizeof output - length)) > 0;) length += got;
    close(file);
    return length;
}

static int passes(char *binary, const char *input) {
    int ends[2], status;
    pid_t child;
    posix_spawn_file_actions_t actions;
    if (pipe(ends)) exit(2);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, input, O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], 1);
    if (posix_spawn(&child, binary, &actions, NULL, (char *[]){binary, NULL}, (char *[]){NULL})) exit(2);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    size_t length = read_all(ends[0], output);
    waitpid(child, &status, 0);

    char path[4096];
    snprintf(path, sizeof path, "%.*sout", (int)strlen(input) - 2, input);
    return status == 0 && read_all(open(path, O_RDONLY), answer) == length && !memcmp(output, answer, length);
}

int main(int argc, char **argv) {
    int workers = atoi(argv[1]);
    char pattern[4096];
    glob_t inputs;
    snprintf(pattern, sizeof pattern, "%s/*.in", argv[2]);
    if (glob(pattern, 0, NULL, &inputs)) return 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int worker = 0; worker < workers; worker++) {
        if (fork()) continue;
        for (int binary = 3; binary < argc; binary++)
            for (size_t at = worker; at < inputs.gl_pathc; at += workers)
                if (!passes(argv[binary], inputs.gl_pathv[at])) printf("%s %s\n", argv[binary], inputs.gl_pathv[at]);
        return 0;
    }
    int failed = 0;
    for (int status; wait(&status) > 0;) failed |= status;
    return failed != 0;
}
