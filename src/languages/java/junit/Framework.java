package fleetgrade;

import java.util.ArrayList;
import java.util.List;

/** One version of JUnit. */
interface Framework {
    /** Lists the tests of a class, which may have none. It throws if it cannot find them all. */
    List<FoundTest> list(Class<?> testClass) throws Throwable;

    /** Runs the test that has this selector. */
    void run(String selector, Tally tally) throws Throwable;

    final class FoundTest {
        Class<?> owner;
        String method;
        /** This counts the sets of parameters from 1, and is 0 if there are none. */
        int number;
        String selector;
        String title = "";
        boolean isDisabled;
    }

    /** What happened in the run of one test. */
    final class Tally {
        boolean hasFinished;
        boolean wasSkipped;
        /** How the framework calls this set of parameters, if the test has any. */
        String parameters = "";
        final List<Throwable> errors = new ArrayList<>();
    }
}
