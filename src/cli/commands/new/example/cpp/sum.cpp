#include <iostream>
int main() {
    long long n, sum = 0, number;
    std::cin >> n;
    for (int i = 0; i < n && std::cin >> number; i++) sum += number;
    std::cout << sum << '\n';
}
