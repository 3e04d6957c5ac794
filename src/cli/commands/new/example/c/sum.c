#include <stdio.h>
int main(void) {
    long long n, sum = 0, number;
    scanf("%lld", &n);
    for (int i = 0; i < n && scanf("%lld", &number) == 1; i++) sum += number;
    printf("%lld\n", sum);
}
