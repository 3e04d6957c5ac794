//! Makes the copy of a program that reports which of its statements prints.

use super::student_code::is_c_or_cpp;
use super::value::Program;
use crate::languages::{Header, OutputTracer, TracedFile};

impl Program {
    /// A project with its own build can be traced only in C and C++, whose tracer needs no change
    /// to the commands.
    pub fn output_tracer(&self) -> Option<OutputTracer> {
        if !self.run_folder.is_build_output {
            return self.language.support.output_tracer();
        }
        let native_file = self.compiled_files().find(|file| is_c_or_cpp(file))?;
        native_file.language_support?.output_tracer()
    }

    /// The student's files in the order of the indices that a tracer reports.
    pub fn traced_file_names(&self) -> Vec<String> {
        let names_and_texts = self.student_texts().into_iter();
        names_and_texts.map(|(name, _text)| name).collect()
    }

    pub fn with_tracer(&self, tracer: &OutputTracer, shows_values: bool) -> Self {
        let student_names = self.traced_file_names();
        let is_native = self.manages_own_memory();
        let mut program = self.clone();
        for file in &mut program.files {
            let is_traced = if is_native {
                is_c_or_cpp(file) || file.is_in_language(&Header)
            } else {
                file.is_in_language(self.language.support)
            };
            let Some(text) = is_traced.then(|| file.text()).flatten() else {
                continue;
            };
            let traced_file = TracedFile {
                text: &text,
                index: student_names.iter().position(|name| *name == file.name),
                shows_values,
            };
            if let Some(new_text) = (tracer.rewrite)(&traced_file).filter(|new| *new != text) {
                file.edited_text = Some(new_text);
            }
        }
        program.with_checks(&tracer.checks)
    }
}
