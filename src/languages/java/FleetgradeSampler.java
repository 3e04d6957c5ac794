/** Runs the class in its first argument, and says where it is at a few moments before it is stopped. */
public class FleetgradeSampler {
    public static void main(String[] arguments) throws Exception {
        final Thread program = Thread.currentThread();
        Thread watcher = new Thread(() -> watch(program));
        watcher.setDaemon(true);
        watcher.start();
        java.lang.reflect.Method main = Class.forName(arguments[0]).getDeclaredMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) java.util.Arrays.copyOfRange(arguments, 1, arguments.length));
    }

    static void watch(Thread program) {
        java.io.PrintStream report = System.err;
        StringBuilder samples = new StringBuilder();
        try {
            // The first few hundred milliseconds go to loading classes.
            Thread.sleep(500 + Long.parseLong(System.getenv("FLEETGRADE_SAMPLE_MS")));
            for (int sample = 0; sample < 8; sample++, Thread.sleep(7)) {
                samples.append("\nfleetgrade-sample\n");
                int shown = 0;
                for (StackTraceElement frame : program.getStackTrace()) {
                    if (!frame.getClassName().matches("(java|jdk|sun)\\..*") && shown++ < 12) {
                        samples.append("at (" + frame.getFileName() + ":" + frame.getLineNumber() + ")\n");
                    }
                }
            }
        } catch (InterruptedException stopped) {
            return;
        }
        report.print(samples);
        report.flush();
        Runtime.getRuntime().halt(1);
    }
}
