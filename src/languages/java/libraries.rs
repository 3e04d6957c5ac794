//! Tells the packages of libraries from those of students and teachers.

/// The package prefixes of the libraries that well-known courses give to their students.
const COURSE_PACKAGE_PREFIXES: &[&str] = &[
    "acm.",
    "com.fasterxml.",
    "com.google.",
    "edu.princeton.",
    "javafx.",
    "lombok.",
    "org.apache.commons.",
    "org.jetbrains.annotations.",
    "org.json.",
    "org.junit.",
];

/// Whether a package belongs to a library that courses provide. `prefix` ends in a dot.
pub fn is_course_package(prefix: &str) -> bool {
    COURSE_PACKAGE_PREFIXES
        .iter()
        .any(|known| prefix.starts_with(known))
}

/// Whether a package belongs to such a library, or to Java itself.
pub fn is_library_package(prefix: &str) -> bool {
    prefix.starts_with("java.") || prefix.starts_with("javax.") || is_course_package(prefix)
}
