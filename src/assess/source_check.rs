//! Finds where a program's source code breaches one of the teacher's rules.
//!
//! A rule forbids or requires subjects, which are names such as `sorted` or constructs such as
//! `@loop`. A mention is one use of a name or a construct in the code. Where the code is unclear,
//! the student gets the benefit of the doubt: a forbidden subject must certainly be used, and a
//! required subject need only possibly be used.

use std::collections::BTreeSet;

use super::call_graph::{CallsToFollow, is_recursive, reachable_functions};
use super::rules::{BreachSite, Rule};
use super::shared_code::{WildcardImport, remove_other_problems_code};
use super::symbols::{Mention, ParsedFile, Symbols};
use crate::languages::Use;
use crate::program::{FileUsage, Program};

const RECURSION: &str = "@recursion";
/// These characters separate the parts of a qualified name, as in `Arrays.sort` and `std::sort`.
const NAME_SEPARATORS: [char; 2] = ['.', ':'];

/// The student's files of one program, parsed so that rules can be checked.
pub struct ParsedProgram<'a> {
    /// The parsed files, with every name that they define or mention.
    symbols: Symbols,
    /// The names that the teacher's code calls.
    called_names: &'a BTreeSet<String>,
    /// The imports such as `#include` or `import *` in files that several problems share. Nothing
    /// shows which problem needs such an import, so it never counts as a breach.
    wildcard_imports: Vec<WildcardImport>,
}

/// The error that a file's syntax cannot be read.
pub struct SyntaxError {
    pub file_name: String,
}

impl<'a> ParsedProgram<'a> {
    pub fn parse(
        program: &Program,
        called_names: &'a BTreeSet<String>,
    ) -> Result<Self, SyntaxError> {
        let mut files = Vec::new();
        for file in program.usage_by_file() {
            files.push(to_parsed_file(file)?);
        }
        // A shared file may hold code for other problems, which must not count against this one.
        // Removing that code also removes the file's wildcard imports, which are returned.
        let wildcard_imports = remove_other_problems_code(&mut files, called_names);
        Ok(Self {
            symbols: Symbols::new(files),
            called_names,
            wildcard_imports,
        })
    }

    /// Finds each use of a forbidden subject, and then each required subject that is missing. Fails
    /// if a required subject seems to be missing but a file could only be parsed in part.
    pub fn breaches_of(&self, rule: &Rule) -> Result<Vec<BreachSite>, SyntaxError> {
        let mut breaches = self.forbidden_uses(rule);
        breaches.extend(self.missing_requirements(rule)?);
        Ok(breaches)
    }

    /// The name of a wildcard import that the rule forbids, if there is one. Such an import is
    /// forgiven, since another problem might be the one that needs it.
    pub fn forgiven_import(&self, rule: &Rule) -> Option<String> {
        self.wildcard_imports
            .iter()
            .find(|import| rule.forbids(&import.name))
            .map(|import| import.name.clone())
    }

    fn forbidden_uses(&self, rule: &Rule) -> Vec<BreachSite> {
        let mut breaches = Vec::new();
        for subject in rule.forbidden_in_source() {
            for mention in self.symbols.all_mentions() {
                if self.certainly_uses(mention, subject) {
                    breaches.push(BreachSite {
                        subject: subject.to_owned(),
                        file: self.symbols.files[mention.file_index].name.clone(),
                        line: Some(mention.name_use.line),
                    });
                }
            }
        }
        // Several uses on one line are one breach.
        breaches.dedup();
        breaches
    }

    fn missing_requirements(&self, rule: &Rule) -> Result<Vec<BreachSite>, SyntaxError> {
        let reachable_mentions = self.reachable_mentions();
        let mut breaches = Vec::new();
        for subject in &rule.require {
            if self.meets_requirement(subject, &reachable_mentions) {
                continue;
            }
            // If a part of some file did not parse, the subject might be in that part.
            let files = &self.symbols.files;
            if let Some(partly_parsed) = files.iter().find(|file| file.usage.has_syntax_errors) {
                return Err(SyntaxError {
                    file_name: partly_parsed.name.clone(),
                });
            }
            let main_file = &files[0];
            breaches.push(BreachSite {
                subject: subject.clone(),
                file: main_file.name.clone(),
                line: None,
            });
        }
        Ok(breaches)
    }

    /// The uses of names in the code that can run. Dead code cannot meet a requirement.
    fn reachable_mentions(&self) -> Vec<Mention<'_>> {
        let reachable = reachable_functions(&self.symbols, self.called_names);
        self.symbols
            .all_mentions()
            .filter(|mention| match mention.enclosing_function() {
                Some(function) => reachable.contains(&function),
                // Code outside every function runs when the program starts.
                None => true,
            })
            .collect()
    }

    fn meets_requirement(&self, subject: &str, reachable_mentions: &[Mention]) -> bool {
        // A function that the teacher's code calls is used, even if the student never calls it.
        if self.symbols.is_defined(subject) && self.called_names.contains(subject) {
            return true;
        }
        reachable_mentions
            .iter()
            .any(|&mention| self.possibly_uses(mention, subject))
    }

    fn certainly_uses(&self, mention: Mention, subject: &str) -> bool {
        if subject == RECURSION {
            return is_recursive(&self.symbols, mention, CallsToFollow::Certain);
        }
        if !has_name(mention.name_use, subject) {
            return false;
        }
        // A function that the student wrote is allowed even if it has a forbidden name.
        let students_definitions = self.symbols.resolve(mention);
        students_definitions.is_empty()
    }

    fn possibly_uses(&self, mention: Mention, subject: &str) -> bool {
        if subject == RECURSION {
            return is_recursive(&self.symbols, mention, CallsToFollow::Possible);
        }
        has_name(mention.name_use, subject)
    }
}

fn to_parsed_file(file: FileUsage) -> Result<ParsedFile, SyntaxError> {
    let Some(usage) = file.usage else {
        return Err(SyntaxError {
            file_name: file.name,
        });
    };
    Ok(ParsedFile {
        name: file.name,
        usage,
        is_shared: file.is_shared,
    })
}

/// Whether a use has the subject's name. The subject `Arrays.sort` matches `java.util.Arrays.sort`
/// and a bare `sort`, but not `Collections.sort`.
fn has_name(name_use: &Use, subject: &str) -> bool {
    if name_use.name == subject {
        return true;
    }
    let Some((subject_qualifier, subject_name)) = subject.rsplit_once(NAME_SEPARATORS) else {
        return false;
    };
    if name_use.name != subject_name {
        return false;
    }
    match &name_use.qualifier {
        Some(qualifier) => {
            // Splitting `std::sort` at its last colon left `std:`, with one colon too many.
            let wanted_qualifier = subject_qualifier.trim_end_matches(':');
            last_part(qualifier) == last_part(wanted_qualifier)
        }
        None => true,
    }
}

/// For example, `java.util.Arrays` gives `Arrays`.
fn last_part(qualified_name: &str) -> &str {
    let mut parts_from_the_end = qualified_name.rsplit(NAME_SEPARATORS);
    parts_from_the_end.next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::Languages;

    fn words(text: &str) -> Vec<String> {
        text.split_whitespace().map(str::to_owned).collect()
    }

    fn empty_rule() -> Rule {
        Rule {
            forbid: Vec::new(),
            require: Vec::new(),
            penalty: 0.0,
            message: String::new(),
        }
    }

    /// Lists each breach as `subject:line`, or as `subject` if a required subject is missing. The
    /// breaches come in the order of the rule's subjects, and not of their lines. The teacher's
    /// code is taken to call a function named `called_by_teacher`.
    fn breaches(language: &str, source: &str, rule: &Rule) -> String {
        let languages = Languages::default();
        let dialect = languages.named(language).unwrap().support.dialect();
        // The teacher's code imports a Python source as a module, so its main block never runs.
        let is_called_by_driver = language == "python";
        let file = ParsedFile {
            name: "main".to_owned(),
            usage: dialect.unwrap().usage(source, is_called_by_driver).unwrap(),
            is_shared: false,
        };
        let program = ParsedProgram {
            symbols: Symbols::new(vec![file]),
            called_names: &BTreeSet::from(["called_by_teacher".to_owned()]),
            wildcard_imports: Vec::new(),
        };
        let Ok(sites) = program.breaches_of(rule) else {
            panic!("cannot parse {source}")
        };

        let mut descriptions = Vec::new();
        for site in sites {
            match site.line {
                Some(line) => descriptions.push(format!("{}:{line}", site.subject)),
                None => descriptions.push(site.subject),
            }
        }
        descriptions.join(" ")
    }

    /// Lists the breaches of a rule that forbids the library's sorting and searching.
    fn forbidden_sorting(language: &str, source: &str) -> String {
        let mut rule = empty_rule();
        rule.forbid = words("sort sorted bisect");
        breaches(language, source, &rule)
    }

    fn forbidden_constructs(language: &str, source: &str) -> String {
        let mut rule = empty_rule();
        rule.forbid = words("@loop @global @goto @recursion");
        breaches(language, source, &rule)
    }

    /// Returns `@recursion` if the source breaches a rule that requires recursion, and else
    /// nothing.
    fn missing_recursion(language: &str, source: &str) -> String {
        let mut rule = empty_rule();
        rule.require = words("@recursion");
        breaches(language, source, &rule)
    }

    #[test]
    fn a_forbidden_name_is_allowed_in_a_comment_a_string_and_the_students_function() {
        let source = "\
# sort
x = 'sorted'
def sort(a):
    a.sort()
sort([])";
        // Only `a.sort()` counts, because it calls the list's built-in method.
        assert_eq!(forbidden_sorting("python", source), "sort:4");
    }

    #[test]
    fn a_local_variable_hides_a_forbidden_name_only_in_its_function() {
        let source = "\
def f(a):
    sorted = []
    return sorted
def g(a):
    return sorted(a)";
        assert_eq!(forbidden_sorting("python", source), "sorted:5");
    }

    #[test]
    fn a_method_or_a_keyword_argument_does_not_hide_a_built_in() {
        // `a.sort()` may be the student's method, so it is allowed. `sorted=1` defines nothing.
        let source = "\
class A:
    def sort(self): pass
a = A()
a.sort()
f(sorted=1)
sorted(a)";
        assert_eq!(forbidden_sorting("python", source), "sorted:6");
    }

    #[test]
    fn a_field_may_have_a_forbidden_name() {
        let source = "\
def f(o):
    o.sorted = 1
    return o.sorted";
        assert_eq!(forbidden_sorting("python", source), "");
    }

    #[test]
    fn code_under_the_main_guard_neither_counts_nor_hides_a_name() {
        let source = "\
def f(a):
    return sorted(a)
if __name__ == '__main__':
    sorted = [].sort()";
        assert_eq!(forbidden_sorting("python", source), "sorted:2");
    }

    #[test]
    fn a_renamed_import_and_a_call_in_an_f_string_count() {
        let source = "\
import bisect as b
print(f'{sorted(x)}')";
        assert_eq!(forbidden_sorting("python", source), "sorted:2 bisect:1");
    }

    #[test]
    fn a_call_with_a_qualifier_or_other_arguments_goes_to_the_library() {
        let source = "\
void sort(V &v) {
 std::sort(v.begin(), v.end());
 sort(v);
 sort(a, b); }";
        // Line 4 has two arguments, and the student's `sort` takes only one.
        assert_eq!(forbidden_sorting("cpp", source), "sort:2 sort:4");
    }

    #[test]
    fn the_prototype_of_the_students_function_is_allowed() {
        let source = "\
void sort(int *a);
int main() { bool sorted = 1; sort(a); return sorted; }
void sort(int *a) {}";
        assert_eq!(forbidden_sorting("cpp", source), "");
    }

    #[test]
    fn a_forbidden_name_in_a_macro_counts() {
        let source = "\
#define ORDER(a) sort(a) // sorted
int main() { puts(\"sort\"); }";
        assert_eq!(forbidden_sorting("c", source), "sort:1");
    }

    #[test]
    fn a_static_method_does_not_hide_the_librarys_method() {
        let source = "\
class A { static void sort(List a) {
 Collections.sort(a);
 a.sort(null);
 A.sort(a); } }";
        assert_eq!(forbidden_sorting("java", source), "sort:2 sort:3");
    }

    #[test]
    fn a_function_does_not_hide_the_librarys_method() {
        let source = "\
fn sort(a: &mut [i32]) {
 a.sort();
}
fn main() { let sorted = 1; sort(&mut [sorted]); }";
        assert_eq!(forbidden_sorting("rust", source), "sort:2");
    }

    #[test]
    fn a_loop_a_global_and_a_goto_are_found_in_c() {
        let source = "\
int n;
const int k = 1;
int f(int);
int main() { for (;;) goto end; end: ; }";
        assert_eq!(
            forbidden_constructs("c", source),
            "@loop:4 @global:1 @goto:4"
        );
    }

    #[test]
    fn a_comprehension_a_global_and_recursion_are_found_in_python() {
        let source = "\
n = 0
def f():
    global n
    return [x for x in f()]";
        assert_eq!(
            forbidden_constructs("python", source),
            "@loop:4 @global:3 @recursion:4"
        );
    }

    #[test]
    fn a_constant_is_no_global_and_an_overload_is_no_recursion() {
        let source = "\
class A { static int n;
 static final int K = 1;
 int f() { return f(1); } int f(int a) { return a; } }";
        assert_eq!(forbidden_constructs("java", source), "@global:1");
    }

    #[test]
    fn calling_a_method_of_the_same_name_on_another_object_is_no_recursion() {
        let source = "\
class S(B):
    def pop(self):
        super().pop()
        return self.items.pop()";
        assert_eq!(forbidden_constructs("python", source), "");
    }

    #[test]
    fn calling_a_function_of_the_same_name_on_another_type_is_no_recursion() {
        let source = "\
struct A {} struct B {}
impl A { fn new() {} }
impl B { fn new() { A::new() } }";
        assert_eq!(forbidden_constructs("rust", source), "");
    }

    #[test]
    fn a_loop_a_global_and_mutual_recursion_are_found_in_rust() {
        let source = "\
static mut N: i32 = 0;
fn a() { b() }
fn b() { loop { a() } }";
        assert_eq!(
            forbidden_constructs("rust", source),
            "@loop:3 @global:1 @recursion:2 @recursion:3"
        );
    }

    #[test]
    fn recursion_in_an_unused_function_does_not_meet_the_requirement() {
        let source = "\
def unused(n):
    return unused(n)
def called_by_teacher(n):
    return n";
        assert_eq!(missing_recursion("python", source), "@recursion");
    }

    #[test]
    fn recursion_in_a_helper_meets_the_requirement() {
        let source = "\
def step(n):
    return step(n)
def called_by_teacher(n):
    return step(n)";
        assert_eq!(missing_recursion("python", source), "");
    }

    #[test]
    fn a_recursive_function_that_is_only_passed_on_meets_the_requirement() {
        let source = "\
def step(n):
    return step(n)
print(*map(step, [1]))";
        assert_eq!(missing_recursion("python", source), "");
    }

    #[test]
    fn a_function_that_passes_itself_on_meets_the_requirement() {
        let source = "\
def called_by_teacher(x):
    return sum(map(called_by_teacher, x))";
        assert_eq!(missing_recursion("python", source), "");
    }

    #[test]
    fn a_variable_named_after_its_function_does_not_meet_the_requirement() {
        let source = "\
def called_by_teacher(x):
    called_by_teacher = 1
    return called_by_teacher";
        assert_eq!(missing_recursion("python", source), "@recursion");
    }

    #[test]
    fn a_method_call_on_an_object_of_unknown_type_meets_the_requirement() {
        let source = "\
impl List {
    fn called_by_teacher(&self) -> i32 {
        match self { List::Cons(tail) => 1 + tail.called_by_teacher() }
    }
}";
        assert_eq!(missing_recursion("rust", source), "");
    }

    #[test]
    fn recursion_inside_a_macro_call_meets_the_requirement() {
        let source = "\
fn called_by_teacher(n: i32) -> String {
    format!(\"{}\", called_by_teacher(n - 1))
}";
        assert_eq!(missing_recursion("rust", source), "");
    }

    #[test]
    fn a_prototype_does_not_make_recursion_reachable() {
        let source = "\
int f(int);
int main() { return 0; }
int f(int n) { return f(n); }";
        assert_eq!(missing_recursion("c", source), "@recursion");
    }

    #[test]
    fn a_recursive_lambda_meets_the_requirement() {
        let source = "int main() { function<int(int)> f = [&](int n) { return f(n); }; f(1); }";
        assert_eq!(missing_recursion("cpp", source), "");
    }
}
