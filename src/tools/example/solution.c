#include <stdio.h>

int main(void) {
    int n, largest, number;
    if (scanf("%d %d", &n, &largest) != 2) return 1;
    for (int i = 1; i < n && scanf("%d", &number) == 1; i++) {
        if (number > largest) largest = number;
    }
    printf("%d\n", largest);
    return 0;
}
