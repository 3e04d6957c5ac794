//! Looks through a program for *tampering*: student's code that reaches into the code that checks
//! it. Each language knows the signs of that.
//!
//! A *driver* is code of the teacher's that starts the program and calls the student's functions.

use super::value::Program;
use crate::languages::{Silence, Source, TamperingSign, find_escape};

/// A sign of tampering, and the file that has it.
pub struct Tampering {
    /// The name that the student gave to the file.
    pub file: String,
    pub sign: TamperingSign,
}

impl Program {
    /// The first sign of tampering in the student's files. A program without a driver has none,
    /// since it is checked only from outside its process.
    pub fn find_tampering(&self) -> Option<Tampering> {
        self.driver.as_ref()?;
        let teacher_files = self.teacher_sources();
        for (scratch_name, text) in self.student_texts() {
            let file = self.file_named(&scratch_name)?;
            let Some(support) = file.language_support else {
                continue;
            };
            let signs = support.tampering_signs(&text, &teacher_files);
            if let Some(sign) = signs.into_iter().min_by_key(|sign| sign.line) {
                let file = file.submitted_name.clone();
                return Some(Tampering { file, sign });
            }
        }
        None
    }

    /// The first line by which the student's code may get away from a driver's checks.
    pub fn find_escape(&self, silence: Silence) -> Option<Tampering> {
        self.driver.as_ref()?;
        let mut student_files = Vec::new();
        for (scratch_name, text) in self.student_texts() {
            let file = self.file_named(&scratch_name)?;
            let name = file.submitted_name.clone();
            student_files.push(Source::new(name, text, file.language_support));
        }
        let (index, sign) = find_escape(&student_files, &self.teacher_sources(), silence)?;
        let file = student_files.swap_remove(index).name;
        Some(Tampering { file, sign })
    }

    /// The driver, and the source files and headers that the teacher provides.
    fn teacher_sources(&self) -> Vec<Source> {
        let mut sources = Vec::new();
        for file in &self.files {
            if file.is_teachers
                && file.language_support.is_some()
                && let Some(text) = file.text()
            {
                sources.push(Source::new(file.name.clone(), text, file.language_support));
            }
        }
        sources
    }
}
