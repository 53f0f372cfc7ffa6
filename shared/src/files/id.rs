//! How a file is named: by a folder, and a name that cannot leave it.

use super::EXPIRING;
use crate::{
    error::{Error, Result},
    text::{decode_segment, encode_segment, head},
    workspace::WorkspaceName,
};

const URI_PREFIX: &str = "workspace://files/";
/// File systems take 255 bytes, and a taken name gains a number.
const MAX_NAME_BYTES: usize = 200;
const MAX_EXTENSION_BYTES: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Folder {
    Downloads,
    Screenshots,
    Recordings,
    Uploads,
    Kept,
}

impl Folder {
    pub const ALL: [Self; 5] =
        [Self::Downloads, Self::Screenshots, Self::Recordings, Self::Uploads, Self::Kept];

    pub fn name(self) -> &'static str {
        match self {
            Self::Downloads => "downloads",
            Self::Screenshots => "screenshots",
            Self::Recordings => "recordings",
            Self::Uploads => "uploads",
            Self::Kept => "kept",
        }
    }

    pub fn parse(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|folder| folder.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::NotFound(format!("the folders are {}", Self::ALL.map(Self::name).join(", ")))
        })
    }

    pub(super) fn prefix(self, workspace: &WorkspaceName) -> String {
        match self {
            Self::Kept => format!("kept/{}/", workspace.folder()),
            other => format!("{EXPIRING}/{}/{}/", workspace.folder(), other.name()),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileId {
    pub folder: Folder,
    pub(super) name: String,
}

pub fn uri(folder: &str, name: &str) -> String {
    format!("{URI_PREFIX}{}/{}", encode_segment(folder), encode_segment(name))
}

/// The nearest name that is one plain file: no folders, no control characters, not hidden, not too long.
pub fn clean_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let plain: String = last.chars().map(|each| if each.is_control() { '_' } else { each }).collect();
    let (stem, extension) =
        split(plain.trim_start_matches(|each: char| each == '.' || each.is_whitespace()).trim_end());
    match &stem[..stem.floor_char_boundary(MAX_NAME_BYTES - extension.len())] {
        "" => "file".into(),
        stem => format!("{}{extension}", stem.trim_end()),
    }
}

/// The stem, and the extension with its dot.
fn split(name: &str) -> (&str, &str) {
    name.rfind('.')
        .filter(|dot| name.len() - dot <= MAX_EXTENSION_BYTES)
        .map_or((name, ""), |dot| name.split_at(dot))
}

impl FileId {
    pub fn new(folder: &str, name: &str) -> Result<Self> {
        let id = Self { folder: Folder::parse(folder)?, name: name.into() };
        let is_plain = !name.is_empty()
            && !name.starts_with('.')
            && name.len() < 255
            && !name.contains(['/', '\\', '\0']);
        if is_plain { Ok(id) } else { Err(id.not_found()) }
    }

    pub fn from_uri(uri: &str) -> Result<Self> {
        let path = uri.trim().strip_prefix(URI_PREFIX).filter(|path| path.contains('/'));
        Self::from_path(
            path.ok_or_else(|| Error::invalid("a file's uri is workspace://files/<folder>/<name>"))?,
        )
    }

    pub(super) fn from_path(path: &str) -> Result<Self> {
        let (folder, name) = path.split_once('/').unwrap_or((path, ""));
        Self::new(folder, &decode_segment(name))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name that the file was sent under: an upload is stored behind a prefix that makes it unique.
    pub fn given_name(&self) -> &str {
        self.name
            .split_once('-')
            .filter(|_| self.folder == Folder::Uploads)
            .map_or(&self.name, |(_, name)| name)
    }

    pub fn uri(&self) -> String {
        uri(self.folder.name(), &self.name)
    }

    pub(super) fn path(&self) -> String {
        format!("{}/{}", self.folder.name(), encode_segment(&self.name))
    }

    pub fn content_type(&self) -> String {
        mime_guess::from_path(&self.name).first_or_octet_stream().to_string()
    }

    pub(super) fn not_found(&self) -> Error {
        let (name, folder) = (head(&self.name, MAX_NAME_BYTES), self.folder.name());
        Error::NotFound(format!(
            "there is no file {name} in {folder}: {URI_PREFIX}{folder} lists what there is"
        ))
    }

    pub(super) fn numbered(&self, number: u64) -> Self {
        let (stem, extension) = split(&self.name);
        Self { folder: self.folder, name: format!("{stem} ({number}){extension}") }
    }

    pub(super) fn numbered_prefix(&self) -> Self {
        Self { folder: self.folder, name: format!("{} (", split(&self.name).0) }
    }

    /// `n`, if `other` is this name numbered `n`.
    pub(super) fn number_of(&self, other: &str) -> Option<u64> {
        let (stem, extension) = split(&self.name);
        let number =
            other.strip_prefix(stem)?.strip_prefix(" (")?.strip_suffix(extension)?.strip_suffix(')')?;
        number.parse::<u32>().ok().map(u64::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_name_cannot_leave_its_folder() {
        assert_eq!(
            ["../../etc/passwd", "C:\\a\\b.txt", "..", "a/", "é t\u{e9}.csv", "a\r\nb"].map(clean_name),
            ["passwd", "b.txt", "file", "file", "é té.csv", "a__b"]
        );
        for uri in [
            "workspace://files/kept/..%2Fother%2Fa",
            "workspace://files/kept/../a",
            "workspace://files/kept/",
            "file:///etc/passwd",
        ] {
            assert!(FileId::from_uri(uri).is_err(), "{uri}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn any_clean_name_survives_its_uri_and_a_number(name in "(.{0,12}|[é. /%]{0,300})(\\.png)?", number in 1..999u64) {
            let id = FileId::new("kept", &clean_name(&name)).unwrap();
            let numbered = id.numbered(number);
            prop_assert_eq!(id.number_of(&numbered.name), Some(number));
            for id in [id, numbered] {
                prop_assert_eq!(FileId::from_uri(&id.uri()).unwrap(), id);
            }
        }
    }
}
