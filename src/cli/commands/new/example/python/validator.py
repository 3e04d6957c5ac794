"""Exits with 0 if the input keeps the statement's rules, and otherwise says why not."""

import sys

count = int(input())
numbers = [int(word) for word in input().split()]
if not 1 <= count <= 1000 or len(numbers) != count or sys.stdin.read().strip():
    sys.exit("there must be n numbers, with n from 1 to 1000")
if any(abs(number) > 1000 for number in numbers):
    sys.exit("a number is out of range")
