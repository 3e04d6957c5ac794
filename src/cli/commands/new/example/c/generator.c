// Prints one input. The same seed and size must always give the same input.
#include <stdio.h>
#include <stdlib.h>

static unsigned long long state;

// rand() differs between machines, and this does not.
static int between(int least, int most) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return least + (int)((state >> 33) % (unsigned)(most - least + 1));
}

int main(int argc, char **argv) {
    if (argc != 3) return 1;
    state = strtoull(argv[1], NULL, 10);
    int size = atoi(argv[2]);
    int n = between(1, size < 10 ? size + 2 : size * size / 10);
    // Uniform numbers would almost never be all negative, or have their largest last.
    int most = between(0, 2) == 0 ? -1 : 10 * size;
    int largest_is_last = between(0, 2) == 0;
    printf("%d\n", n);
    for (int i = 1; i <= n; i++) {
        int number = i == n && largest_is_last ? most : between(-10 * size, most - 1);
        printf("%d%c", number, i == n ? '\n' : ' ');
    }
    return 0;
}
