//! The source files from which `fleetgrade new` makes its examples, for each language.
//!
//! The main example asks for the largest of some numbers. The files lie in `example/`, and are
//! compiled into the binary.

/// The pieces of the examples in one language.
pub struct Template {
    pub language: &'static str,
    /// A right solution, as a function `largest`.
    pub function: EmbeddedFile,
    /// A `main` that reads the numbers and calls the function.
    pub driver: EmbeddedFile,
    /// The text in the driver that the function replaces, when the two are made into one program.
    /// In Java this text is kept, and the function is put after it.
    pub function_placeholder: &'static str,
    /// The solution of the second example, which adds the numbers up.
    pub sum_solution: EmbeddedFile,
    /// A program that prints a random input.
    pub generator: EmbeddedFile,
    /// A program that checks whether an input is valid.
    pub validator: EmbeddedFile,
    pub comment_marker: &'static str,
    /// The edit that makes the function wrongly skip the last number.
    pub skip_last_number: Edit,
}

#[derive(Clone, Copy)]
pub struct EmbeddedFile {
    pub name: &'static str,
    pub text: &'static str,
}

/// A replacement that turns the right function into a wrong one.
#[derive(Clone, Copy)]
pub struct Edit {
    pub right: &'static str,
    pub wrong: &'static str,
}

/// Embeds the file `example/FOLDER/NAME`.
macro_rules! example_file {
    ($folder:literal, $name:literal) => {
        EmbeddedFile {
            name: $name,
            text: include_str!(concat!("example/", $folder, "/", $name)),
        }
    };
}

/// Embeds one student's file from `demo/class` at the top of the repository.
macro_rules! demo_file {
    ($name:literal) => {
        EmbeddedFile {
            name: $name,
            text: include_str!(concat!("../../../../demo/class/", $name)),
        }
    };
}

pub const SAMPLE_INPUT: EmbeddedFile = example_file!(".", "sample-1.in");
pub const SAMPLE_ANSWER: EmbeddedFile = example_file!(".", "sample-1.out");

/// Some submissions of the demo's imaginary students. Only the submissions in C are taken, so that
/// a C compiler is enough.
pub const DEMO_SUBMISSIONS: [EmbeddedFile; 8] = [
    demo_file!("s01.c"),
    demo_file!("s03.c"),
    demo_file!("s05.c"),
    demo_file!("s07.c"),
    demo_file!("s08.c"),
    demo_file!("s09.c"),
    demo_file!("s11.c"),
    demo_file!("s12.c"),
];

// A language with no generator or validator of its own uses these, since a C compiler is the most
// widely installed.
const C_GENERATOR: EmbeddedFile = example_file!("c", "generator.c");
const C_VALIDATOR: EmbeddedFile = example_file!("c", "validator.c");

pub const TEMPLATES: [Template; 5] = [
    Template {
        language: "c",
        function: example_file!("c", "largest.c"),
        driver: example_file!("c", "driver.c"),
        function_placeholder: "int largest(const int numbers[], int count);\n",
        sum_solution: example_file!("c", "sum.c"),
        generator: C_GENERATOR,
        validator: C_VALIDATOR,
        comment_marker: "//",
        skip_last_number: Edit {
            right: "i < count",
            wrong: "i < count - 1",
        },
    },
    Template {
        language: "cpp",
        function: example_file!("cpp", "largest.cpp"),
        driver: example_file!("cpp", "driver.cpp"),
        function_placeholder: "#include <vector>\n\nint largest(const std::vector<int> &numbers);\n",
        sum_solution: example_file!("cpp", "sum.cpp"),
        generator: C_GENERATOR,
        validator: C_VALIDATOR,
        comment_marker: "//",
        skip_last_number: Edit {
            right: "i < numbers.size()",
            wrong: "i < numbers.size() - 1",
        },
    },
    Template {
        language: "python",
        function: example_file!("python", "largest.py"),
        driver: example_file!("python", "driver.py"),
        function_placeholder: "from largest import largest\n",
        sum_solution: example_file!("python", "sum.py"),
        generator: example_file!("python", "generator.py"),
        validator: example_file!("python", "validator.py"),
        comment_marker: "#",
        skip_last_number: Edit {
            right: "in numbers:",
            wrong: "in numbers[:-1]:",
        },
    },
    Template {
        language: "java",
        function: example_file!("java", "Largest.java"),
        driver: example_file!("java", "Driver.java"),
        function_placeholder: "import java.util.Scanner;\n",
        sum_solution: example_file!("java", "Sum.java"),
        generator: C_GENERATOR,
        validator: C_VALIDATOR,
        comment_marker: "//",
        skip_last_number: Edit {
            right: "i < numbers.length",
            wrong: "i < numbers.length - 1",
        },
    },
    Template {
        language: "rust",
        function: example_file!("rust", "largest.rs"),
        driver: example_file!("rust", "driver.rs"),
        function_placeholder: "include!(\"largest.rs\");\n",
        sum_solution: example_file!("rust", "sum.rs"),
        generator: C_GENERATOR,
        validator: C_VALIDATOR,
        comment_marker: "//",
        skip_last_number: Edit {
            right: "in numbers {",
            wrong: "in &numbers[..numbers.len() - 1] {",
        },
    },
];
