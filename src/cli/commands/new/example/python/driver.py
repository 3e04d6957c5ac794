from largest import largest

input()
print(largest([int(word) for word in input().split()]))
