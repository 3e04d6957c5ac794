package fleetgrade;

import fleetgrade.Framework.FoundTest;
import fleetgrade.Framework.Tally;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.TreeSet;

/**
 * Runs one of the teacher's tests on the student's classes, or lists the tests of one file.
 *
 * <p>The request comes on standard input: a secret on one line, and then what to do. The reply goes into a file, with
 * that secret. The student's code starts only when the input is closed, so it cannot write a reply of its own.
 */
public final class TestRun {
    private static final String[] FRAMEWORKS = {"JUnit4", "JUnit5"};
    private static final int MAX_FRAMES = 30;
    private static final String LIBRARY_CLASS =
            "(java|jdk|sun|junit|fleetgrade|org\\.(junit|opentest4j|assertj|hamcrest))\\..*|FleetgradeServer";

    /** What {@code TestCompiler} found out. */
    private final Properties notes = new Properties();
    /** The student's code may replace System.err. */
    private final PrintStream standardError = System.err;
    /** Whether {@code FleetgradeServer} has started this run, and can go on to another test after it. */
    private boolean mayReuseJvm = Boolean.getBoolean("fleetgrade.warm-tests");

    public static void main(String[] arguments) throws IOException {
        String[] request = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n", 2);
        System.in.close();
        System.setIn(java.io.InputStream.nullInputStream());
        // Maven and Gradle turn on `assert`, on which a test may rely.
        TestRun.class.getClassLoader().setDefaultAssertionStatus(true);
        PrintStream standardOutput = System.out;

        TestRun run = new TestRun();
        run.notes.load(new InputStreamReader(TestRun.class.getResourceAsStream("notes.properties"), StandardCharsets.UTF_8));
        String[] words = request[1].split(" ", 2);
        String fields = words[0].equals("list") ? run.list(words[1]) : run.runTest(words[0], words[1]);
        Files.writeString(Path.of("fleetgrade-reply.json"), "{" + field("secret", request[0]) + "," + fields + "}");
        standardOutput.flush();
        if (!run.mayReuseJvm) {
            // Threads and shutdown hooks that the student's code has left are no part of the test.
            Runtime.getRuntime().halt(0);
        }
    }

    /** Returns null for a version of JUnit that the tests do not use. */
    private static Framework framework(String name) throws ReflectiveOperationException {
        if (TestRun.class.getResource(name + ".class") == null) {
            return null;
        }
        return (Framework) Class.forName("fleetgrade." + name).getDeclaredConstructor().newInstance();
    }

    private List<String> notesOfKind(String kind) {
        List<String> names = new ArrayList<>();
        for (String key : new TreeSet<>(notes.stringPropertyNames())) {
            if (key.startsWith(kind + " ")) {
                names.add(key.substring(kind.length() + 1));
            }
        }
        return names;
    }

    private String list(String file) {
        List<String> tests = new ArrayList<>();
        String error = "";
        try {
            for (String name : notesOfKind("class")) {
                if (("/" + notes.getProperty("class " + name)).endsWith("/" + file)) {
                    addTests(file, Class.forName(name, false, TestRun.class.getClassLoader()), tests);
                }
            }
        } catch (Throwable failure) {
            error = describe(failure);
        }
        for (String name : notesOfKind("cut")) {
            error = name + ": " + notes.getProperty("cut " + name).split(" ", 3)[2];
        }
        List<String> absent = new ArrayList<>();
        notesOfKind("absent").forEach(name -> absent.add(quote(name + ".java")));
        return "\"tests\":" + tests + ",\"absent\":" + absent + "," + field("error", error);
    }

    private void addTests(String file, Class<?> testClass, List<String> tests) throws Throwable {
        for (String name : FRAMEWORKS) {
            Framework framework = framework(name);
            if (framework != null && !Modifier.isAbstract(testClass.getModifiers())) {
                framework.list(testClass).forEach(test -> tests.add(toJson(file, name, test)));
            }
        }
        for (Class<?> inner : testClass.getDeclaredClasses()) {
            if (Modifier.isStatic(inner.getModifiers())) {
                addTests(file, inner, tests);
            }
        }
    }

    private static String toJson(String file, String frameworkName, FoundTest test) {
        List<String> classes = new ArrayList<>();
        for (Class<?> owner = test.owner; owner != null; owner = owner.getEnclosingClass()) {
            classes.add(0, quote(owner.getSimpleName()));
        }
        return "{" + String.join(",", field("file", file), "\"classes\":" + classes, field("function", test.method),
                "\"number\":" + test.number, field("selector", frameworkName + " " + test.selector),
                field("title", test.title), "\"is_disabled\":" + test.isDisabled) + "}";
    }

    private String runTest(String frameworkName, String selector) {
        Tally tally = new Tally();
        try {
            framework(frameworkName).run(selector, tally);
        } catch (Throwable error) {
            tally.errors.add(error);
        }
        // An error such as a stack overflow can leave Java's library half set up.
        mayReuseJvm &= tally.errors.stream().noneMatch(error -> error instanceof VirtualMachineError);
        if (!tally.hasFinished) {
            raiseIfCut(selector);
        }
        Unfit unfit = Unfit.first;
        if (unfit != null) {
            String details = "The test does not compile with this code:\n" + unfit.getMessage();
            return String.join(",", field("status", unfit.isMissing ? "missing" : "unfit"), field("name", unfit.name),
                    field("details", details));
        }
        if (tally.errors.isEmpty()) {
            return field("status", tally.wasSkipped ? "skipped" : tally.hasFinished ? "passed" : "absent");
        }

        Throwable error = tally.errors.get(0);
        String status = statusFor(error);
        if (status.equals("crashed")) {
            // fleetgrade reads the kind of error and the student's line from here, as for any program.
            standardError.println("Exception in thread \"main\" " + describe(error));
        }
        String headline = String.valueOf(error.getMessage()).strip().replaceAll("\\s+", " ");
        String parameters = tally.parameters.isEmpty() ? "" : "As " + tally.parameters + ":\n";
        return String.join(",", field("status", status), field("headline", error.getMessage() == null ? "" : headline),
                field("details", parameters + describe(error)));
    }

    /** A test is cut out whole if its head, or that of its class, names something that is missing. */
    private void raiseIfCut(String selector) {
        for (String name : notesOfKind("cut")) {
            if (List.of(selector.split("\\W+")).contains(name)) {
                String[] cause = notes.getProperty("cut " + name).split(" ", 3);
                Unfit.raise(Boolean.parseBoolean(cause[0]), cause[1], cause[2]);
            }
        }
    }

    private static String statusFor(Throwable error) {
        String message = String.valueOf(error.getMessage());
        if (message.matches("(?s).*(timed out after|exceeded timeout of) \\d.*")) {
            return "timed-out";
        }
        return error instanceof AssertionError ? "failed" : "crashed";
    }

    /** A stack trace with only the teacher's and the student's lines. */
    private static String describe(Throwable error) {
        StringBuilder text = new StringBuilder(error.toString());
        int frameCount = 0;
        for (StackTraceElement frame : error.getStackTrace()) {
            if (!frame.getClassName().matches(LIBRARY_CLASS) && frameCount++ < MAX_FRAMES) {
                text.append("\n    at " + frame.getClassName() + "." + frame.getMethodName());
                text.append("(" + frame.getFileName() + ":" + frame.getLineNumber() + ")");
            }
        }
        Throwable cause = error.getCause();
        boolean hasPlainCause = cause != null && cause.getCause() != error;
        return hasPlainCause ? text + "\nCaused by: " + describe(cause) : text.toString();
    }

    private static String field(String name, String value) {
        return quote(name) + ":" + quote(value);
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().forEach(code -> {
            if (code < ' ' || code == '"' || code == '\\') {
                quoted.append(String.format("\\u%04x", code));
            } else {
                // Half of a pair of surrogates is no character, and cannot be written.
                quoted.appendCodePoint(Character.getType(code) == Character.SURROGATE ? '?' : code);
            }
        });
        return quoted + "\"";
    }
}
