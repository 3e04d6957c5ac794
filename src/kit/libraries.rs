//! Moves the teacher's headers and libraries into a kit, the folder that students get.
//!
//! A command such as `gcc -I/home/teacher/include` cannot work on a student's machine. So that
//! folder is copied into the kit, and the command becomes `gcc -Ilibraries/1/include`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files;
use crate::languages::{Commands, Header, PATH_OPTIONS};
use crate::tools::program_files;
use crate::tree::NamedFile;

/// The folders of installed software. Students must install such software for themselves.
const SYSTEM_FOLDERS: [&str; 8] = [
    "/bin", "/dev", "/usr", "/opt", "/etc", "/lib", "/nix", "/Library",
];

const LIBRARY_EXTENSIONS: [&str; 5] = ["a", "class", "dylib", "jar", "so"];

/// The characters that may stand before or after a path inside one word of a command.
const PATH_DELIMITERS: [char; 6] = [' ', '=', ',', ':', '"', '\''];

#[derive(Default)]
pub struct Libraries {
    /// Maps each library's path in the kit to its path on the teacher's machine.
    pub sources_by_kit_path: BTreeMap<String, PathBuf>,
    /// The teacher's paths that are not copied, because no command names them. Such a path can only
    /// be named in a program's source code. That code is not rewritten, so it would never find a
    /// copy in the kit.
    pub left_out: Vec<PathBuf>,
}

impl Libraries {
    /// Rewrites one language's commands to use the kit's copies, and records what must be copied.
    pub fn move_into_kit(&mut self, commands: &mut Commands) -> Result<()> {
        // `readable_paths` lists the extra paths that the sandbox lets a program read. First, drop
        // the teacher's paths that no command names.
        let mut paths_to_keep = Vec::new();
        for path in &commands.readable_paths {
            if is_teacher_path(path) && !is_named_in_commands(path, commands) {
                self.left_out.push(path.clone());
            } else {
                paths_to_keep.push(path.clone());
            }
        }
        commands.readable_paths = paths_to_keep;

        // Then point each remaining path of the teacher's at its copy in the kit.
        for path in commands
            .readable_paths
            .iter_mut()
            .chain(&mut commands.class_path)
        {
            if is_teacher_path(path) {
                let kit_path = self.record_library(path);
                let original_path = path.to_string_lossy();
                replace_option_values(&mut commands.build, &original_path, &kit_path);
                replace_option_values(&mut commands.run, &original_path, &kit_path);
                *path = PathBuf::from(kit_path);
            }
        }

        let variable_values: Vec<String> = commands.environment.values().cloned().collect();
        refuse_teacher_paths(&variable_values)?;
        refuse_teacher_paths(&commands.build)?;
        refuse_teacher_paths(&commands.run)
    }

    /// Records a library, unless it is recorded already. Returns its path in the kit.
    fn record_library(&mut self, source: &Path) -> String {
        for (kit_path, recorded_source) in &self.sources_by_kit_path {
            if recorded_source == source {
                return kit_path.clone();
            }
        }
        let number = self.sources_by_kit_path.len() + 1;
        let kit_path = format!("libraries/{number}/{}", files::name_of(source));
        self.sources_by_kit_path
            .insert(kit_path.clone(), source.to_owned());
        kit_path
    }
}

/// The files to copy for a library. From a folder only the headers and the compiled libraries are
/// taken, since the folder may hold anything else too.
pub fn files_to_copy(source: &Path) -> Result<Vec<NamedFile>> {
    let mut library_files = program_files(source)?;
    if source.is_dir() {
        library_files.retain(|file| is_header_or_library(&file.path));
    } else {
        // For a single file, `program_files` also returns its neighbours, which are not wanted.
        library_files.retain(|file| file.path == source);
    }
    ensure!(
        !library_files.is_empty(),
        "{} holds no header or library; remove it from your settings",
        source.display()
    );
    Ok(library_files)
}

/// Fails if a command names a path that exists only on the teacher's machine.
pub fn refuse_teacher_paths(command: &[String]) -> Result<()> {
    for word in command {
        for part in word.split(PATH_DELIMITERS) {
            // A slash by itself is taken for ordinary text, such as a division sign.
            let is_lone_slash = part == "/";
            ensure!(
                is_lone_slash || !is_teacher_path(Path::new(part)),
                // `provide` is the setting that puts the teacher's files beside a student's.
                "your command names {part}, which students lack; give a tool by its name, and a \
                 file under `provide`"
            );
        }
    }
    Ok(())
}

/// Whether the path is likely to exist only on the teacher's machine.
fn is_teacher_path(path: &Path) -> bool {
    let is_installed = SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
    path.is_absolute() && !is_installed
}

fn is_header_or_library(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    Header::is_header_path(path) || LIBRARY_EXTENSIONS.contains(&extension.as_ref())
}

fn is_named_in_commands(path: &Path, commands: &Commands) -> bool {
    let path_text = path.to_string_lossy();
    let mut words = commands.build.iter().chain(&commands.run);
    words.any(|word| word.ends_with(path_text.as_ref()))
}

/// Replaces a path where it is the value of an option, as in `-IPATH` or `-I PATH`.
///
/// Any other mention is left alone. The new path is relative to the kit, and when a student runs
/// the command, fleetgrade makes such a path absolute only if it is the value of these options.
fn replace_option_values(command: &mut [String], old_path: &str, new_path: &str) {
    let mut follows_path_option = false;
    for word in command {
        if follows_path_option && word == old_path {
            *word = new_path.to_owned();
        } else if let Some(option) = word.strip_suffix(old_path)
            && PATH_OPTIONS.contains(&option)
        {
            *word = format!("{option}{new_path}");
        }
        follows_path_option = PATH_OPTIONS.contains(&word.as_str());
    }
}
