//! The files that `new` writes. Each language has one function and one driver, and the rest is made of them.

use serde::Deserialize;

/// Each file's name, and what it holds.
pub type Files = Vec<(String, String)>;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExampleKind {
    Program,
    Function,
    Lab,
    Described,
    /// A class that has solved ships.
    Demo,
}

pub struct Example {
    pub language: &'static str,
    function: File,
    driver: File,
    /// The solution of the described example.
    sum: File,
    /// The driver's line that brings in the function.
    import: &'static str,
    /// Where a language has none, these are in C, whose compiler every machine here has.
    generator: File,
    validator: File,
    comment: &'static str,
    /// What a wrong solution has in place of the function's loop.
    short_loop: (&'static str, &'static str),
}

type File = (&'static str, &'static str);

macro_rules! file {
    ($folder:literal, $name:literal) => {
        (
            $name,
            include_str!(concat!("example/", $folder, "/", $name)),
        )
    };
}

macro_rules! students {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../../demo/class/", $name)))),*]
    };
}

/// Those of the demo class that need no Rust.
const DEMO: [File; 8] = students!(
    "s01.c", "s03.c", "s05.c", "s07.c", "s08.c", "s09.c", "s11.c", "s12.c"
);

const C: Example = Example {
    language: "c",
    function: file!("c", "largest.c"),
    driver: file!("c", "driver.c"),
    sum: file!("c", "sum.c"),
    import: "int largest(const int numbers[], int count);\n",
    generator: file!("c", "generator.c"),
    validator: file!("c", "validator.c"),
    comment: "//",
    short_loop: ("i < count", "i < count - 1"),
};

pub const EXAMPLES: [Example; 5] = [
    C,
    Example {
        language: "cpp",
        function: file!("cpp", "largest.cpp"),
        driver: file!("cpp", "driver.cpp"),
        sum: file!("cpp", "sum.cpp"),
        import: "#include <vector>\n\nint largest(const std::vector<int> &numbers);\n",
        short_loop: ("i < numbers.size()", "i < numbers.size() - 1"),
        ..C
    },
    Example {
        language: "python",
        function: file!("python", "largest.py"),
        driver: file!("python", "driver.py"),
        sum: file!("python", "sum.py"),
        import: "from largest import largest\n",
        generator: file!("python", "generator.py"),
        validator: file!("python", "validator.py"),
        comment: "#",
        short_loop: ("in numbers:", "in numbers[:-1]:"),
    },
    Example {
        language: "java",
        function: file!("java", "Largest.java"),
        driver: file!("java", "Driver.java"),
        sum: file!("java", "Sum.java"),
        import: "import java.util.Scanner;\n",
        short_loop: ("i < numbers.length", "i < numbers.length - 1"),
        ..C
    },
    Example {
        language: "rust",
        function: file!("rust", "largest.rs"),
        driver: file!("rust", "driver.rs"),
        sum: file!("rust", "sum.rs"),
        import: "include!(\"largest.rs\");\n",
        short_loop: ("in numbers {", "in &numbers[..numbers.len() - 1] {"),
        ..C
    },
];

impl Example {
    pub fn files(&self, kind: ExampleKind) -> Files {
        match kind {
            ExampleKind::Program => self.problem(false),
            ExampleKind::Function => self.problem(true),
            ExampleKind::Lab => self.lab(),
            ExampleKind::Described => self.described(),
            ExampleKind::Demo => DEMO
                .map(|(name, text)| (name.to_owned(), text.to_owned()))
                .into(),
        }
    }

    fn described(&self) -> Files {
        let solution = format!("solution.{}", crate::text::split_extension(self.sum.0).1);
        let settings = include_str!("example/described.toml").replace("solution.c", &solution);
        let sample = ("sample-1.in".to_owned(), "3\n5 -2 4\n".to_owned());
        vec![
            ("fleetgrade.toml".to_owned(), settings),
            (solution, self.sum.1.to_owned()),
            sample,
        ]
    }

    fn lab(&self) -> Files {
        let inside = |(folder, is_function)| {
            self.problem(is_function)
                .into_iter()
                .map(move |(name, text)| (format!("{folder}/{name}"), text))
        };
        let settings = (
            "fleetgrade.toml".to_owned(),
            include_str!("example/lab.toml").to_owned(),
        );
        [("ex1", false), ("ex2", true)]
            .into_iter()
            .flat_map(inside)
            .chain([settings])
            .collect()
    }

    fn problem(&self, is_function: bool) -> Files {
        let ((name, function), comment) = (self.function, self.comment);
        let extension = name.rsplit('.').next().unwrap_or_default();
        let handed_in = |function: &str| {
            if is_function {
                function.to_owned()
            } else {
                self.whole_program(function)
            }
        };
        let wrong = |mistake: &str, advice: &str, (right, wrong): (&str, &str)| {
            let source = handed_in(&function.replace(right, wrong));
            (
                format!("wrong/{mistake}.{extension}"),
                format!("{comment} advice: {advice}\n{source}"),
            )
        };
        let mut settings = include_str!("example/fleetgrade.toml")
            .replace("solution.c", &format!("solution.{extension}"))
            .replace("generator.c", self.generator.0)
            .replace("validator.c", self.validator.0);
        let mut statement = include_str!("example/statement.md").to_owned();
        let mut files = vec![
            (format!("solution.{extension}"), handed_in(function)),
            wrong(
                "starts-from-zero",
                "All the numbers can be negative.",
                ("best = numbers[0]", "best = 0"),
            ),
            wrong(
                "skips-last-number",
                "Check how many numbers your loop reads.",
                self.short_loop,
            ),
        ];
        let mut as_they_are = vec![
            self.generator,
            self.validator,
            file!(".", "sample-1.in"),
            file!(".", "sample-1.out"),
        ];
        if is_function {
            let driver = self.driver.0;
            settings += &format!(
                "\n# Students hand in the function alone. The driver holds main, and calls it.\nsubmit = \"{name}\"\n\
                 driver = \"{driver}\"\n"
            );
            statement += &format!(
                "\nWrite only the function `largest`, in {name}. Reading and printing are done for you.\n"
            );
            as_they_are.push(self.driver);
        }
        files.extend(
            as_they_are
                .into_iter()
                .map(|(name, text)| (name.to_owned(), text.to_owned())),
        );
        files.extend([
            ("fleetgrade.toml".to_owned(), settings),
            ("statement.md".to_owned(), statement),
        ]);
        files
    }

    fn whole_program(&self, function: &str) -> String {
        let kept = if self.language == "java" {
            format!("{}\n", self.import)
        } else {
            String::new()
        };
        self.driver
            .1
            .replace(self.import, &format!("{kept}{function}"))
    }
}
