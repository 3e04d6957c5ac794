//! The table of languages, and how `fleetgrade.toml` changes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use crate::files;

/// The languages whose files we know how to sort into programs. Any other is a plain row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    C,
    Cpp,
    Rust,
    Java,
    Python,
    Other,
}

impl Family {
    /// A right program that prints `ok`, to prove that the tools work.
    pub(super) fn known_program(self) -> Option<&'static str> {
        Some(match self {
            Self::C => "#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }\n",
            Self::Cpp => "#include <cstdio>\nint main() { std::puts(\"ok\"); }\n",
            Self::Rust => "fn main() { println!(\"ok\"); }\n",
            Self::Python => "import json, math\nprint('ok')\n",
            Self::Java => {
                "class Main { public static void main(String[] a) { System.out.println(\"ok\"); } }\n"
            }
            Self::Other => return None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Language {
    pub name: String,
    pub family: Family,
    pub extensions: Vec<String>,
    /// Commands with `{placeholders}`. `build` may be empty.
    pub build: Vec<String>,
    pub run: Vec<String>,
    pub time_multiplier: f64,
    /// More paths that its programs may read.
    pub read: Vec<PathBuf>,
    pub class_path: Vec<PathBuf>,
    pub main_class: Option<String>,
}

/// One `[languages.NAME]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct LanguageSettings {
    preset: Option<Preset>,
    extensions: Option<Vec<String>>,
    build: Option<Words>,
    flags: Option<Words>,
    run: Option<Words>,
    time_multiplier: Option<f64>,
    #[serde(default)]
    read: Vec<PathBuf>,
    #[serde(default)]
    class_path: Vec<PathBuf>,
    main_class: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
enum Preset {
    #[serde(rename = "P1++", alias = "p1++")]
    P1,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings")]
enum Words {
    Line(String),
    List(Vec<String>),
}

impl Words {
    fn split(&self) -> Result<Vec<String>> {
        match self {
            Self::Line(line) => {
                shlex::split(line).with_context(|| format!("a quote is not closed in `{line}`"))
            }
            Self::List(words) => Ok(words.clone()),
        }
    }
}

const P1_BUILD: &str =
    "g++ -D_JUDGE_ -DNDEBUG -O2 -Wall -Wextra -Werror -Wno-sign-compare -Wshadow {sources} -o {binary}";
const PYTHON_CHECK: &str = "python3 -I -S -c 'import sys; sys.tracebacklimit = 0\n\
    for name in sys.argv[1:]: compile(open(name, \"rb\").read(), name, \"exec\")' {sources}";
const JAVA_BUILD: &str = "javac -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -J-Xmx1g \
    -encoding UTF-8 -proc:none -cp {classpath} -d {binary} {sources}";
// The JVM would size its heap and its pools of threads by the machine, and so the verdict too.
const JAVA_RUN: &str = "java -Xmx{memory}m -Xss{stack}m -XX:+UseSerialGC -XX:ActiveProcessorCount=2 \
    -XX:-UsePerfData -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -cp {classpath} {class}";

#[derive(Clone, Debug)]
pub struct Languages(Vec<Arc<Language>>);

impl Default for Languages {
    fn default() -> Self {
        let row = |name, family, extensions: &str, build, run, time_multiplier| {
            let words = |line| shlex::split(line).unwrap_or_default();
            Arc::new(Language {
                family,
                extensions: extensions.split(' ').map(str::to_owned).collect(),
                build: words(build),
                time_multiplier,
                ..Language::new(name, words(run))
            })
        };
        let c = "cc -O2 -std=gnu17 -pthread {sources} -o {binary} -lm";
        let cpp = "g++ -O2 -std={standard} -pthread {sources} -o {binary}";
        let rust = "rustc -O --edition {edition} --crate-name main -C strip=debuginfo {main} -o {binary}";
        Self(vec![
            row("c", Family::C, "c", c, "{binary}", 1.0),
            row("cpp", Family::Cpp, "cpp cc cxx c++", cpp, "{binary}", 1.0),
            row("rust", Family::Rust, "rs", rust, "{binary}", 1.0),
            row("java", Family::Java, "java", JAVA_BUILD, JAVA_RUN, 2.0),
            row("python", Family::Python, "py py3", PYTHON_CHECK, "python3 -B {main}", 3.0),
        ])
    }
}

impl Languages {
    /// Applies the tables of a settings file that lies in `base`.
    pub fn change(&mut self, tables: &BTreeMap<String, LanguageSettings>, base: &Path) -> Result<()> {
        for (name, table) in tables {
            let name = if name.eq_ignore_ascii_case("c++") { "cpp".to_owned() } else { name.to_lowercase() };
            let known = self.0.iter().position(|language| language.name == name);
            let mut language =
                known.map_or_else(|| Language::new(&name, Vec::new()), |at| (*self.0[at]).clone());
            language.change(table, base).with_context(|| format!("in [languages.{name}]"))?;
            match known {
                Some(at) => self.0[at] = Arc::new(language),
                None => self.0.push(Arc::new(language)),
            }
        }
        Ok(())
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.0
    }

    /// A language that the teacher added takes an extension from a built-in one.
    pub(super) fn with_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        self.0
            .iter()
            .rev()
            .find(|language| language.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension)))
    }

    pub(super) fn of_family(&self, family: Family) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.family == family)
    }
}

impl Language {
    pub(super) fn new(name: &str, run: Vec<String>) -> Self {
        Self {
            name: name.to_owned(),
            family: Family::Other,
            extensions: Vec::new(),
            build: Vec::new(),
            run,
            time_multiplier: 1.0,
            read: Vec::new(),
            class_path: Vec::new(),
            main_class: None,
        }
    }

    fn add_flags(&mut self, flags: Vec<String>, base: &Path) -> Result<()> {
        if self.family == Family::Python {
            let after_interpreter = self.run.len().min(1);
            self.run.splice(after_interpreter..after_interpreter, flags);
            return Ok(());
        }
        ensure!(!self.build.is_empty(), "`flags` are added to `build`, and there is none");
        let (base, mut flags) = (base.canonicalize()?, flags.into_iter());
        while let Some(mut flag) = flags.next() {
            if flag == "-I" || flag == "-L" {
                flag.extend(flags.next());
            }
            // A folder that the teacher does not have is one in each student's files.
            if let Some((option @ ("-I" | "-L"), folder)) = flag.split_at_checked(2)
                && let Ok(folder) = base.join(folder).canonicalize()
                && !base.starts_with(&folder)
            {
                flag = format!("{option}{}", folder.display());
                self.read.push(folder);
            }
            self.build.push(flag);
        }
        Ok(())
    }

    fn change(&mut self, table: &LanguageSettings, base: &Path) -> Result<()> {
        if let Some(Preset::P1) = table.preset {
            ensure!(self.family == Family::Cpp, "the preset P1++ belongs in [languages.cpp]");
            self.build = Words::Line(P1_BUILD.to_owned()).split()?;
        }
        for (command, words) in [(&mut self.build, &table.build), (&mut self.run, &table.run)] {
            if let Some(words) = words {
                *command = words.split()?;
                if let Some(tool) =
                    command.first_mut().filter(|tool| tool.contains('/') && !tool.contains('{'))
                {
                    *tool = std::path::absolute(base.join(&tool))?.display().to_string();
                }
            }
        }
        if let Some(flags) = &table.flags {
            self.add_flags(flags.split()?, base)?;
        }
        if let Some(extensions) = &table.extensions {
            self.extensions =
                extensions.iter().map(|text| text.trim_start_matches('.').to_lowercase()).collect();
        }
        if self.run.is_empty() && !self.build.is_empty() {
            self.run = vec!["{binary}".to_owned()];
        }
        if self.extensions.is_empty() || self.run.is_empty() {
            bail!(
                "a new language needs `extensions`, and `run` or `build`; built in are c, cpp, rust, java, python"
            );
        }
        self.time_multiplier = table.time_multiplier.unwrap_or(self.time_multiplier);
        ensure!((0.1..=100.0).contains(&self.time_multiplier), "`time-multiplier` must be from 0.1 to 100");
        let existing = |path: &PathBuf| {
            let real = base
                .join(path)
                .canonicalize()
                .with_context(|| format!("cannot find {}", base.join(path).display()))?;
            ensure!(
                real != base.canonicalize()?,
                "`{}` would let programs read the answers; name a folder inside it",
                path.display()
            );
            Ok(real)
        };
        self.read.extend(table.read.iter().map(existing).collect::<Result<Vec<_>>>()?);
        for entry in &table.class_path {
            match entry.parent().filter(|_| matches!(files::name_of(entry).as_str(), "*" | "*.jar")) {
                Some(folder) => {
                    let jars =
                        files::entries(&base.join(folder))?.into_iter().flat_map(|jar| jar.canonicalize());
                    self.class_path
                        .extend(jars.filter(|jar| jar.extension().is_some_and(|end| end == "jar")));
                }
                None => self.class_path.push(existing(entry)?),
            }
        }
        self.main_class = table.main_class.clone().or(self.main_class.take());
        Ok(())
    }
}
