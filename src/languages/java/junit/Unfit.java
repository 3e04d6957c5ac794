package fleetgrade;

/** Takes the place of a piece of the tests that does not compile with the student's classes. */
public final class Unfit extends Error {
    private static final long serialVersionUID = 1L;

    /** A test may catch this error, and must fail all the same. */
    static volatile Unfit first;

    /** Whether the student's code lacks the name altogether. Otherwise it has the name in another form. */
    final boolean isMissing;

    final String name;

    private Unfit(boolean isMissing, String name, String compilerMessage) {
        super(compilerMessage);
        this.isMissing = isMissing;
        this.name = name;
    }

    public static Unfit raise(boolean isMissing, String name, String compilerMessage) {
        Unfit error = new Unfit(isMissing, name, compilerMessage);
        if (first == null) {
            first = error;
        }
        return error;
    }
}
