package fleetgrade;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The tracer of Java, which `languages/tracing/mod.rs` describes. It has a package of its own, since a class in a
 * student's package could not name it otherwise.
 */
public final class FleetgradeTracer {
    private static final int MAX_CHECKS = 1_000_000;

    private static final FileOutputStream STANDARD_OUTPUT = new FileOutputStream(FileDescriptor.out);
    private static final PrintStream STANDARD_ERROR = System.err;
    private static final long SHOWN_VISIT = Long.parseLong(System.getenv("FLEETGRADE_SHOWN_VISIT"));
    /** The statements that have started and not finished, with the innermost first. */
    private static final ThreadLocal<Deque<Visit>> RUNNING = ThreadLocal.withInitial(ArrayDeque::new);
    /** The writers that the program has used, and that may hold some of its output. */
    private static final Set<Flushable> WRITERS = Collections.newSetFromMap(new IdentityHashMap<>());

    /** This is negative if there is no byte to wait for, or no longer. */
    private static long wrongOffset = Long.parseLong(System.getenv("FLEETGRADE_WRONG_OFFSET"));
    private static long visitCount;
    private static long checkCount;
    /** The statement that last started or finished. */
    private static Visit latest;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(FleetgradeTracer::end));
    }

    /** One run of one statement. */
    private static final class Visit {
        long number;
        int file;
        int line;
        boolean isReturn;
    }

    public static synchronized void watch(Object receiver) {
        // A writer of the student's own would run traced statements as it is flushed.
        if (receiver instanceof Flushable && receiver.getClass().getName().startsWith("java.")) {
            WRITERS.add((Flushable) receiver);
        }
    }

    /** Returns whether the statement must now show its variables. */
    public static synchronized boolean enter(int file, int line, boolean isReturn) {
        check();
        latest = new Visit();
        latest.number = ++visitCount;
        latest.file = file;
        latest.line = line;
        latest.isReturn = isReturn;
        RUNNING.get().push(latest);
        if (latest.number == SHOWN_VISIT) {
            report("shown", latest);
        }
        return latest.number == SHOWN_VISIT;
    }

    public static synchronized void leave() {
        check();
        latest = RUNNING.get().pop();
    }

    public static void show(String name, Object value) {
        String text;
        if (value instanceof CharSequence) {
            text = "\"" + value + "\"";
        } else if (value instanceof Character) {
            text = "'" + value + "'";
        } else if (value != null && value.getClass().isArray()) {
            // Only this method takes an array of any type, and it adds a pair of brackets.
            String wrapped = Arrays.deepToString(new Object[] {value});
            text = wrapped.substring(1, wrapped.length() - 1);
        } else if (value == null || value instanceof Number || value instanceof Boolean
                || value instanceof Collection || value instanceof Map) {
            text = String.valueOf(value);
        } else {
            return;
        }
        STANDARD_ERROR.println("fleetgrade-value " + name + "\t" + text.replace("\n", "\\n"));
    }

    public static void stop() {
        STANDARD_ERROR.flush();
        Runtime.getRuntime().halt(0);
    }

    private static synchronized void end() {
        check();
        if (latest != null) {
            report("ended", latest);
        }
    }

    /** Reports the running statement, if the wrong byte has been printed since the last check. */
    private static void check() {
        if (wrongOffset < 0) {
            return;
        }
        if (++checkCount > MAX_CHECKS) {
            Runtime.getRuntime().halt(1);
        }
        if (outputLength() <= wrongOffset) {
            return;
        }
        wrongOffset = -1;
        Visit running = RUNNING.get().peek();
        if (running != null) {
            report("printed", running);
        } else if (latest != null && latest.isReturn) {
            report("returned", latest);
        }
    }

    private static long outputLength() {
        WRITERS.removeIf(writer -> !tryToFlush(writer));
        System.out.flush();
        try {
            return STANDARD_OUTPUT.getChannel().position();
        } catch (IOException closed) {
            return 0;
        }
    }

    private static boolean tryToFlush(Flushable writer) {
        try {
            writer.flush();
            return true;
        } catch (IOException | IllegalStateException closed) {
            return false;
        }
    }

    private static void report(String event, Visit visit) {
        STANDARD_ERROR.println("\nfleetgrade-trace " + event + " " + visit.number + " " + visit.file + " " + visit.line);
    }
}
