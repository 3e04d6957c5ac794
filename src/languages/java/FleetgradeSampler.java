import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.TimeUnit;

/**
 * Shows where a slow Java program spends its time.
 *
 * <p>This runs the class that its first argument names. Once a thread has used enough processor time, it takes a few
 * samples of that thread's stack, prints them to standard error, and ends the program.
 */
public class FleetgradeSampler {
    private static final int SAMPLE_COUNT = 8;
    private static final int SAMPLE_INTERVAL_MILLIS = 7;
    private static final int MAX_FRAMES_SHOWN = 12;
    /** Sampling starts this much later than asked, since a program first has to load its classes. */
    private static final int CLASS_LOADING_MILLIS = 500;
    /** Matches the name of a class in Java's own library, such as java.util.Scanner. */
    private static final String LIBRARY_CLASS = "(java|jdk|sun)\\..*";

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    public static void main(String[] arguments) throws Exception {
        // The stream is saved now, because the program may replace System.err.
        java.io.PrintStream standardError = System.err;
        Thread sampler = new Thread(() -> sampleAndHalt(standardError));
        sampler.setDaemon(true);
        sampler.start();

        String[] programArguments = java.util.Arrays.copyOfRange(arguments, 1, arguments.length);
        runMain(Class.forName(arguments[0]), programArguments);
    }

    /** Starts a program as Java 25 does. Its main need not be static, and need not take the arguments. */
    private static void runMain(Class<?> mainClass, String[] arguments) throws Exception {
        Method main = findMain(mainClass, String[].class);
        Object[] parameters = {arguments};
        if (main == null) {
            main = findMain(mainClass);
            parameters = new Object[0];
        }

        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = mainClass.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.setAccessible(true);
        main.invoke(instance, parameters);
    }

    /** Returns the main with these parameters that a class declares or inherits, or null if it has none. */
    private static Method findMain(Class<?> mainClass, Class<?>... parameterTypes) {
        for (Class<?> owner = mainClass; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                boolean fits = java.util.Arrays.equals(method.getParameterTypes(), parameterTypes);
                if (fits && method.getName().equals("main") && !Modifier.isPrivate(method.getModifiers())) {
                    return method;
                }
            }
        }
        return null;
    }

    private static void sampleAndHalt(java.io.PrintStream standardError) {
        StringBuilder report = new StringBuilder();
        try {
            long dueMillis = CLASS_LOADING_MILLIS + Long.parseLong(System.getenv("FLEETGRADE_SAMPLE_MS"));
            for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
                long threadId = awaitThreadThatHasUsed(dueMillis);
                dueMillis = usedMillis(threadId) + SAMPLE_INTERVAL_MILLIS;
                appendSample(report, THREADS.getThreadInfo(threadId, Integer.MAX_VALUE));
            }
        } catch (InterruptedException interruption) {
            return;
        }
        standardError.print(report);
        standardError.flush();
        Runtime.getRuntime().halt(1);
    }

    /** Waits until some thread has used this much processor time, and returns that thread's id. */
    private static long awaitThreadThatHasUsed(long millis) throws InterruptedException {
        while (true) {
            for (long threadId : THREADS.getAllThreadIds()) {
                if (usedMillis(threadId) >= millis) {
                    return threadId;
                }
            }
            Thread.sleep(SAMPLE_INTERVAL_MILLIS);
        }
    }

    private static long usedMillis(long threadId) {
        return TimeUnit.NANOSECONDS.toMillis(THREADS.getThreadCpuTime(threadId));
    }

    /** Appends the innermost frames of a thread's stack, apart from those in Java's own library. */
    private static void appendSample(StringBuilder report, ThreadInfo thread) {
        boolean hasEnded = thread == null;
        if (hasEnded) {
            return;
        }
        // fleetgrade looks for this line to find where a sample starts.
        report.append("\nfleetgrade-sample\n");
        int shownCount = 0;
        for (StackTraceElement frame : thread.getStackTrace()) {
            boolean isInLibrary = frame.getClassName().matches(LIBRARY_CLASS);
            if (!isInLibrary && shownCount < MAX_FRAMES_SHOWN) {
                report.append("at (" + frame.getFileName() + ":" + frame.getLineNumber() + ")\n");
                shownCount++;
            }
        }
    }
}
