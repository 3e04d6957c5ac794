#include <iostream>
#include <string>
#include <vector>
using namespace std;

// A plain solution, from which the benchmark makes its classes.
int main() {
    int rows, columns, column;
    cin >> rows >> columns;
    vector<string> grid(rows);
    for (string& row : grid) cin >> row;
    for (char letter; cin >> letter >> column;) {
        string& row = grid[letter - 'a'];
        const char* word = "aigua";
        if (row[column] != '.') {
            row[column] = 'T';
            int left = column, right = column;
            while (row[left] == 'T') left--;
            while (row[right] == 'T') right++;
            bool sunk = row[left] == '.' && row[right] == '.';
            for (int at = left; sunk && at < right; at++) row[at] = '.';
            word = sunk ? "enfonsat" : "tocat";
        }
        cout << letter << column << ": " << word << '\n';
    }
    cout << '\n';
    for (string& row : grid) cout << row << '\n';
}
