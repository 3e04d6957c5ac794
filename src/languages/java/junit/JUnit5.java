package fleetgrade;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Lists and runs tests with JUnit 5. A selector is JUnit's unique id of a test. */
final class JUnit5 implements Framework {
    /** JUnit finds the sets of parameters only as it runs, so listing is a run of the whole class. */
    @Override
    public List<FoundTest> list(Class<?> testClass) throws Throwable {
        Survey survey = new Survey();
        execute(DiscoverySelectors.selectClass(testClass), survey);
        List<FoundTest> tests = new ArrayList<>();
        for (TestIdentifier root : survey.plan.getRoots()) {
            survey.addTests(root, false, tests);
        }
        return tests;
    }

    @Override
    public void run(String selector, Tally tally) {
        execute(DiscoverySelectors.selectUniqueId(selector), new TestExecutionListener() {
            @Override
            public void executionSkipped(TestIdentifier identifier, String reason) {
                tally.wasSkipped = true;
            }

            @Override
            public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
                boolean isChosen = identifier.getUniqueId().equals(selector);
                tally.hasFinished |= isChosen;
                if (isChosen && selector.matches(".*#\\d+]")) {
                    tally.parameters = identifier.getDisplayName();
                }
                if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                    tally.wasSkipped = true;
                } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                    tally.errors.add(result.getThrowable().orElseGet(AssertionError::new));
                }
            }
        });
    }

    /** A jar of the student's could bring an engine, a listener or settings, so none is looked for. */
    private static void execute(DiscoverySelector selector, TestExecutionListener listener) {
        LauncherConfig config = LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false)
                .enableTestExecutionListenerAutoRegistration(false)
                .enablePostDiscoveryFilterAutoRegistration(false)
                .addTestEngines(new JupiterTestEngine())
                .build();
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .enableImplicitConfigurationParameters(false)
                .selectors(selector);
        LauncherFactory.create(config).execute(request.build(), listener);
    }

    private static final class Survey implements TestExecutionListener {
        TestPlan plan;
        final List<TestIdentifier> madeWhileRunning = new ArrayList<>();
        final Set<TestIdentifier> skipped = new HashSet<>();
        final Map<String, Throwable> errorsById = new HashMap<>();

        @Override
        public void testPlanExecutionStarted(TestPlan startedPlan) {
            plan = startedPlan;
        }

        @Override
        public void dynamicTestRegistered(TestIdentifier identifier) {
            madeWhileRunning.add(identifier);
        }

        @Override
        public void executionSkipped(TestIdentifier identifier, String reason) {
            skipped.add(identifier);
        }

        @Override
        public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
            result.getThrowable().ifPresent(error -> errorsById.put(identifier.getUniqueId(), error));
        }

        void addTests(TestIdentifier node, boolean isInSkipped, List<FoundTest> tests) throws Throwable {
            boolean isSkipped = isInSkipped || skipped.contains(node);
            if (!(node.getSource().orElse(null) instanceof MethodSource)) {
                for (TestIdentifier child : plan.getChildren(node)) {
                    addTests(child, isSkipped, tests);
                }
                return;
            }
            FoundTest whole = describe(node, node, isSkipped);
            if (node.isTest() || whole.isDisabled) {
                tests.add(whole);
                return;
            }
            int number = 0;
            for (TestIdentifier part : madeWhileRunning) {
                if (part.isTest() && part.getUniqueId().startsWith(node.getUniqueId())) {
                    FoundTest test = describe(node, part, skipped.contains(part));
                    test.number = ++number;
                    tests.add(test);
                }
            }
            for (String id : errorsById.keySet()) {
                if (id.equals(node.getUniqueId()) || (number == 0 && node.getUniqueId().startsWith(id))) {
                    throw errorsById.get(id);
                }
            }
        }

        private static FoundTest describe(TestIdentifier methodNode, TestIdentifier node, boolean isSkipped) {
            MethodSource source = (MethodSource) methodNode.getSource().get();
            Method method = source.getJavaMethod();
            FoundTest test = new FoundTest();
            test.owner = source.getJavaClass();
            test.method = method.getName();
            test.selector = node.getUniqueId();
            test.title = method.isAnnotationPresent(DisplayName.class) ? methodNode.getDisplayName() : "";
            test.isDisabled = isSkipped || method.isAnnotationPresent(Disabled.class);
            return test;
        }
    }
}
