// Prints a report in TAP. Students may see the message of a test whose name starts with `sample`.
#include <iostream>
#include <vector>

int largest(const std::vector<int> &numbers);

static void check(const char *name, int got, int wanted) {
    std::cout << (got == wanted ? "" : "not ") << "ok - " << name << "\n";
    std::cout << "# got " << got << ", and wanted " << wanted << std::endl;
}

int main() {
    check("sample", largest({3, 9, 4}), 9);
    check("negative", largest({-7, -2, -5}), -2);
    check("last", largest({1, 2, 8}), 8);
}
