import unittest

from largest import largest


class TestLargest(unittest.TestCase):
    # Students may see a test whose name starts with `test_sample`. Any other test is hidden.
    def test_sample(self):
        """The largest number is in the middle."""
        self.assertEqual(largest([3, 9, 4]), 9)

    def test_negative(self):
        """All the numbers are negative."""
        self.assertEqual(largest([-7, -2, -5]), -2)

    def test_last(self):
        """The largest number comes last."""
        self.assertEqual(largest([1, 2, 8]), 8)
