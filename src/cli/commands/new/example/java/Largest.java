class Largest {
    static int largest(int[] numbers) {
        int best = numbers[0];
        for (int i = 0; i < numbers.length; i++) {
            if (numbers[i] > best) best = numbers[i];
        }
        return best;
    }
}
