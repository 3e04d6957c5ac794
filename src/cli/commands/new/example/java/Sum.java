public class Sum {
    public static void main(String[] arguments) {
        var input = new java.util.Scanner(System.in);
        int n = input.nextInt();
        System.out.println(input.tokens().limit(n).mapToLong(Long::parseLong).sum());
    }
}
