// Prints a report in TAP. Students may see the message of a test whose name starts with `sample`.
#include <stdio.h>

int largest(const int numbers[], int count);

static void check(const char *name, int got, int wanted) {
    printf("%sok - %s\n", got == wanted ? "" : "not ", name);
    printf("# got %d, and wanted %d\n", got, wanted);
    fflush(stdout);
}

int main(void) {
    check("sample", largest((int[]){3, 9, 4}, 3), 9);
    check("negative", largest((int[]){-7, -2, -5}, 3), -2);
    check("last", largest((int[]){1, 2, 8}, 3), 8);
}
