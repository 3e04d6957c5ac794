//! Tests that are written for JUnit 4 and 5.

use super::{lacks_junit, verdicts_by_name};
use crate::harness::*;

const CALC: &str = "public class Calc {
    int add(int a, int b) { return a + b; }
    int half(int x) {
        if (x < 0) throw new CalcException();
        return x / 2;
    }
}
class CalcException extends RuntimeException {}
";

const JUNIT_5: &str = r#"package calc;

import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

class CalcTest {
    private Calc calc;

    @BeforeEach void start() { calc = new Calc(); }

    @Test @DisplayName("Adds two numbers")
    void sampleAdd() { assertEquals(3, calc.add(1, 2)); }

    static int[] evens() { return new int[] {4, 4712}; }

    @ParameterizedTest @MethodSource("evens")
    void halves(int x) { assert calc.half(x) * 2 == x; }

    @Nested class Negative {
        @Test void refuses() { assertThrows(Throwable.class, () -> calc.half(-4712)); }
    }

    @Disabled @Test void later() { fail(); }
}
"#;

const JUNIT_4: &str = r#"import static org.junit.Assert.*;
import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class CalcTest {
    @Parameterized.Parameter public int x;

    @Parameterized.Parameters public static Object[] values() { return new Object[] {2, 4}; }

    @Test public void adds() { assertEquals(x + 1, new Calc().add(x, 1)); }

    @Test(expected = CalcException.class) public void refuses() { new Calc().half(-x); }
}
"#;

#[test]
fn a_method_that_is_missing_costs_only_its_tests_in_a_maven_project() {
    if lacks_junit() {
        return;
    }
    let folder = TestFolder::new();
    folder.write("project/src/test/java/calc/CalcTest.java", JUNIT_5);
    folder.write_class(&[
        (
            "s01/src/main/java/calc/Calc.java",
            &format!("package calc;\n{CALC}"),
        ),
        (
            "s02.java",
            "public class Calc { int add(int a, int b) { return a - b; } }",
        ),
        ("s03.java", &edited(CALC, "x / 2", "x / (x - 4) + 1")),
        ("s04.java", &edited(CALC, "a + b;", "a + b")),
    ]);

    let run = folder
        .run("grade class --tests project --format json --out results")
        .has_verdicts("s01=AC s02=WA s03=RE s04=CE")
        .has_marks("s01=100.0 s02=0.0 s03=50.0 s04=0.0")
        .says(&["are no cases: CalcTest/later"]);
    let expected = [
        "CalcTest/Negative/refuses=AC",
        "CalcTest/halves/1=RE",
        "CalcTest/halves/2=WA",
        "CalcTest/sampleAdd=AC",
    ];
    assert_eq!(verdicts_by_name(&run, "s03"), expected);
    let feedback = folder.read("results/feedback/s02.txt");
    for phrase in [
        "found no `half`",
        "Adds two numbers",
        "expected: <3> but was: <-1>",
    ] {
        assert_contains(&feedback, phrase);
    }
    assert_omits(&feedback, "4712");
    assert_contains(&folder.read("results/feedback/s03.txt"), "s03.java:5");

    folder.run("kit --tests project --out kit").exits(0);
    assert_omits(
        &folder.read("kit/given/src/test/java/calc/CalcTest.java"),
        "4712",
    );
    folder
        .run("diff class/s03.java --cases kit")
        .exits(0)
        .says(&["1 of 1 case"]);
}

#[test]
fn junit_4_has_parameters_and_expected_exceptions() {
    if lacks_junit() {
        return;
    }
    let folder = TestFolder::new();
    folder.write("CalcTest.java", JUNIT_4);
    folder.write_class(&[
        ("s01.java", CALC),
        (
            "s02.java",
            "public class Calc { int add(int a, int b) { return a + b; } }",
        ),
        (
            "s03.java",
            &edited(CALC, "int a, int b", "String a, int b").replace("a + b", "b"),
        ),
        ("s04/Other.java", "class Other { Missing broken; }"),
    ]);

    let run = folder
        .run("grade class --tests CalcTest.java --format json --no-findings --out results")
        .has_marks("s01=100.0 s02=50.0 s03=50.0 s04=0.0");
    let expected = [
        "CalcTest/adds/1=AC",
        "CalcTest/adds/2=AC",
        "CalcTest/refuses/1=RE",
        "CalcTest/refuses/2=RE",
    ];
    assert_eq!(verdicts_by_name(&run, "s02"), expected);
    assert_contains(
        &folder.read("results/feedback/s02.txt"),
        "found no `CalcException`",
    );
    assert_contains(
        &folder.read("results/feedback/s03.txt"),
        "could not use your `add`",
    );
    assert_contains(&folder.read("results/feedback/s04.txt"), "found no `Calc`");
}

#[test]
fn a_slip_in_the_tests_or_a_missing_jar_stops_the_grading() {
    if lacks_junit() {
        return;
    }
    let folder = TestFolder::new();
    folder.write_class(&[("s01.java", CALC)]);
    let grade = || folder.run("grade class --tests CalcTest.java").exits(2);

    folder.write(
        "CalcTest.java",
        edited(JUNIT_4, "add(x, 1));", "add(x, 1))"),
    );
    grade().says(&["CalcTest.java:12", "';' expected"]);
    folder.write(
        "CalcTest.java",
        format!("import org.mockito.Mockito;\n{JUNIT_4}"),
    );
    grade().says(&["org.mockito.Mockito", "`class-path`"]);
}

#[test]
fn the_students_classes_may_be_in_several_packages_and_have_a_name_that_junit_has() {
    if lacks_junit() {
        return;
    }
    let folder = TestFolder::new();
    folder.write("cases/fleetgrade.toml", "tests = \"ShopTest.java\"\n");
    folder.write(
        "cases/ShopTest.java",
        "import org.junit.Test;\npublic class ShopTest {\n \
         @Test public void item() { assert new Item().price() == 3; }\n \
         @Test public void order() { assert new Order().total() == 6; }\n}\n",
    );
    let item = "public class Item { public int price() { return 3; } }\n";
    let order = "public class Order { int total() { return 2 * new Item().price(); } }\n";
    folder.write_class(&[
        ("s01/Item.java", item),
        ("s01/Order.java", order),
        ("s02/model/Item.java", &format!("package model;\n{item}")),
        (
            "s02/sales/Order.java",
            &format!("package sales;\nimport model.Item;\n{order}"),
        ),
        ("s03/model/Item.java", &format!("package model;\n{item}")),
        (
            "s03/sales/Order.java",
            &format!("package sales;\nimport model.*;\n{order}"),
        ),
    ]);
    folder.grade("").has_marks("s01=100.0 s02=100.0 s03=100.0");
}
