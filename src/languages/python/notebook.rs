//! Reads a Jupyter notebook as Python source: its code cells in order, without magics.
//!
//! Each cell starts with a comment that has its number, counted among all the cells from the top. So
//! a line of the source can be traced back to its cell from the source alone.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use tree_sitter::Node;

use crate::languages::syntax::{Syntax, ancestors, named_children};
use crate::text;

const CELL_MARK: &str = "# ---- Cell ";
const BROKEN_CELL_MARK: &str = "raise SyntaxError(\"this cell is not valid Python\")";
/// The body of a cell with one of these magics is Python. Any other, such as `%%bash`, is not.
const PYTHON_CELL_MAGICS: &[&str] = &["%%time", "%%timeit", "%%capture", "%%prun"];

/// Captures the indentation of a line such as `%pip install x`, `!ls`, `files = !ls` or `len?`.
static MAGIC_LINE: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"^(\s*)(?:[%!?]|[\w, ]+=\s*[%!]|[\w.]+\?+\s*$)"));
/// Matches a magic that only measures the statement after it.
static TIMING_MAGIC: LazyLock<Regex> = LazyLock::new(|| text::regex(r"^(\s*)%time\s+"));

pub struct Notebook;

#[derive(Debug, PartialEq)]
pub enum NotebookError {
    Unreadable,
    /// The notebook's kernel runs this language.
    NotPython(String),
}

#[derive(Deserialize)]
struct Document {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: CellSource,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellSource {
    Text(String),
    Lines(Vec<String>),
}

impl Notebook {
    pub const EXTENSION: &str = "ipynb";

    pub fn to_source(bytes: Vec<u8>) -> Result<String, NotebookError> {
        let (json, _encoding) = text::decode(&text::normalise(bytes));
        let document: Document =
            serde_json::from_str(&json).map_err(|_| NotebookError::Unreadable)?;
        if let Some(language) = document.metadata["kernelspec"]["language"].as_str()
            && !language.to_lowercase().starts_with("python")
        {
            return Err(NotebookError::NotPython(language.to_owned()));
        }

        let mut source = String::new();
        for (index, cell) in document.cells.into_iter().enumerate() {
            let code = match cell.source {
                CellSource::Text(text) => text,
                CellSource::Lines(lines) => lines.concat(),
            };
            if cell.cell_type == "code" && !code.trim().is_empty() {
                source += &format!("{CELL_MARK}{}\n{}\n", index + 1, as_python(&code));
            }
        }
        Ok(source)
    }

    /// Says where a line of the source is in the notebook, as in `cell 3, line 2`.
    pub fn describe_line(source: &str, line_number: usize) -> Option<String> {
        let lines: Vec<&str> = source.lines().take(line_number).collect();
        let mut lines_upwards = lines.iter().rev().enumerate();
        lines_upwards.find_map(|(distance, line)| {
            let cell_number: usize = line.strip_prefix(CELL_MARK)?.parse().ok()?;
            Some(format!("cell {cell_number}, line {distance}"))
        })
    }

    /// The numbers of the cells that were left out for a syntax error.
    pub fn broken_cells(source: &str) -> Vec<usize> {
        let pairs = source.lines().zip(source.lines().skip(1));
        pairs
            .filter(|(_, first_line)| first_line.starts_with(BROKEN_CELL_MARK))
            .filter_map(|(mark, _)| mark.strip_prefix(CELL_MARK)?.parse().ok())
            .collect()
    }
}

/// One cell as Python, with as many lines as it had. As in Jupyter, a cell with a syntax error only
/// fails when its turn comes.
fn as_python(cell: &str) -> String {
    let code = cell.replace("\r\n", "\n");
    let first_word = code.split_whitespace().next().unwrap_or_default();
    if first_word.starts_with("%%") && !PYTHON_CELL_MAGICS.contains(&first_word) {
        return as_comments(&code);
    }
    // Jupyter accepts a cell that is indented as a whole.
    let mut lines: Vec<String> = without_common_indentation(&code);
    // A line may start with `%` within an expression or a string, so only faulty lines are changed.
    while let Some(error_line) = first_error_line(&lines.join("\n")) {
        let mut later_lines = lines.iter_mut().skip(error_line);
        let Some(line) = later_lines.find(|line| MAGIC_LINE.is_match(line)) else {
            return format!("{BROKEN_CELL_MARK}  {}", as_comments(&code));
        };
        *line = without_magic(line);
    }
    lines.join("\n") + "\n"
}

fn without_common_indentation(code: &str) -> Vec<String> {
    let first_line = code.lines().find(|line| !line.trim().is_empty());
    let first_line = first_line.unwrap_or_default();
    let indentation = &first_line[..first_line.len() - first_line.trim_start().len()];
    code.lines()
        .map(|line| line.strip_prefix(indentation).unwrap_or(line).to_owned())
        .collect()
}

fn without_magic(line: &str) -> String {
    if TIMING_MAGIC.is_match(line) {
        return TIMING_MAGIC.replace(line, "$1").into_owned();
    }
    let indentation = &line[..line.len() - line.trim_start().len()];
    format!("{indentation}pass  # {}", line.trim())
}

/// The index of the first line that may be at fault: one that is a magic, or else holds an error.
fn first_error_line(code: &str) -> Option<usize> {
    let syntax = Syntax::parse(tree_sitter_python::LANGUAGE, code);
    let Some(root) = syntax.root() else {
        return Some(0);
    };
    // The parser takes `%time f()` under `x = 1` for one expression that goes on.
    let mut line_start = 0;
    for (index, line) in code.split('\n').enumerate() {
        let offset = line_start + line.len() - line.trim_start().len();
        let is_continued = code[..line_start].ends_with("\\\n");
        line_start += line.len() + 1;
        let node = root.descendant_for_byte_range(offset, offset + 1);
        let is_enclosed = node.is_some_and(|found| is_within_brackets_or_quotes(found, index));
        if MAGIC_LINE.is_match(line) && !is_enclosed && !is_continued {
            return Some(index);
        }
    }
    let mut errors = syntax.nodes().filter(|node| is_faulty(*node));
    errors.next().map(|node| node.start_position().row)
}

/// The parser accepts some code that Python refuses outside a function, or anywhere.
fn is_faulty(node: Node) -> bool {
    let is_in_function = || ancestors(node).any(|outer| outer.kind() == "function_definition");
    match node.kind() {
        "print_statement" | "exec_statement" => true,
        "return_statement" | "await" => !is_in_function(),
        "module" | "block" => is_badly_indented(node),
        _ => node.is_error() || node.is_missing(),
    }
}

fn is_badly_indented(block: Node) -> bool {
    let mut statements = named_children(block);
    statements.retain(|statement| !statement.is_extra());
    let is_uneven = statements.windows(2).any(|pair| {
        let is_on_new_line = pair[0].end_position().row < pair[1].start_position().row;
        is_on_new_line && pair[1].start_position().column != statements[0].start_position().column
    });
    is_uneven || (statements.is_empty() && block.kind() == "block")
}

/// Whether a node on the line with this index is within something that an earlier line opened.
fn is_within_brackets_or_quotes(node: Node, line_index: usize) -> bool {
    ancestors(node).any(|outer| {
        let opener = outer.child(0).map_or("", |first| first.kind());
        matches!(opener, "(" | "[" | "{" | "string_start")
            && outer.start_position().row < line_index
    })
}

fn as_comments(code: &str) -> String {
    code.lines().map(|line| format!("# {line}\n")).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn source_of(cells: &[&str]) -> String {
        let mut list = vec![json!({"cell_type": "markdown", "source": ["# Title"]})];
        list.extend(
            cells
                .iter()
                .map(|code| json!({"cell_type": "code", "source": code})),
        );
        Notebook::to_source(json!({"cells": list}).to_string().into_bytes()).unwrap()
    }

    #[test]
    fn magics_go_and_python_that_looks_like_them_stays() {
        let table = [
            (
                "%matplotlib inline\nx = 1",
                "pass  # %matplotlib inline\nx = 1\n",
            ),
            ("x = 1\n%time y = f()", "x = 1\ny = f()\n"),
            ("if x:\n    !ls", "if x:\n    pass  # !ls\n"),
            ("names = !ls\nlen?", "pass  # names = !ls\npass  # len?\n"),
            ("x = (7\n     % 2)", "x = (7\n     % 2)\n"),
            ("s = \"\"\"\n!hello\n\"\"\"", "s = \"\"\"\n!hello\n\"\"\"\n"),
            ("s = '%d' \\\n  % 2", "s = '%d' \\\n  % 2\n"),
            ("%%time\nx = 1", "pass  # %%time\nx = 1\n"),
            ("%%bash\nls -l", "# %%bash\n# ls -l\n"),
            ("  x = 1\n  y = 2", "x = 1\ny = 2\n"),
        ];
        for (cell, python) in table {
            assert_eq!(as_python(cell), python);
        }
    }

    #[test]
    fn a_cell_that_python_would_refuse_is_left_out() {
        for cell in [
            "print 'a'",
            "x = 1\n  y = 2",
            "def f():",
            "return 1",
            "await f()",
        ] {
            assert!(as_python(cell).starts_with(BROKEN_CELL_MARK), "{cell}");
        }
    }

    #[test]
    fn a_line_is_traced_to_its_cell_past_a_broken_one() {
        let source = source_of(&["def f(:\n  pass", "a = 1\nb = 2"]);
        let line = source.lines().position(|code| code == "b = 2").unwrap() + 1;
        assert_eq!(
            Notebook::describe_line(&source, line).unwrap(),
            "cell 3, line 2"
        );
        assert_eq!(Notebook::broken_cells(&source), [2]);
    }

    #[test]
    fn another_kernel_and_a_cut_file_are_refused() {
        let in_r = br#"{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}"#;
        let not_python = NotebookError::NotPython("R".to_owned());
        assert_eq!(Notebook::to_source(in_r.to_vec()), Err(not_python));
        assert_eq!(
            Notebook::to_source(in_r[..20].to_vec()),
            Err(NotebookError::Unreadable)
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_cell_keeps_its_number_of_lines(cell in "([ %!?=(\\)'a-c1:é]{1,8}\n){1,5}") {
            prop_assert_eq!(as_python(&cell).lines().count(), cell.lines().count());
        }
    }
}
