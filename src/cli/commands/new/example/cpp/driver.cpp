#include <iostream>
#include <vector>

int largest(const std::vector<int> &numbers);

int main() {
    int count;
    std::cin >> count;
    std::vector<int> numbers(count);
    for (int &number : numbers) std::cin >> number;
    std::cout << largest(numbers) << '\n';
}
