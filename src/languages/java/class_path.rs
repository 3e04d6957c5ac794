//! Finds out whether a program failed because of the ready-built classes on its class path: they
//! were built for a newer Java, or they need a library that is not there.
//!
//! A program can print anything, so an error message only prompts a look at the classes.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::files::MIB;
use crate::text;

/// Maven and Gradle put this folder on the class path of the tests.
pub const RESOURCES_FOLDER: &str = "src/test/resources";

/// No more than this is read from all the classes together, since a jar may unpack to any size.
const MAX_BYTES_READ: u64 = 64 * MIB;
/// A class file starts with four fixed bytes, a minor version and a major version.
const HEADER_LENGTH: u64 = 8;
/// A major version is the release of Java plus this number.
const MAJOR_VERSION_OFFSET: u32 = 44;
/// This minor version marks a class that was built with `--enable-preview`.
const PREVIEW_MINOR_VERSION: [u8; 2] = [0xFF, 0xFF];
/// In a class file, a text is this byte, its length in two bytes, and then its characters.
const TEXT_TAG: u8 = 1;

/// What `java` and `javac` say about a class whose version they cannot read.
const WRONG_VERSION_PHRASES: &[&str] = &[
    "UnsupportedClassVersionError",
    "class file has wrong version",
    "uses preview features",
];
/// Captures the package and the class in `NoClassDefFoundError: com/google/gson/Gson`.
static MISSING_CLASS: LazyLock<Regex> =
    LazyLock::new(|| text::regex(r"(?m)NoClassDefFoundError: ([\w/]+/)([\w$]+)$"));

struct Class {
    /// A path such as `app/Main.class`.
    name: String,
    /// The start of the class file.
    bytes: Vec<u8>,
}

/// Says what the teacher must do, if the classes on the class path bear out an error message.
/// `built_folder` has the classes that were compiled here, and `libraries` are the other entries.
pub fn find_fault(
    message: &str,
    built_folder: &Path,
    libraries: &[PathBuf],
    installed_release: u32,
) -> Option<String> {
    let blames_version = WRONG_VERSION_PHRASES
        .iter()
        .any(|phrase| message.contains(phrase));
    if blames_version {
        let classes = read_classes(libraries, HEADER_LENGTH);
        // The highest version is the one that the teacher must install.
        let newest_class = classes.iter().max_by_key(|class| class.version())?;
        return version_fault(newest_class.version()?, installed_release);
    }

    let (_, [package, simple_name]) = MISSING_CLASS.captures(message)?.extract();
    let classes = read_classes(libraries, MIB);
    let has_package = built_folder.join(package).exists()
        || classes.iter().any(|class| class.name.starts_with(package));
    let full_name = format!("{package}{simple_name}");
    let is_needed = classes.iter().any(|class| class.has_text(&full_name));
    (is_needed && !has_package).then(|| {
        "a Java library is missing; add it to class-path under [languages.java]".to_owned()
    })
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    release: u32,
    uses_preview: bool,
}

fn version_fault(version: Version, installed_release: u32) -> Option<String> {
    let release = version.release;
    if release > installed_release {
        Some(format!(
            "a jar or class that it uses needs java {release}, and this machine has \
             {installed_release}; install a newer one, or ask for the source"
        ))
    } else if version.uses_preview {
        Some(format!(
            "a jar or class that it uses needs the preview features of java {release}; ask for \
             the source"
        ))
    } else {
        None
    }
}

impl Class {
    fn version(&self) -> Option<Version> {
        let [
            0xCA,
            0xFE,
            0xBA,
            0xBE,
            minor_high,
            minor_low,
            major_high,
            major_low,
            ..,
        ] = self.bytes[..]
        else {
            return None;
        };
        let major_version = u32::from(u16::from_be_bytes([major_high, major_low]));
        Some(Version {
            release: major_version.checked_sub(MAJOR_VERSION_OFFSET)?,
            uses_preview: [minor_high, minor_low] == PREVIEW_MINOR_VERSION,
        })
    }

    /// Whether one of the class's texts is exactly this. It has the name of each class that it uses.
    fn has_text(&self, text: &str) -> bool {
        let Ok(length) = u16::try_from(text.len()) else {
            return false;
        };
        let entry = [&[TEXT_TAG][..], &length.to_be_bytes(), text.as_bytes()].concat();
        memchr::memmem::find(&self.bytes, &entry).is_some()
    }
}

/// Reads up to `max_length` bytes of each class in some jars and folders. What cannot be read is
/// passed over.
fn read_classes(libraries: &[PathBuf], max_length: u64) -> Vec<Class> {
    let mut classes = Vec::new();
    let mut bytes_left = MAX_BYTES_READ;
    let mut add_class = |name: &str, content: &mut dyn Read| {
        // The classes below `META-INF` are alternatives that only a newer Java loads.
        let is_loaded = !name.starts_with("META-INF/") && name != "module-info.class";
        if name.ends_with(".class") && is_loaded {
            let mut bytes = Vec::new();
            let _ = content
                .take(max_length.min(bytes_left))
                .read_to_end(&mut bytes);
            bytes_left -= bytes.len() as u64;
            let name = name.to_owned();
            classes.push(Class { name, bytes });
        }
    };

    for library in libraries {
        if library.is_dir() {
            visit_folder(library, &mut add_class);
        } else if library.is_file() {
            visit_jar(library, &mut add_class);
        }
    }
    classes
}

fn visit_folder(folder: &Path, visit: &mut impl FnMut(&str, &mut dyn Read)) {
    for entry in WalkDir::new(folder).into_iter().flatten() {
        if entry.file_type().is_file()
            && let Ok(name) = entry.path().strip_prefix(folder)
            && let Ok(mut file) = File::open(entry.path())
        {
            visit(&name.to_string_lossy(), &mut file);
        }
    }
}

fn visit_jar(jar: &Path, visit: &mut impl FnMut(&str, &mut dyn Read)) {
    let Ok(file) = File::open(jar) else {
        return;
    };
    let Ok(mut archive) = zip::ZipArchive::new(BufReader::new(file)) else {
        return;
    };
    for index in 0..archive.len() {
        if let Ok(mut entry) = archive.by_index(index) {
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            visit(&name, &mut entry);
        }
    }
}
