// Exits with 0 if the input keeps the statement's rules, and otherwise says why not.
#include <stdio.h>

static int reject(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    return 1;
}

int main(void) {
    int n, number;
    char extra;
    if (scanf("%d", &n) != 1 || n < 1 || n > 1000) return reject("n must be from 1 to 1000");
    for (int i = 0; i < n; i++) {
        if (scanf("%d", &number) != 1) return reject("there are fewer than n numbers");
        if (number < -1000 || number > 1000) return reject("a number is out of range");
    }
    if (scanf(" %c", &extra) == 1) return reject("something follows the n numbers");
    return 0;
}
