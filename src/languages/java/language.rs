//! Java's side of `LanguageSupport`: how its programs are read, built and run.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::class_path::RESOURCES_FOLDER;
use super::dialect::DIALECT;
use super::parsed_file::ParsedFile;
use super::{
    class_path, driven, error_phrases, jdk, libraries, plan, reading, releases, tampering, warm,
};

use crate::files::MIB;
use crate::languages::checks::Checks;
use crate::languages::commands::Commands;
use crate::languages::dialect::Dialect;
use crate::languages::error_phrases::ErrorPhrases;
use crate::languages::escapes::Escapes;
use crate::languages::installation::Installation;
use crate::languages::obstacle::Obstacle;
use crate::languages::outline::Outline;
use crate::languages::plan::{BUILT_NAME, Plan};
use crate::languages::reader::Reader;
use crate::languages::support::{DrivenFiles, LanguageSupport, Source};
use crate::languages::tampering::TamperingSign;
use crate::languages::tracing::OutputTracer;
use crate::languages::warm::{BuildServer, WarmStart, WarmTests};

/// The options that start with `-J` are for the compiler's own JVM, and keep it quick and small.
/// Its messages are in English, since they are searched for phrases.
const BUILD_COMMAND: &str = "javac -J-XX:+UseSerialGC -J-XX:-UsePerfData \
    -J-XX:TieredStopAtLevel=1 -J-Xmx1g -J-Duser.language=en \
    -encoding UTF-8 -proc:none -cp {classpath} -d {binary} {sources}";

/// By default the JVM sizes its heap and its thread pools to suit the machine. These options fix
/// the sizes, so that a verdict is the same on any machine.
///
/// The JVM also drops the message of an exception that is thrown often, unless
/// `OmitStackTraceInFastThrow` is turned off.
///
/// On macOS the JVM takes its locale from the system's preferences, whatever `LANG` says. So the
/// locale and the encodings are set here, to what `LANG=C.UTF-8` gives on Linux.
const RUN_COMMAND: &str = "java -Xmx{memory}m -Xss{stack}m -XX:+UseSerialGC \
    -XX:ActiveProcessorCount=2 -XX:-UsePerfData -XX:-OmitStackTraceInFastThrow \
    -Duser.language=en -Duser.country= -Duser.script= -Duser.variant= \
    -Dfile.encoding=UTF-8 -Dstdin.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 \
    -Djava.io.tmpdir=. -cp {classpath} {class}";

/// Matches a declaration such as `class Stack`, and captures the name.
static TYPE_DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| crate::text::regex(r"\b(?:class|interface|enum|record)\s+(\w+)"));

pub struct Java;

impl Java {
    /// The plan for running a jar whose manifest names `main_class`. A `Plan` says which files make
    /// up a program, and how to fill placeholders such as `{class}` in the commands.
    pub fn plan_for_jar(
        main_class: String,
        jar: &Source,
        files: &[&Source],
        commands: &Commands,
    ) -> Plan {
        Plan {
            placeholders: plan::placeholders(main_class, files, commands),
            ..Plan::from_sources(&[jar])
        }
    }
}

impl LanguageSupport for Java {
    fn name(&self) -> &'static str {
        "java"
    }

    fn outline(&self, text: &str) -> Outline {
        ParsedFile::new(text).outline()
    }

    fn plan(
        &self,
        main: &Source,
        files: &[&Source],
        commands: &Commands,
    ) -> Result<Plan, Obstacle> {
        plan::plan_for_sources(self, main, files, commands)
    }

    fn default_commands(&self) -> Commands {
        Commands {
            // The JVM itself takes time and memory, so Java programs get more of both.
            time_multiplier: 2.0,
            memory_overhead: 192 * MIB,
            ..Commands::new("java", BUILD_COMMAND, RUN_COMMAND)
        }
    }

    /// A correct program that prints `ok`. Running it proves that the tools work.
    fn smoke_test_program(&self) -> Option<&'static str> {
        Some("class Main { public static void main(String[] a) { System.out.println(\"ok\"); } }\n")
    }

    fn locate(&self, tool_on_path: &Path, _command: &[String]) -> Result<Installation> {
        jdk::locate(tool_on_path)
    }

    /// A warm start saves time by running all the cases in one JVM. `read_sources` returns the
    /// texts of the program's source files.
    fn warm_start(&self, read_sources: &dyn Fn() -> Vec<String>) -> Option<WarmStart> {
        // That JVM loads the classes from the folder that the compiler wrote. A jar is not compiled
        // here, so it has no such folder. It is the only kind of program with no source text.
        let is_jar = read_sources().is_empty();
        if is_jar {
            return None;
        }
        Some(warm::start())
    }

    fn warm_tests(
        &self,
        file_names: &[&str],
        _read_texts: &dyn Fn() -> Vec<String>,
    ) -> Option<WarmTests> {
        // The server's class path lacks these.
        let is_on_class_path =
            |name: &&str| name.ends_with(".jar") || name.contains(RESOURCES_FOLDER);
        let needs_own_jvm = file_names.iter().any(is_on_class_path);
        (!needs_own_jvm).then(|| WarmTests::InServer(warm::start_for_tests()))
    }

    fn build_server(&self) -> Option<&'static BuildServer> {
        Some(&warm::BUILD_SERVER)
    }

    /// Describes Java's grammar to the parser.
    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&DIALECT)
    }

    fn reader(&self) -> Option<&'static Reader> {
        Some(&reading::READER)
    }

    /// Names a file after its public class. `javac` insists on that, but students and course
    /// platforms rename files.
    fn required_file_name(&self, source: &Source, is_only_file: bool) -> Option<String> {
        let parsed = ParsedFile::new(&source.text);
        // Recent versions of Java allow a file with a bare `main` method, and no class around it.
        let class = if parsed.has_main_outside_any_class() {
            "Main"
        } else {
            parsed.public_class().unwrap_or(source.stem())
        };

        let proper_name = format!("{}{class}.java", source.folder());
        let is_named_properly = proper_name == source.name;
        if is_only_file || is_named_properly {
            return Some(proper_name);
        }
        // Another file may have the proper name already, so this file gets a folder to itself. For
        // example, `sum (1).java` becomes `sum (1).java.renamed/Sum.java`.
        Some(format!("{}.renamed/{class}.java", source.name))
    }

    /// Whether the source `text` mentions a class that the other file declares. The file's name is
    /// no guide, since `Shapes.java` may declare `Circle`.
    fn may_use_without_naming(&self, text: &str, read_other_text: &dyn Fn() -> String) -> bool {
        TYPE_DECLARATION
            .captures_iter(&read_other_text())
            .any(|captures| text.contains(&captures[1]))
    }

    /// Whether the source has a `main` method in the class of this name.
    fn starts_in_class(&self, source: &Source, class_name: &str) -> bool {
        let main_classes = ParsedFile::new(&source.text).main_classes();
        plan::find_class(&main_classes, class_name).is_some()
    }

    fn adapt_to_driver(&self, file: &Source, files: &DrivenFiles) -> Option<String> {
        driven::adapt(file, files)
    }

    fn plan_with_driver(&self, files: &DrivenFiles, commands: &Commands) -> Result<Plan, Obstacle> {
        plan::plan_with_driver(self, files, commands)
    }

    fn escapes(&self) -> Option<&'static Escapes> {
        Some(&tampering::ESCAPES)
    }

    fn tampering_signs(&self, text: &str, teacher_files: &[Source]) -> Vec<TamperingSign> {
        tampering::signs(text, teacher_files)
    }

    fn error_phrases(&self) -> Option<&'static ErrorPhrases> {
        Some(&error_phrases::ERROR_PHRASES)
    }

    fn version_needed_to_build(&self, texts: &[String], refusal: &str) -> Option<u32> {
        releases::release_needed(texts, refusal)
    }

    fn find_library_fault(
        &self,
        message: &str,
        plan: &Plan,
        scratch_folder: &Path,
        installed_version: u32,
    ) -> Option<String> {
        let libraries = plan::libraries(plan, scratch_folder);
        let built_folder = scratch_folder.join(BUILT_NAME);
        class_path::find_fault(message, &built_folder, &libraries, installed_version)
    }

    /// A slow program is rerun under our sampler, which shows where it spends its time.
    fn diagnostic_checks(&self) -> Checks {
        let sampler_source = include_str!("FleetgradeSampler.java");
        Checks {
            extra_source_file: Some(("FleetgradeSampler.java", sampler_source)),
            sampler_arguments: vec!["FleetgradeSampler"],
            ..Checks::default()
        }
    }

    fn output_tracer(&self) -> Option<OutputTracer> {
        Some(super::tracing::tracer())
    }

    /// Counts the readers, such as `Scanner`s, that a file opens on standard input. Two or more
    /// take input away from each other.
    fn count_stdin_readers(&self, text: &str) -> usize {
        ParsedFile::new(text).count_stdin_readers()
    }

    fn is_course_library(&self, import: &str) -> bool {
        // The dot lets the import `org.json` match the prefix `org.json.` too.
        libraries::is_course_package(&format!("{import}."))
    }

    fn library_remedy(&self, _import: &str) -> String {
        "put its jar in a folder `library` beside fleetgrade.toml and add \
         `class-path = [\"library/*\"]` under [languages.java]"
            .to_owned()
    }

    fn reports_missing_import(&self, import: &str, message: &str) -> bool {
        // The import is either a whole package, or a class in one.
        let parent_package = match import.rsplit_once('.') {
            Some((package, _class)) => package,
            None => import,
        };
        [import, parent_package]
            .iter()
            .any(|package| message.contains(&format!("error: package {package} does not exist")))
    }
}
