package fleetgrade;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Lists and runs tests with JUnit 4. A selector has the class, the method and its position among its namesakes. */
final class JUnit4 implements Framework {
    /** JUnit makes up a test of this name for a class that it cannot start. */
    private static final String START_FAILURE = "initializationError";

    @Override
    public List<FoundTest> list(Class<?> testClass) throws Throwable {
        List<FoundTest> tests = new ArrayList<>();
        if (!hasTests(testClass)) {
            return tests;
        }
        List<Description> leaves = leavesOf(testClass);
        for (Description leaf : leaves) {
            if (methodOf(leaf).equals(START_FAILURE)) {
                throw new JUnitCore().run(testClass).getFailures().get(0).getException();
            }
            FoundTest test = new FoundTest();
            test.owner = testClass;
            test.method = methodOf(leaf);
            int position = (int) tests.stream().filter(earlier -> earlier.method.equals(test.method)).count();
            test.number = leaf.getMethodName().equals(test.method) ? 0 : position + 1;
            test.selector = testClass.getName() + " " + test.method + " " + position;
            test.isDisabled = leaf.getAnnotation(Ignore.class) != null;
            tests.add(test);
        }
        return tests;
    }

    @Override
    public void run(String selector, Tally tally) throws Throwable {
        String[] words = selector.split(" ");
        Class<?> testClass = Class.forName(words[0], false, JUnit4.class.getClassLoader());
        List<Description> namesakes = leavesOf(testClass);
        if (namesakes.stream().anyMatch(leaf -> methodOf(leaf).equals(START_FAILURE))) {
            throw new JUnitCore().run(testClass).getFailures().get(0).getException();
        }
        namesakes.removeIf(leaf -> !methodOf(leaf).equals(words[1]));
        int position = Integer.parseInt(words[2]);
        if (position >= namesakes.size()) {
            return;
        }
        Description chosen = namesakes.get(position);
        tally.parameters = chosen.getMethodName().equals(words[1]) ? "" : chosen.getMethodName();

        JUnitCore core = new JUnitCore();
        core.addListener(new RunListener() {
            @Override
            public void testFinished(Description description) {
                tally.hasFinished |= description.equals(chosen);
            }

            @Override
            public void testFailure(Failure failure) {
                tally.errors.add(failure.getException());
            }

            @Override
            public void testAssumptionFailure(Failure failure) {
                tally.wasSkipped = true;
            }
        });
        core.run(Request.aClass(testClass).filterWith(chosen));
    }

    private static boolean hasTests(Class<?> testClass) {
        for (Class<?> owner = testClass; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Test.class)) {
                    return true;
                }
            }
        }
        return junit.framework.TestCase.class.isAssignableFrom(testClass);
    }

    private static List<Description> leavesOf(Class<?> testClass) {
        List<Description> leaves = new ArrayList<>();
        addLeaves(Request.aClass(testClass).getRunner().getDescription(), leaves);
        return leaves;
    }

    private static void addLeaves(Description description, List<Description> leaves) {
        // A class that is ignored as a whole is a leaf with no method.
        if (description.isTest() && description.getMethodName() != null) {
            leaves.add(description);
        }
        description.getChildren().forEach(child -> addLeaves(child, leaves));
    }

    /** The {@code adds} of both {@code adds} and {@code adds[2]}. */
    private static String methodOf(Description leaf) {
        return leaf.getMethodName().split("[\\[( ]")[0];
    }
}
