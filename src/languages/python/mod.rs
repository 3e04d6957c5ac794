//! Python 3.

mod signs;
mod warm;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;
use tree_sitter::Node;

use crate::languages::checks::Checks;
use crate::languages::obstacle::Obstacle;
use crate::languages::signs::Signs;
use crate::languages::support::{
    CallsDriver, Commands, Installation, Outline, Plan, Recoding, Source, Support, Value, ask,
};
use crate::languages::syntax::Syntax;
use crate::languages::usage::Dialect;
use crate::languages::warm::WarmStart;

/// A syntax error is `CE`, as in the other languages.
const CHECK: &str = "python3 -I -S -c 'import sys; sys.tracebacklimit = 0\n\
    for name in sys.argv[1:]: compile(open(name, \"rb\").read(), name, \"exec\")' {sources}";
const SURVEY: &str = r#"
import os, site, sys
print("Python", sys.version.replace("\n", " "))
print(sys.executable, sys.base_prefix, site.getuserbase(), site.getusersitepackages(), sep="\n")
folders = [path for path in sys.path if path.endswith("-packages") and os.access(path, os.R_OK)]
print(ascii(sorted({name for path in folders for name in os.listdir(path)} - {"__pycache__"})))
print(*folders, sep="\n")
"#;

#[rustfmt::skip]
const COURSE_PACKAGES: &[&str] = &[
    "atcoder", "cs50", "easyinput", "emoji", "inflect", "jutge", "matplotlib", "more_itertools", "networkx", "numba",
    "numpy", "pandas", "pyfiglet", "pytokr", "requests", "scipy", "sortedcontainers", "stdio", "sympy", "tabulate", "yogi",
];

pub const DIALECT: Dialect = Dialect {
    grammar: || tree_sitter_python::LANGUAGE.into(),
    functions: &["function_definition"],
    types: &["class_definition"],
    imports: &["import_statement", "import_from_statement"],
    binders: &[
        ("assignment", "left"),
        ("for_statement", "left"),
        ("for_in_clause", "left"),
        ("named_expression", "name"),
        ("as_pattern", "alias"),
        ("function_definition", "parameters"),
        ("lambda", "parameters"),
    ],
    accesses: &[("attribute", "object", "attribute")],
    loops: &["for_statement", "while_statement", "for_in_clause"],
    is_global: |_, node| node.kind() == "global_statement",
    is_trial: |syntax, node| {
        node.kind() == "if_statement" && syntax.field(node, "condition").contains("__name__")
    },
    has_overloads: false,
};

pub struct Python;

impl Python {
    /// Whether a file is Python 2, by its first line or by a name that only that version has.
    pub fn is_version_2(text: &str) -> bool {
        static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
            crate::text::pattern(r"\A#!.*python2|\b(?:raw_input|xrange)\b|(?m)^\s*print +[^\s(=]")
        });
        SIGNS.is_match(text)
    }
}

impl Support for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn defaults(&self) -> Commands {
        let commands = Commands::new("py py3 pyw", CHECK, "python3 -B {main}");
        Commands {
            flags_are_for_run: true,
            time_multiplier: 3.0,
            ..commands
        }
    }

    fn known_program(&self) -> Option<&'static str> {
        Some("import json, math\nprint('ok')\n")
    }

    fn locate(&self, found: &Path, _: &[String]) -> Result<Installation> {
        let answer = ask(found, &["-E", "-c", SURVEY])?;
        let lines: Vec<&str> = answer.lines().collect();
        let [
            version,
            executable,
            prefix,
            user_base,
            user_packages,
            installed,
            ref folders @ ..,
        ] = lines[..]
        else {
            bail!("{} does not answer as Python 3 does", found.display());
        };
        let fixed = [
            ("PYTHONUSERBASE", user_base),
            ("PYTHONHASHSEED", "0"),
            ("PYTHONUTF8", "1"),
        ];
        Ok(Installation {
            // Installing or upgrading a package can change a verdict.
            version: format!("{version}\n{installed}"),
            readable: vec![Path::new(prefix).join("lib"), PathBuf::from(user_packages)],
            library_folders: folders
                .iter()
                .map(PathBuf::from)
                .filter(|folder| folder.is_absolute())
                .collect(),
            teachers_libraries: vec![user_packages.into()],
            environment: fixed.map(|(name, value)| (name, value.to_owned())).into(),
            ..Installation::at(executable.into())
        })
    }

    fn recoding(&self, text: &str) -> Recoding {
        let names_a_code_page = |line: &str| {
            line.starts_with('#') && line.contains("coding") && !line.to_lowercase().contains("utf")
        };
        if text.lines().take(2).any(names_a_code_page) {
            Recoding::Clean
        } else {
            Recoding::Utf8
        }
    }

    fn outline(&self, text: &str) -> Outline {
        let syntax = Syntax::parse(tree_sitter_python::LANGUAGE, text);
        let imports: Vec<String> = syntax
            .nodes()
            .flat_map(|node| imported(&syntax, node))
            .collect();
        let mentions = syntax.identifiers();
        let is_a_test = |node: Node| syntax.field(node, "name").starts_with("test");
        Outline {
            has_main: true,
            has_main_guard: mentions.contains("__name__"),
            is_test: imports
                .iter()
                .any(|name| name == "pytest" || name == "unittest")
                && syntax.of_kind("function_definition").any(is_a_test),
            imports,
            mentions,
            ..Outline::default()
        }
    }

    fn is_course_library(&self, import: &str) -> bool {
        COURSE_PACKAGES.contains(&import)
    }

    fn says_missing(&self, import: &str, message: &str) -> bool {
        message.contains(&format!("No module named '{import}'"))
    }

    fn signs(&self) -> Option<&'static Signs> {
        Some(&signs::SIGNS)
    }

    fn checks(&self) -> Checks {
        Checks {
            sampler: vec!["-c", include_str!("sampler.py")],
            ..Checks::default()
        }
    }

    fn calls_driver(&self, work_name: &str) -> Option<CallsDriver> {
        let quoted_name = serde_json::json!(work_name).to_string();
        let text = include_str!("calls.py").replace("\"STUDENT_FILE\"", &quoted_name);
        Some(CallsDriver {
            name: "fleetgrade_calls.py",
            text,
        })
    }

    fn runs_any_file(&self) -> bool {
        true
    }

    /// A module's name may be worked out as the program runs.
    fn may_use_unnamed(&self, _: &str, _: &dyn Fn() -> String) -> bool {
        true
    }

    fn is_used_as_module(&self, stem: &str, user: &Outline) -> bool {
        user.imports.iter().any(|import| import == stem)
    }

    fn is_build_script(&self, name: &str) -> bool {
        matches!(name, "__init__.py" | "setup.py")
    }

    fn joining_line(&self, name: &str) -> Option<String> {
        Some(format!(
            "__name__ = 'work'; exec(compile(open({name}, 'rb').read(), {name}, 'exec')); __name__ = '__main__'\n"
        ))
    }

    fn warm_start(&self, read_texts: &dyn Fn() -> Vec<String>) -> Option<WarmStart> {
        warm::start(&read_texts())
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&DIALECT)
    }

    fn plan(&self, main: &Source, files: &[&Source], _: &Commands) -> Result<Plan, Obstacle> {
        let modules: HashMap<&str, &Source> = files
            .iter()
            .filter(|file| file.is_in(self))
            .map(|file| (&*file.name, *file))
            .collect();
        // An IDE lets `src/main.py` import `src.logic`, so the folders above are searched after its own.
        let ends = main
            .folder()
            .rmatch_indices('/')
            .map(|(at, _)| at + 1)
            .chain([0]);
        let folders: Vec<&str> = ends.map(|end| &main.folder()[..end]).collect();
        let (mut sources, mut read) = (vec![main], 0);
        let (mut roots, mut imports) = (BTreeSet::new(), BTreeSet::new());
        while let Some(file) = sources.get(read) {
            for name in &file.outline().imports {
                let Some((folder, module)) = find_module(name, &folders, &modules) else {
                    imports.extend(name.split('.').next().map(str::to_owned));
                    continue;
                };
                if folder != main.folder() {
                    roots.insert(folder.to_owned());
                }
                if sources.iter().all(|known| known.name != module.name) {
                    sources.push(module);
                }
            }
            read += 1;
        }
        // A broken module is an error only where it is really imported, which running shows.
        let always = always_imported(main);
        let mut direct = sources.clone();
        direct.retain(|file| file.name == main.name || always.contains(file.stem()));
        let mut plan = Plan {
            imports,
            ..Plan::trying(&[&sources, &direct], &[])
        };
        if !roots.is_empty() {
            plan.environment.insert(
                "PYTHONPATH",
                Value::Paths(roots.into_iter().rev().collect()),
            );
        }
        Ok(plan)
    }
}

/// The last parts of the names that a file imports outside any function or condition.
fn always_imported(file: &Source) -> BTreeSet<String> {
    let syntax = Syntax::parse(tree_sitter_python::LANGUAGE, &file.text);
    let names = syntax
        .top_level()
        .into_iter()
        .flat_map(|statement| imported(&syntax, statement));
    names
        .filter_map(|name| name.rsplit('.').next().map(str::to_owned))
        .collect()
}

/// The modules that a statement may load: `from a import b` gives `a` and `a.b`.
fn imported(syntax: &Syntax, statement: Node) -> Vec<String> {
    if !matches!(
        statement.kind(),
        "import_statement" | "import_from_statement"
    ) {
        return Vec::new();
    }
    let package = syntax
        .field(statement, "module_name")
        .trim_start_matches('.');
    let mut modules = vec![package.to_owned()];
    for name in statement.children_by_field_name("name", &mut statement.walk()) {
        let name = syntax.text(name.child_by_field_name("name").unwrap_or(name));
        modules.push(
            format!("{package}.{name}")
                .trim_start_matches('.')
                .to_owned(),
        );
    }
    modules.retain(|name| !name.is_empty());
    modules
}

fn find_module<'a, 'f>(
    name: &str,
    folders: &[&'f str],
    modules: &HashMap<&str, &'a Source>,
) -> Option<(&'f str, &'a Source)> {
    let path = name.replace('.', "/");
    folders.iter().find_map(|&folder| {
        let names = [
            format!("{folder}{path}.py"),
            format!("{folder}{path}/__init__.py"),
        ];
        Some((
            folder,
            *names.iter().find_map(|name| modules.get(name.as_str()))?,
        ))
    })
}
