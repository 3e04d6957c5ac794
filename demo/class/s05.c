#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int rows, cols;
    if (scanf("%d %d", &rows, &cols) != 2) return 1;
    char **grid = malloc(rows * sizeof *grid);
    for (int r = 0; r < rows; r++) {
        grid[r] = malloc(cols + 1);
        if (scanf("%s", grid[r]) != 1) return 1;
    }

    char letter;
    int col;
    while (scanf(" %c%d", &letter, &col) == 2) {
        char *row = grid[letter - 'a'];
        const char *word = "aigua";
        if (row[col] != '.') {
            row[col] = 'T';
            int left = col, right = col;
            while (row[left] == 'T') left--;
            while (row[right] == 'T') right++;
            word = "tocat";
            if (row[left] == '.' && row[right] == '.') {
                for (int c = left + 1; c < right; c++) row[c] = '.';
                word = "enfonsat";
            }
        }
        printf("%c%d: %s\n", letter, col, word);
    }

    for (int r = 0; r < rows; r++) puts(grid[r]);
    return 0;
}
