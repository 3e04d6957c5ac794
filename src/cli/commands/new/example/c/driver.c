#include <stdio.h>

int largest(const int numbers[], int count);

int main(void) {
    int count, numbers[1000];
    if (scanf("%d", &count) != 1) return 1;
    for (int i = 0; i < count; i++) {
        if (scanf("%d", &numbers[i]) != 1) return 1;
    }
    printf("%d\n", largest(numbers, count));
    return 0;
}
