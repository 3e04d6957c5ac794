/**
 * Shows where a slow Java program spends its time.
 *
 * <p>This runs the class that its first argument names. After a delay it takes a few samples of the
 * program's stack, prints them to standard error, and ends the program.
 */
public class FleetgradeSampler {
    private static final int SAMPLE_COUNT = 8;
    private static final int SAMPLE_INTERVAL_MILLIS = 7;
    private static final int MAX_FRAMES_SHOWN = 12;
    /** Sampling starts this much later than asked, since a program first has to load its classes. */
    private static final int CLASS_LOADING_MILLIS = 500;
    /** Matches the name of a class in Java's own library, such as java.util.Scanner. */
    private static final String LIBRARY_CLASS = "(java|jdk|sun)\\..*";

    public static void main(String[] arguments) throws Exception {
        final Thread programThread = Thread.currentThread();
        Thread sampler = new Thread(() -> sampleAndHalt(programThread));
        sampler.setDaemon(true);
        sampler.start();

        String[] programArguments = java.util.Arrays.copyOfRange(arguments, 1, arguments.length);
        java.lang.reflect.Method main = Class.forName(arguments[0]).getDeclaredMethod("main", String[].class);
        main.setAccessible(true);
        // The method is static, so it is called on no object.
        main.invoke(null, (Object) programArguments);
    }

    static void sampleAndHalt(Thread programThread) {
        // The stream is saved now, because the program may replace System.err.
        java.io.PrintStream standardError = System.err;
        StringBuilder report = new StringBuilder();
        try {
            long delayMillis = Long.parseLong(System.getenv("FLEETGRADE_SAMPLE_MS"));
            Thread.sleep(CLASS_LOADING_MILLIS + delayMillis);
            for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
                appendSample(report, programThread);
                Thread.sleep(SAMPLE_INTERVAL_MILLIS);
            }
        } catch (InterruptedException interruption) {
            return;
        }
        standardError.print(report);
        standardError.flush();
        Runtime.getRuntime().halt(1);
    }

    /** Appends the innermost frames of the thread's stack, apart from those in Java's own library. */
    private static void appendSample(StringBuilder report, Thread programThread) {
        // fleetgrade looks for this line to find where a sample starts.
        report.append("\nfleetgrade-sample\n");
        int shownCount = 0;
        for (StackTraceElement frame : programThread.getStackTrace()) {
            boolean isInLibrary = frame.getClassName().matches(LIBRARY_CLASS);
            if (!isInLibrary && shownCount < MAX_FRAMES_SHOWN) {
                report.append("at (" + frame.getFileName() + ":" + frame.getLineNumber() + ")\n");
                shownCount++;
            }
        }
    }
}
