#include <stdio.h>

/* Reads some marks, and prints their mean, the highest, and how many are below the mean. */
int main(void) {
    int marks[100];
    int count, i;
    int total = 0;
    int below = 0;
    int highest;
    double mean;

    scanf("%d", &count);
    for (i = 0; i < count; i++) {
        scanf("%d", &marks[i]);
        total += marks[i];
    }
    if (count == 0) {
        printf("No marks\n");
        return 0;
    }
    mean = (double)total / count;
    highest = marks[0];
    i = 0;
    while (i < count) {
        if (marks[i] > highest) highest = marks[i];
        if (marks[i] < mean) below++;
        i++;
    }
    printf("Mean: %.2f\n", mean);
    printf("Highest: %d\n", highest);
    printf("Below the mean: %d\n", below);
    return 0;
}
