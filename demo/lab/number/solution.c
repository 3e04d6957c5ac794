#include <stdio.h>

int main(int argc, char **argv) {
    FILE *from = argc == 3 ? fopen(argv[1], "r") : NULL;
    if (!from) return 1;
    FILE *to = fopen(argv[2], "w");
    char line[1000];
    int count = 0;
    while (fgets(line, sizeof line, from)) fprintf(to, "%d %s", ++count, line);
    printf("%d lines\n", count);
    return fclose(to);
}
