// advice: All the numbers can be negative.
#include <stdio.h>

int main(void) {
    int n, largest = 0, number;
    if (scanf("%d", &n) != 1) return 1;
    while (scanf("%d", &number) == 1) {
        if (number > largest) largest = number;
    }
    printf("%d\n", largest);
    return 0;
}
