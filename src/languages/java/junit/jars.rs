//! Finds the jars of JUnit, and of the libraries that tests commonly use with it.
//!
//! The teacher's `class-path` comes first. Then come the system's folders, and the folders in which
//! Maven and Gradle keep what they have downloaded.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::files;

const SYSTEM_FOLDERS: &[&str] = &["/usr/share/java", "/usr/share/java/junit5"];

struct Library {
    title: &'static str,
    /// The tests need the library if they import something that starts with one of these.
    packages: &'static [&'static str],
    /// A class that shows the library to be on a class path.
    known_class: &'static str,
    debian_package: &'static str,
    /// The first jar decides the version of those that are released with it.
    jars: &'static [Jar],
}

struct Jar {
    group: &'static str,
    artifact: &'static str,
    is_optional: bool,
}

const fn needed(group: &'static str, artifact: &'static str) -> Jar {
    Jar {
        group,
        artifact,
        is_optional: false,
    }
}

const fn optional(group: &'static str, artifact: &'static str) -> Jar {
    Jar {
        is_optional: true,
        ..needed(group, artifact)
    }
}

const JUNIT_5_PACKAGES: &[&str] = &["org.junit.jupiter.", "org.junit.platform."];
const LIBRARIES: &[Library] = &[
    Library {
        title: "JUnit 5",
        packages: JUNIT_5_PACKAGES,
        known_class: "org/junit/platform/launcher/Launcher.class",
        debian_package: "junit5",
        jars: &[
            needed("org.junit.jupiter", "junit-jupiter-engine"),
            needed("org.junit.jupiter", "junit-jupiter-api"),
            optional("org.junit.jupiter", "junit-jupiter-params"),
            needed("org.junit.platform", "junit-platform-launcher"),
            needed("org.junit.platform", "junit-platform-engine"),
            needed("org.junit.platform", "junit-platform-commons"),
            needed("org.opentest4j", "opentest4j"),
            optional("org.apiguardian", "apiguardian-api"),
        ],
    },
    Library {
        title: "JUnit 4",
        packages: &["org.junit.", "junit."],
        known_class: "org/junit/runner/JUnitCore.class",
        debian_package: "junit4",
        jars: &[needed("junit", "junit")],
    },
    Library {
        title: "Hamcrest",
        // JUnit 4 cannot start without it.
        packages: &["org.hamcrest.", "org.junit.", "junit."],
        known_class: "org/hamcrest/Matcher.class",
        debian_package: "libhamcrest-java",
        jars: &[
            optional("org.hamcrest", "hamcrest"),
            needed("org.hamcrest", "hamcrest-core"),
        ],
    },
    Library {
        title: "AssertJ",
        packages: &["org.assertj."],
        known_class: "org/assertj/core/api/Assertions.class",
        debian_package: "libassertj-core-java",
        jars: &[
            needed("org.assertj", "assertj-core"),
            optional("net.bytebuddy", "byte-buddy"),
        ],
    },
];

/// A name that starts so belongs to a library, and so is not for a student to write.
const OTHER_LIBRARY_PACKAGES: &[&str] = &["com.google.", "edu.princeton.", "org.mockito."];

pub fn uses_junit_5(import: &str) -> bool {
    JUNIT_5_PACKAGES
        .iter()
        .any(|package| import.starts_with(package))
}

pub fn uses_junit_4(import: &str) -> bool {
    (import.starts_with("org.junit") || import.starts_with("junit.")) && !uses_junit_5(import)
}

/// The jars that code with these imports needs, and that `class_path` lacks.
pub fn find_missing(imports: &[String], class_path: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let home = std::env::home_dir().unwrap_or_default();
    let mut jars = Vec::new();
    for library in LIBRARIES {
        let is_needed = imports.iter().any(|import| library.is_needed_by(import));
        if !is_needed || has_entry(class_path, library.known_class) {
            continue;
        }
        let Some(found) = library
            .in_system_folders()
            .or_else(|| library.downloaded(&home))
        else {
            bail!(
                "the tests need {}, which is not installed; run `sudo apt install {}`, or name its \
                 jars with `class-path` under [languages.java]",
                library.title,
                library.debian_package
            );
        };
        jars.extend(found);
    }

    for package in OTHER_LIBRARY_PACKAGES {
        if let Some(import) = imports.iter().find(|import| import.starts_with(package))
            && !has_entry(class_path, &package.replace('.', "/"))
        {
            bail!(
                "the tests import {import}; name its jar with `class-path` under [languages.java]"
            );
        }
    }
    Ok(jars)
}

/// Whether a jar or a folder on the class path has an entry whose name starts so.
fn has_entry(class_path: &[PathBuf], name: &str) -> bool {
    class_path.iter().any(|path| {
        let archive = File::open(path)
            .ok()
            .and_then(|file| zip::ZipArchive::new(file).ok());
        match archive {
            Some(jar) => jar
                .file_names()
                .flatten()
                .any(|entry| entry.starts_with(name)),
            None => path.join(name).exists(),
        }
    })
}

impl Library {
    fn is_needed_by(&self, import: &str) -> bool {
        let name = format!("{import}.");
        let is_of_junit_5 = self.packages == JUNIT_5_PACKAGES;
        self.packages
            .iter()
            .any(|package| name.starts_with(package))
            && uses_junit_5(&name) == is_of_junit_5
    }

    /// Finds every jar with `locate`, or returns `None` if one that is needed is not there.
    fn collect(&self, locate: impl Fn(&Jar) -> Option<PathBuf>) -> Option<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for jar in self.jars {
            match locate(jar) {
                Some(path) => paths.push(path),
                None if jar.is_optional => {}
                None => return None,
            }
        }
        Some(paths)
    }

    fn in_system_folders(&self) -> Option<Vec<PathBuf>> {
        self.collect(|jar| {
            // On Debian, `junit.jar` is JUnit 3.
            let name = if jar.artifact == "junit" {
                "junit4"
            } else {
                jar.artifact
            };
            SYSTEM_FOLDERS
                .iter()
                .map(|folder| Path::new(folder).join(format!("{name}.jar")))
                .find(|path| path.is_file())
        })
    }

    /// The newest version of which Maven or Gradle has all the jars.
    fn downloaded(&self, home: &Path) -> Option<Vec<PathBuf>> {
        let leader = self.jars.iter().find(|jar| !jar.is_optional)?;
        let mut releases = leader.downloads(home).into_iter();
        releases.find_map(|(release, _)| {
            self.collect(|jar| {
                let mut downloads = jar.downloads(home).into_iter();
                let is_tied = jar.group.starts_with("org.junit.");
                let fitting =
                    downloads.find(|(version, _)| !is_tied || are_one_release(version, &release));
                fitting.map(|(_, path)| path)
            })
        })
    }
}

/// JUnit 5.10.2 comes with the platform 1.10.2. From JUnit 6 on, the two have one number.
fn are_one_release(version: &str, release: &str) -> bool {
    version == release
        || release
            .strip_prefix("5.")
            .is_some_and(|rest| version == format!("1.{rest}"))
}

impl Jar {
    /// Each version that has been downloaded, with its jar. The newest comes first.
    fn downloads(&self, home: &Path) -> Vec<(String, PathBuf)> {
        let folders = [
            home.join(".m2/repository")
                .join(self.group.replace('.', "/")),
            home.join(".gradle/caches/modules-2/files-2.1")
                .join(self.group),
        ];
        let mut downloads = Vec::new();
        for folder in folders {
            for version_folder in files::entries(&folder.join(self.artifact)).unwrap_or_default() {
                let version = files::name_of(&version_folder);
                let name = format!("{}-{version}.jar", self.artifact);
                // Gradle has one more folder, which is named after the jar's hash.
                let mut places = files::entries(&version_folder).unwrap_or_default();
                places.push(version_folder);
                let mut paths = places.iter().map(|place| place.join(&name));
                downloads.extend(
                    paths
                        .find(|path| path.is_file())
                        .map(|path| (version, path)),
                );
            }
        }
        downloads.sort_by(|(first, _), (second, _)| files::natural_order(second, first));
        downloads
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn downloaded_jars_of_junit_5_are_of_the_newest_whole_release() {
        let home = tempfile::tempdir().unwrap();
        let library = &LIBRARIES[0];
        for jar in library.jars {
            for release in ["9.3", "10.2", "11.0"] {
                let major = if jar.group.ends_with("jupiter") { 5 } else { 1 };
                let (group, artifact) = (jar.group.replace('.', "/"), jar.artifact);
                let version = format!("{major}.{release}");
                let path =
                    format!(".m2/repository/{group}/{artifact}/{version}/{artifact}-{version}.jar");
                if release != "11.0" || !artifact.ends_with("launcher") {
                    files::write(&home.path().join(path), b"").unwrap();
                }
            }
        }

        let jars = library.downloaded(home.path()).unwrap();
        let names: Vec<String> = jars.iter().map(|path| files::name_of(path)).collect();
        assert_eq!(names[0], "junit-jupiter-engine-5.10.2.jar");
        assert_eq!(names[3], "junit-platform-launcher-1.10.2.jar");
    }
}
