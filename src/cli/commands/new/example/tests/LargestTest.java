import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

class LargestTest {
    // Students may see a test whose name starts with `sample`. Any other test is hidden.
    @Test
    @DisplayName("The largest number is in the middle.")
    void sample() {
        assertEquals(9, Largest.largest(new int[] {3, 9, 4}));
    }

    @Test
    @DisplayName("All the numbers are negative.")
    void negative() {
        assertEquals(-2, Largest.largest(new int[] {-7, -2, -5}));
    }

    @Test
    @DisplayName("The largest number comes last.")
    void last() {
        assertEquals(8, Largest.largest(new int[] {1, 2, 8}));
    }
}
