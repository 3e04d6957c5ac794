"""Prints one input. The same seed and size must always give the same input."""

import random
import sys

seed, size = map(int, sys.argv[1:])
random.seed(seed)
count = random.randint(1, size + 2 if size < 10 else size * size // 10)
# Uniform numbers would almost never be all negative, or have their largest last.
most = random.choice([-1, 10 * size, 10 * size])
numbers = [random.randint(-10 * size, most - 1) for _ in range(count)]
if random.random() < 1 / 3:
    numbers[-1] = most
print(count)
print(*numbers)
