//! Reading and saving files.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::Table;
use crate::scene::{Document, Error, Scene, limits};

/// Links followed before they are taken to go round in a circle.
const MOST_LINKS: usize = 40;

impl Scene {
    /// Reads a scene from a file.
    ///
    /// # Errors
    /// If the file cannot be read or is not a valid scene. The error gives the line and the cause.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        load(path.as_ref())?.read()
    }
}

/// A byte more than the limit at most, so that a larger file is known without reading it all.
fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| Error::new(&path.display().to_string(), format!("cannot read the file: {error}")))?;
    Ok(bytes)
}

pub fn load(path: &Path) -> Result<Document, Error> {
    Document::from_bytes(&path.display().to_string(), &read(path)?)
}

pub fn load_table(path: &Path) -> Result<Table, Error> {
    Table::from_bytes(&path.display().to_string(), &read(path)?)
}

/// Replaces a file all at once: whatever goes wrong, the old one is left whole.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let saved = Replacement::begin(path).and_then(|mut replacement| {
        replacement.write_all(bytes)?;
        replacement.finish()
    });
    saved.map_err(|error| cannot_save(path, &error))
}

pub fn cannot_save(path: &Path, error: &io::Error) -> Error {
    Error::new(&path.display().to_string(), format!("cannot save the file: {error}"))
}

/// A file being written beside the one that it will replace. Dropping it changes nothing.
pub enum Replacement {
    File {
        draft: tempfile::NamedTempFile,
        target: PathBuf,
    },
    /// A device or a pipe, which can only be written to.
    Stream(fs::File),
}

impl Replacement {
    pub fn begin(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::OpenOptions::new().write(true).open(path).map(Self::Stream);
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        // Replacing what a link points to keeps the link.
        let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
        let target = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default();
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let create = |path: &Path| fs::OpenOptions::new().write(true).create_new(true).open(path);
        let draft = tempfile::Builder::new().prefix(".pivotlab-").suffix(".tmp").make_in(folder, create)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self::File { draft, target })
    }

    pub fn finish(self) -> io::Result<()> {
        let Self::File { draft, target } = self else { return Ok(()) };
        draft.as_file().sync_all()?;
        draft.persist(target).map(drop).map_err(|failure| failure.error)
    }

    fn file(&mut self) -> &mut fs::File {
        match self {
            Self::File { draft, .. } => draft.as_file_mut(),
            Self::Stream(file) => file,
        }
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}
