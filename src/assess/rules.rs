//! The teacher's rules about the source, and where a program breaks them.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::shared_code::{CodeFile, OpenImport, is_called_implicitly, keep_what_is_needed};
use crate::languages::{Defined, Definition, Usage, Use};
use crate::program::{FileUsage, Program};
use crate::text::split_extension;

pub const CONSTRUCTS: [&str; 4] = ["@loop", "@recursion", "@global", "@goto"];
/// Those that only checked runs show.
pub const MEMORY_CONSTRUCTS: [&str; 2] = ["@memory-error", "@leak"];

#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    pub forbid: Vec<String>,
    pub require: Vec<String>,
    /// In percent of the earned mark.
    pub penalty: f64,
    pub message: String,
}

#[derive(Debug, PartialEq)]
pub struct Offence {
    /// The name or the construct.
    pub subject: String,
    pub file: String,
    /// `None` for what is required and missing.
    pub line: Option<usize>,
}

/// A file whose syntax we cannot read.
#[derive(Clone)]
pub struct Unreadable(pub String);

/// A function, by the positions of its file and of its definition there.
type Function = (usize, usize);

/// The student's files of one program.
pub struct Code {
    files: Vec<(String, Usage)>,
    defined: HashMap<String, Vec<Function>>,
    open_imports: Vec<OpenImport>,
}

impl Rule {
    pub fn forbids(&self, subject: &str) -> bool {
        self.forbid.iter().any(|forbidden| forbidden == subject)
    }

    /// The same rule, but that it does not forbid these.
    pub fn without(&self, subjects: &[&str]) -> Self {
        let mut rule = self.clone();
        rule.forbid
            .retain(|forbidden| !subjects.contains(&forbidden.as_str()));
        rule
    }
}

impl Code {
    /// `called` are the names that the teacher's code starts from.
    pub fn of(program: &Program, called: &BTreeSet<String>) -> Result<Self, Unreadable> {
        let mut files = Vec::new();
        for FileUsage {
            name,
            usage,
            is_shared,
        } in program.usage()
        {
            let usage = usage.ok_or_else(|| Unreadable(name.clone()))?;
            files.push(CodeFile {
                name,
                usage,
                is_shared,
            });
        }
        let open_imports = keep_what_is_needed(&mut files, called);
        let code = Self::new(
            files
                .into_iter()
                .map(|file| (file.name, file.usage))
                .collect(),
        );
        Ok(Self {
            open_imports,
            ..code
        })
    }

    /// Something forbidden that a shared file imports, perhaps for another problem alone.
    pub fn possible_offence(&self, rule: &Rule) -> Option<Offence> {
        let OpenImport { file, used } = self
            .open_imports
            .iter()
            .find(|import| rule.forbids(&import.used.name))?;
        Some(Offence {
            subject: used.name.clone(),
            file: file.clone(),
            line: Some(used.line),
        })
    }

    fn new(files: Vec<(String, Usage)>) -> Self {
        let mut defined: HashMap<String, Vec<Function>> = HashMap::new();
        for (file, (_, usage)) in files.iter().enumerate() {
            for (at, definition) in usage.definitions.iter().enumerate() {
                defined
                    .entry(definition.name.clone())
                    .or_default()
                    .push((file, at));
            }
        }
        Self {
            files,
            defined,
            open_imports: Vec::new(),
        }
    }

    /// `called` are the names that the teacher's code starts from.
    pub fn offences(
        &self,
        rule: &Rule,
        called: &BTreeSet<String>,
    ) -> Result<Vec<Offence>, Unreadable> {
        let offence = |subject: &String, file: usize, line| Offence {
            subject: subject.clone(),
            file: self.files[file].0.clone(),
            line,
        };
        let mut offences = Vec::new();
        for subject in &rule.forbid {
            let uses = self
                .uses()
                .filter(|&(file, used)| self.is(subject, file, used, false));
            offences.extend(uses.map(|(file, used)| offence(subject, file, Some(used.line))));
        }
        offences.dedup();
        let reached = self.reached(called);
        let is_reached = |&(file, used): &(usize, &Use)| {
            used.within.is_none_or(|at| reached.contains(&(file, at)))
        };
        for subject in &rule.require {
            let is_started = self.defined.contains_key(subject) && called.contains(subject);
            if is_started
                || self
                    .uses()
                    .filter(is_reached)
                    .any(|(file, used)| self.is(subject, file, used, true))
            {
                continue;
            }
            if let Some((name, _)) = self.files.iter().find(|(_, usage)| usage.has_gaps) {
                return Err(Unreadable(name.clone()));
            }
            offences.push(offence(subject, 0, None));
        }
        Ok(offences)
    }

    fn uses(&self) -> impl Iterator<Item = (usize, &Use)> {
        self.files
            .iter()
            .enumerate()
            .flat_map(|(file, (_, usage))| usage.uses.iter().map(move |used| (file, used)))
    }

    fn definition(&self, (file, at): Function) -> &Definition {
        &self.files[file].1.definitions[at]
    }

    /// `subject` may have a qualifier, as `Arrays.sort` has.
    fn is(&self, subject: &str, file: usize, used: &Use, is_required: bool) -> bool {
        if subject == "@recursion" {
            return used.within.is_some_and(|at| {
                self.leads_to(
                    self.callees(file, used, is_required),
                    (file, at),
                    is_required,
                )
            });
        }
        let fits = match subject
            .rsplit_once(['.', ':'])
            .filter(|_| subject != used.name)
        {
            Some((before, name)) => {
                let is_qualifier = |own: &String| {
                    own.rsplit(['.', ':']).next()
                        == before.trim_end_matches(':').rsplit(['.', ':']).next()
                };
                name == used.name && used.qualifier.as_ref().is_none_or(is_qualifier)
            }
            None => subject == used.name,
        };
        fits && (is_required || self.meanings(file, used).is_empty())
    }

    /// The student's own definitions that a name may stand for.
    fn meanings(&self, file: usize, used: &Use) -> Vec<Function> {
        let mut found = self.defined.get(&used.name).cloned().unwrap_or_default();
        let qualifier = used
            .qualifier
            .as_deref()
            .map(|own| own.split('<').next().unwrap_or_default());
        let is_own_scope = |name: &str| {
            self.files
                .iter()
                .any(|(path, _)| split_extension(crate::text::base_name(path)).0 == name)
                || self.defined.get(name).is_some_and(|own| {
                    own.iter()
                        .any(|&at| self.definition(at).kind == Defined::Type)
                })
                || ["this", "self", "Self", "crate", "super"].contains(&name)
        };
        // A bare word that is no variable of the student's is a library's class, module or namespace.
        let is_library = |name: &str| {
            name.chars().all(|c| c.is_alphanumeric() || c == '_')
                && !self.defined.contains_key(name)
        };
        found.retain(|&at| {
            let Definition {
                kind,
                within,
                arity,
                ..
            } = self.definition(at);
            let takes_them = arity
                .as_ref()
                .zip(used.arguments)
                .is_none_or(|(arity, count)| arity.contains(&count));
            takes_them
                && match qualifier {
                    Some(name) if is_own_scope(name) => within.is_none(),
                    Some(name) if is_library(name) => false,
                    Some(_) => {
                        *kind == Defined::Method
                            || (*kind == Defined::Variable && used.arguments.is_none())
                    }
                    None => {
                        (*kind != Defined::Method || used.sees_methods)
                            && self.is_in_sight(at, file, used)
                    }
                }
        });
        found
    }

    fn is_in_sight(&self, defined: Function, file: usize, used: &Use) -> bool {
        let Some(owner) = self.definition(defined).within else {
            return true;
        };
        let mut around =
            std::iter::successors(used.within, |&at| self.definition((file, at)).within);
        defined.0 == file && around.any(|at| at == owner)
    }

    /// Without types a call can be unclear. That doubt goes to the student: it counts where recursion is
    /// required, and not where it is forbidden.
    fn callees(&self, file: usize, used: &Use, is_required: bool) -> Vec<Function> {
        let qualifier = used.qualifier.as_deref();
        let mut found = match qualifier {
            Some("super" | "super()") => Vec::new(),
            Some(_) if is_required && used.arguments.is_some() => {
                let mut named = self.defined.get(&used.name).cloned().unwrap_or_default();
                named.retain(|&at| self.definition(at).kind == Defined::Method);
                [named, self.meanings(file, used)].concat()
            }
            _ if is_required || used.arguments.is_some() => self.meanings(file, used),
            _ => Vec::new(),
        };
        let kind = |at: &Function| self.definition(*at).kind;
        let is_shadowed =
            used.arguments.is_none() && found.iter().any(|at| kind(at) == Defined::Variable);
        found.retain(|at| matches!(kind(at), Defined::Function | Defined::Method));
        let is_on_a_type = |name| {
            self.defined
                .get(name)
                .is_some_and(|own| own.iter().all(|at| kind(at) != Defined::Variable))
        };
        let is_clear = qualifier.is_none_or(|name| {
            ["this", "self", "Self"].contains(&name) || (is_on_a_type(name) && found.len() == 1)
        });
        if is_shadowed || !(is_required || is_clear) {
            Vec::new()
        } else {
            found
        }
    }

    fn uses_in(&self, (file, at): Function) -> impl Iterator<Item = &Use> {
        self.files[file]
            .1
            .uses
            .iter()
            .filter(move |used| used.within == Some(at))
    }

    fn leads_to(&self, mut waiting: Vec<Function>, goal: Function, is_required: bool) -> bool {
        let mut seen = HashSet::new();
        while let Some(function) = waiting.pop() {
            if function == goal {
                return true;
            }
            if seen.insert(function) {
                waiting.extend(
                    self.uses_in(function)
                        .flat_map(|used| self.callees(function.0, used, is_required)),
                );
            }
        }
        false
    }

    /// The functions that can run. Naming one is enough, since it may be passed on.
    fn reached(&self, called: &BTreeSet<String>) -> HashSet<Function> {
        let is_start = |name: &&String| {
            called.contains(*name) || *name == "main" || is_called_implicitly(name)
        };
        let mut waiting: Vec<&String> = self.defined.keys().filter(is_start).collect();
        waiting.extend(
            self.uses()
                .filter(|(_, used)| used.within.is_none() && used.is_value)
                .map(|(_, used)| &used.name),
        );
        let mut reached = HashSet::new();
        while let Some(name) = waiting.pop() {
            for &function in self.defined.get(name).into_iter().flatten() {
                if reached.insert(function) {
                    waiting.extend(self.uses_in(function).map(|used| &used.name));
                }
            }
        }
        reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::Languages;

    /// "subject:line" for each breach, and just the subject for what is missing.
    fn breaches(language: &str, forbid: &str, require: &str, source: &str) -> String {
        let usage = Languages::default()
            .named(language)
            .unwrap()
            .support
            .dialect()
            .unwrap()
            .usage(source, language == "python")
            .unwrap();
        let words = |text: &str| text.split_whitespace().map(str::to_owned).collect();
        let rule = Rule {
            forbid: words(forbid),
            require: words(require),
            penalty: 0.0,
            message: String::new(),
        };
        let Ok(found) =
            Code::new(vec![("work".into(), usage)]).offences(&rule, &["asked".to_owned()].into())
        else {
            panic!("{source}")
        };
        let shown = |own: &Offence| {
            own.line.map_or(own.subject.clone(), |line| {
                format!("{}:{line}", own.subject)
            })
        };
        found.iter().map(shown).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_forbidden_name_counts_unless_it_is_text_or_the_students_own() {
        for (language, source, expected) in [
            (
                "python",
                "# sort\nx = 'sorted'\ndef sort(a):\n    a.sort()\nsort([])",
                "sort:4",
            ),
            (
                "python",
                "def f(a):\n    sorted = []\n    return sorted\ndef g(a):\n    return sorted(a)",
                "sorted:5",
            ),
            (
                "python",
                "class A:\n    def sort(self): pass\na = A()\na.sort()\nf(sorted=1)\nsorted(a)",
                "sorted:6",
            ),
            (
                "python",
                "def f(o):\n    o.sorted = 1\n    return o.sorted",
                "",
            ),
            (
                "python",
                "def f(a):\n    return sorted(a)\nif __name__ == '__main__':\n    sorted = [].sort()",
                "sorted:2",
            ),
            (
                "python",
                "import bisect as b\nprint(f'{sorted(x)}')",
                "sorted:2 bisect:1",
            ),
            (
                "cpp",
                "void sort(V &v) {\n std::sort(v.begin(), v.end());\n sort(v);\n sort(a, b); }",
                "sort:2 sort:4",
            ),
            (
                "cpp",
                "void sort(int *a);\nint main() { bool sorted = 1; sort(a); return sorted; }\nvoid sort(int *a) {}",
                "",
            ),
            (
                "c",
                "#define ORDER(a) sort(a) // sorted\nint main() { puts(\"sort\"); }",
                "sort:1",
            ),
            (
                "java",
                "class A { static void sort(List a) {\n Collections.sort(a);\n a.sort(null);\n A.sort(a); } }",
                "sort:2 sort:3",
            ),
            (
                "rust",
                "fn sort(a: &mut [i32]) {\n a.sort();\n}\nfn main() { let sorted = 1; sort(&mut [sorted]); }",
                "sort:2",
            ),
        ] {
            assert_eq!(
                breaches(language, "sort sorted bisect", "", source),
                expected,
                "{source}"
            );
        }
    }

    #[test]
    fn constructs_are_found_in_every_language() {
        for (language, source, expected) in [
            (
                "c",
                "int n;\nconst int k = 1;\nint f(int);\nint main() { for (;;) goto end; end: ; }",
                "@loop:4 @global:1 @goto:4",
            ),
            (
                "python",
                "n = 0\ndef f():\n    global n\n    return [x for x in f()]",
                "@loop:4 @global:3 @recursion:4",
            ),
            (
                "java",
                "class A { static int n;\n static final int K = 1;\n int f() { return f(1); } int f(int a) { return a; } }",
                "@global:1",
            ),
            (
                "python",
                "class S(B):\n    def pop(self):\n        super().pop()\n        return self.items.pop()",
                "",
            ),
            (
                "rust",
                "struct A {} struct B {}\nimpl A { fn new() {} }\nimpl B { fn new() { A::new() } }",
                "",
            ),
            (
                "rust",
                "static mut N: i32 = 0;\nfn a() { b() }\nfn b() { loop { a() } }",
                "@loop:3 @global:1 @recursion:2 @recursion:3",
            ),
        ] {
            assert_eq!(
                breaches(language, "@loop @global @goto @recursion", "", source),
                expected,
                "{source}"
            );
        }
    }

    #[test]
    fn what_is_required_must_be_in_reach() {
        for (language, source, expected) in [
            (
                "python",
                "def unused(n):\n    return unused(n)\ndef asked(n):\n    return n",
                "@recursion",
            ),
            (
                "python",
                "def step(n):\n    return step(n)\ndef asked(n):\n    return step(n)",
                "",
            ),
            (
                "python",
                "def step(n):\n    return step(n)\nprint(*map(step, [1]))",
                "",
            ),
            ("python", "def asked(x):\n    return sum(map(asked, x))", ""),
            (
                "python",
                "def asked(x):\n    asked = 1\n    return asked",
                "@recursion",
            ),
            (
                "rust",
                "impl L { fn asked(&self) -> i32 { match self { L::C(t) => 1 + t.asked() } } }",
                "",
            ),
            (
                "rust",
                "fn asked(n: i32) -> String { format!(\"{}\", asked(n - 1)) }",
                "",
            ),
            (
                "c",
                "int f(int);\nint main() { return 0; }\nint f(int n) { return f(n); }",
                "@recursion",
            ),
            (
                "cpp",
                "int main() { function<int(int)> f = [&](int n) { return f(n); }; f(1); }",
                "",
            ),
        ] {
            assert_eq!(
                breaches(language, "", "@recursion", source),
                expected,
                "{source}"
            );
        }
    }
}
