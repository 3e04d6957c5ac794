#include <vector>

int largest(const std::vector<int> &numbers) {
    int best = numbers[0];
    for (std::size_t i = 0; i < numbers.size(); i++) {
        if (numbers[i] > best) best = numbers[i];
    }
    return best;
}
