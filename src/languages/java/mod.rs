//! Java, from source or as a runnable jar.

mod signs;
mod warm;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use tree_sitter::Node;

use crate::files::{self, MIB};
use crate::languages::checks::Checks;
use crate::languages::obstacle::Obstacle;
use crate::languages::reach::{nearest_first, reached};
use crate::languages::signs::Signs;
use crate::languages::support::{
    BINARY, Commands, Installation, Outline, Plan, Source, Support, Symbol, Value, ask,
};
use crate::languages::syntax::{Syntax, ancestors, children};
use crate::languages::usage::Dialect;
use crate::languages::warm::WarmStart;

const BUILD: &str = "javac -J-XX:+UseSerialGC -J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -J-Xmx1g \
    -encoding UTF-8 -proc:none -cp {classpath} -d {binary} {sources}";
// The JVM would size its heap and its pools of threads by the machine, and so the verdict too.
// It would also drop the message of an exception that is thrown often.
const RUN: &str = "java -Xmx{memory}m -Xss{stack}m -XX:+UseSerialGC -XX:ActiveProcessorCount=2 \
    -XX:-UsePerfData -XX:-OmitStackTraceInFastThrow -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -cp {classpath} {class}";
const TYPES: &[&str] = &[
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];

/// The starts of their packages' names.
#[rustfmt::skip]
const COURSE_LIBRARIES: &[&str] = &[
    "acm.", "com.fasterxml.", "com.google.", "edu.princeton.", "javafx.", "lombok.", "org.apache.commons.",
    "org.jetbrains.annotations.", "org.json.", "org.junit.",
];
/// From this release `main` needs no class, no `static` and no parameter.
const BARE_MAIN_RELEASE: u32 = 25;

pub const DIALECT: Dialect = Dialect {
    grammar: || tree_sitter_java::LANGUAGE.into(),
    functions: &["method_declaration", "constructor_declaration"],
    types: &[
        "class_declaration",
        "interface_declaration",
        "enum_declaration",
        "record_declaration",
    ],
    imports: &["import_declaration"],
    binders: &[
        ("variable_declarator", "name"),
        ("formal_parameter", "name"),
        ("enhanced_for_statement", "name"),
    ],
    accesses: &[
        ("method_invocation", "object", "name"),
        ("field_access", "object", "field"),
        ("scoped_identifier", "scope", "name"),
    ],
    loops: &[
        "for_statement",
        "enhanced_for_statement",
        "while_statement",
        "do_statement",
    ],
    is_global: |syntax, node| {
        let modifiers = || node.named_child(0).map_or("", |first| syntax.text(first));
        node.kind() == "field_declaration"
            && modifiers().contains("static")
            && !modifiers().contains("final")
    },
    is_trial: |syntax, node| {
        node.kind() == "method_declaration" && syntax.field(node, "name") == "main"
    },
    has_overloads: true,
};

pub struct Java;

impl Support for Java {
    fn name(&self) -> &'static str {
        "java"
    }

    fn defaults(&self) -> Commands {
        Commands {
            time_multiplier: 2.0,
            memory_overhead: 192 * MIB,
            ..Commands::new("java", BUILD, RUN)
        }
    }

    fn known_program(&self) -> Option<&'static str> {
        Some("class Main { public static void main(String[] a) { System.out.println(\"ok\"); } }\n")
    }

    fn locate(&self, found: &Path, _: &[String]) -> Result<Installation> {
        let home = home_of(found)?;
        let release = files::read_document(&home.join("release")).unwrap_or_default();
        let version = release
            .lines()
            .find_map(|line| line.strip_prefix("JAVA_VERSION="));
        // Distributions keep the JDK's settings in /etc.
        let mut readable = files::entries(Path::new("/etc")).unwrap_or_default();
        readable.retain(|path| files::name_of(path).starts_with("java"));
        let real = home.join("bin").join(files::name_of(found));
        Ok(Installation {
            version: format!(
                "Java {}\n{release}",
                version.unwrap_or_default().trim_matches('"')
            ),
            release: version.and_then(|own| own.trim_matches('"').split('.').next()?.parse().ok()),
            readable,
            ..Installation::at(if real.is_absolute() && real.is_file() {
                real
            } else {
                found.to_owned()
            })
        })
    }

    fn outline(&self, text: &str) -> Outline {
        let unit = Unit::parse(text);
        let symbol = |node: Node| {
            let name = unit.syntax.field(node, "name").to_owned();
            Symbol {
                signature: format!("{}{name}", unit.package()),
                name,
            }
        };
        let imported = |node| {
            children(node)
                .first()
                .map_or("", |name| unit.syntax.text(*name))
                .to_owned()
        };
        let imports: Vec<String> = unit
            .syntax
            .of_kind("import_declaration")
            .map(imported)
            .collect();
        let mut mentions = unit.syntax.identifiers();
        // A class that is loaded by reflection is named in a string.
        let strings = unit
            .syntax
            .of_kind("string_fragment")
            .map(|node| unit.syntax.text(node));
        mentions.extend(strings.flat_map(|text| text.split('.')).map(str::to_owned));
        Outline {
            has_main: !unit.main_classes().is_empty(),
            is_test: imports.iter().any(|name| name.starts_with("org.junit")),
            defines: unit.top_level_types().into_iter().map(symbol).collect(),
            imports,
            mentions,
            ..Outline::default()
        }
    }

    fn is_course_library(&self, import: &str) -> bool {
        COURSE_LIBRARIES
            .iter()
            .any(|start| format!("{import}.").starts_with(start))
    }

    fn says_missing(&self, import: &str, message: &str) -> bool {
        let package = import
            .rsplit_once('.')
            .map_or(import, |(package, _)| package);
        [import, package]
            .iter()
            .any(|name| message.contains(&format!("error: package {name} does not exist")))
    }

    /// `javac` wants a file named after its public class, and platforms and students rename files.
    fn required_name(&self, source: &Source, is_alone: bool) -> Option<String> {
        let unit = Unit::parse(&source.text);
        let class = if unit.has_no_class() {
            "Main"
        } else {
            unit.public_class().unwrap_or(source.stem())
        };
        let wanted = format!("{}{class}.java", source.folder());
        let could_clash = !is_alone && wanted != source.name;
        Some(if could_clash {
            format!("{}.renamed/{class}.java", source.name)
        } else {
            wanted
        })
    }

    fn signs(&self) -> Option<&'static Signs> {
        Some(&signs::SIGNS)
    }

    fn checks(&self) -> Checks {
        let helper = Some((
            "FleetgradeSampler.java",
            include_str!("FleetgradeSampler.java"),
        ));
        Checks {
            helper,
            sampler: vec!["FleetgradeSampler"],
            ..Checks::default()
        }
    }

    fn starts_in_class(&self, source: &Source, wanted: &str) -> bool {
        Unit::parse(&source.text)
            .main_classes()
            .iter()
            .any(|class| is_class(class, wanted))
    }

    /// A class need not be named as its file is.
    fn may_use_unnamed(&self, user: &str, read_other: &dyn Fn() -> String) -> bool {
        static DECLARATION: LazyLock<Regex> =
            LazyLock::new(|| crate::text::pattern(r"\b(?:class|interface|enum|record)\s+(\w+)"));
        DECLARATION
            .captures_iter(&read_other())
            .any(|declared| user.contains(&declared[1]))
    }

    /// One in a loop, or in a method that is called twice, counts as two.
    fn input_readers(&self, text: &str) -> usize {
        let Unit { syntax } = Unit::parse(text);
        let calls = |name: &str| {
            syntax
                .of_kind("method_invocation")
                .filter(|own| syntax.field(*own, "name") == name)
                .count()
        };
        let repeats = |own: Node| {
            DIALECT.loops.contains(&own.kind())
                || (own.kind() == "method_declaration" && calls(syntax.field(own, "name")) > 1)
        };
        let readers = syntax
            .of_kind("object_creation_expression")
            .filter(|own| syntax.field(*own, "arguments").starts_with("(System.in"));
        readers
            .map(|own| 1 + usize::from(ancestors(own).any(repeats)))
            .sum()
    }

    /// A jar has no sources, and its classes are not where the server looks.
    fn warm_start(&self, read_texts: &dyn Fn() -> Vec<String>) -> Option<WarmStart> {
        (!read_texts().is_empty()).then(warm::start)
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&DIALECT)
    }

    /// An IDE puts every class in a package, where a driver that has none cannot see it.
    fn beside_driver(&self, text: &str, driver: &str) -> Option<String> {
        let Unit { syntax } = Unit::parse(text);
        syntax
            .without(syntax.of_kind("package_declaration"))
            .filter(|_| Unit::parse(driver).package().is_empty())
    }

    fn plan(
        &self,
        main: &Source,
        files: &[&Source],
        commands: &Commands,
    ) -> Result<Plan, Obstacle> {
        let others = nearest_first(main, files.iter().copied().filter(|file| file.is_in(self)));
        let root = source_root(main);
        let mut in_its_tree = others.clone();
        in_its_tree.retain(|file| source_root(file) == root);
        let [at_home, anywhere] =
            [in_its_tree, others].map(|files| reached(main, &files, is_needed));
        let mut plan = Plan::trying(&[&at_home, &anywhere, &[main]], &[]);
        plan.placeholders = placeholders(main_class(main, commands)?, files, commands);
        plan.imports = at_home
            .iter()
            .flat_map(|file| file.outline().imports.clone())
            .collect();
        plan.least_release = Unit::parse(&main.text)
            .has_only_a_bare_main()
            .then_some(BARE_MAIN_RELEASE);
        Ok(plan)
    }
}

impl Java {
    /// The plan for a jar whose manifest names this class.
    pub fn plan_for_jar(
        class: String,
        jar: &Source,
        files: &[&Source],
        commands: &Commands,
    ) -> Plan {
        Plan {
            placeholders: placeholders(class, files, commands),
            ..Plan::trying(&[&[jar]], &[])
        }
    }
}

fn home_of(tool: &Path) -> Result<PathBuf> {
    let home = files::folder_of(files::folder_of(&tool.canonicalize()?)).to_owned();
    if home.join("release").is_file() {
        return Ok(home);
    }
    let prefix = if tool.ends_with("javac") { "-J" } else { "" };
    let answer = ask(
        tool,
        &[
            &format!("{prefix}-XshowSettings:properties"),
            &format!("{prefix}-version"),
        ],
    );
    let answer = answer.unwrap_or_default();
    Ok(answer
        .lines()
        .find_map(|line| line.trim().strip_prefix("java.home = "))
        .unwrap_or_default()
        .into())
}

fn placeholders(
    class: String,
    files: &[&Source],
    commands: &Commands,
) -> std::collections::BTreeMap<&'static str, Value> {
    let mut class_path = vec![BINARY.to_owned()];
    class_path.extend(
        files
            .iter()
            .map(|file| file.name.clone())
            .filter(|name| name.ends_with(".jar")),
    );
    class_path.extend(
        commands
            .class_path
            .iter()
            .map(|path| path.display().to_string()),
    );
    [
        ("{class}", Value::Text(class)),
        ("{classpath}", Value::Paths(class_path)),
    ]
    .into()
}

/// A file's package, with a dot after each part.
fn package_of(file: &Source) -> &str {
    let first = file.outline().defines.first();
    first
        .and_then(|class| class.signature.strip_suffix(&class.name))
        .unwrap_or_default()
}

/// The folder that the packages start from.
fn source_root(file: &Source) -> &str {
    file.folder()
        .strip_suffix(&package_of(file).replace('.', "/"))
        .unwrap_or(file.folder())
}

fn is_needed(user: &Source, file: &Source) -> bool {
    let is_mentioned = |name: &str| user.outline().mentions.contains(name);
    let is_in_sight = package_of(user) == package_of(file)
        || package_of(file).split_terminator('.').all(is_mentioned);
    // A file that does not parse is known by its name, and its errors are worth showing.
    let is_used = is_mentioned(file.stem())
        || file
            .outline()
            .defines
            .iter()
            .any(|class| is_mentioned(&class.name));
    is_in_sight && is_used
}

fn is_class(class: &str, wanted: &str) -> bool {
    class == wanted || class.ends_with(&format!(".{wanted}"))
}

fn main_class(main: &Source, commands: &Commands) -> Result<String, Obstacle> {
    let unit = Unit::parse(&main.text);
    if unit.has_no_class() {
        return Ok("Main".to_owned());
    }
    let classes = unit.main_classes();
    let wanted = [
        commands.main_class.as_deref(),
        unit.public_class(),
        Some("Main"),
    ]
    .into_iter()
    .flatten();
    let preferred = wanted
        .filter_map(|wanted| classes.iter().find(|class| is_class(class, wanted)))
        .next();
    match (preferred, &classes[..]) {
        (Some(class), _) | (None, [class]) if !class.is_empty() => Ok(class.clone()),
        (_, [] | [_]) => Ok(format!(
            "{}{}",
            unit.package(),
            unit.public_class().unwrap_or("Main")
        )),
        _ => Err(Obstacle::SeveralMainClasses(classes)),
    }
}

/// One source file.
struct Unit<'a> {
    syntax: Syntax<'a>,
}

impl<'a> Unit<'a> {
    fn parse(text: &'a str) -> Self {
        Self {
            syntax: Syntax::parse(tree_sitter_java::LANGUAGE, text),
        }
    }

    /// With a dot after each part.
    fn package(&self) -> String {
        let declaration = self
            .syntax
            .top_level()
            .into_iter()
            .find(|node| node.kind() == "package_declaration");
        let name = declaration.and_then(|node| children(node).pop());
        name.map(|name| format!("{}.", self.syntax.text(name)))
            .unwrap_or_default()
    }

    fn top_level_types(&self) -> Vec<Node<'_>> {
        let mut types = self.syntax.top_level();
        types.retain(|node| TYPES.contains(&node.kind()));
        types
    }

    /// The class that the file must be named after.
    fn public_class(&self) -> Option<&'a str> {
        let public = self
            .top_level_types()
            .into_iter()
            .find(|node| self.has_modifier(*node, "public"))?;
        Some(self.syntax.field(public, "name"))
    }

    fn has_modifier(&self, declaration: Node, word: &str) -> bool {
        let modifiers = declaration
            .named_child(0)
            .filter(|first| first.kind() == "modifiers");
        modifiers.is_some_and(|list| {
            self.syntax
                .text(list)
                .split_whitespace()
                .any(|own| own == word)
        })
    }

    fn main_methods(&self) -> impl Iterator<Item = Node<'_>> {
        let is_main = |node: &Node| {
            self.syntax.field(*node, "name") == "main" && self.syntax.field(*node, "type") == "void"
        };
        self.syntax.of_kind("method_declaration").filter(is_main)
    }

    /// A stray brace also leaves a method outside its class, but it does not parse.
    fn has_no_class(&self) -> bool {
        let top_level = self.syntax.top_level();
        self.main_methods()
            .any(|method| top_level.contains(&method))
            && !top_level.iter().any(Node::has_error)
    }

    fn has_only_a_bare_main(&self) -> bool {
        let takes_nothing = |method: Node| {
            method
                .child_by_field_name("parameters")
                .is_some_and(|list| list.named_child_count() == 0)
        };
        self.has_no_class()
            || (self.main_methods().next().is_some() && self.main_methods().all(takes_nothing))
    }

    /// The classes that have `main`, as `java` names them.
    fn main_classes(&self) -> Vec<String> {
        let class_of = |method: Node| {
            let types = ancestors(method).filter(|node| TYPES.contains(&node.kind()));
            let mut names: Vec<&str> = types.map(|node| self.syntax.field(node, "name")).collect();
            names.reverse();
            format!("{}{}", self.package(), names.join("$"))
        };
        let mut classes: Vec<String> = self.main_methods().map(class_of).collect();
        classes.dedup();
        classes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_is_found_in_its_package_and_class() {
        let unit = Unit::parse(
            "package a.b; class H { String s = \"\"\"\n \" { \"\"\"; } public final class M { static class I { \
             public static void main(String[] x) { } } }",
        );
        assert_eq!(
            (unit.public_class(), unit.main_classes()),
            (Some("M"), vec!["a.b.M$I".to_owned()])
        );
    }
}
