//! Unity's `.meta` files: each asset's GUID and import settings.

use std::path::Path;

use kineo_core::{Alpha, Filter, Image};

use crate::Failure;
use crate::export::folder::{self, File};
use crate::export::template::filled;

/// What a texture holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Colors(Alpha),
    Vectors,
    List,
}

/// The files of an export, each beside its `.meta`. Its methods return a reference to the asset.
pub(super) struct Assets<'a> {
    pub folder: &'a Path,
    pub files: Vec<File>,
}

impl Assets<'_> {
    pub(super) fn shader(&mut self, file: File) -> Result<String, Failure> {
        let importer = "ShaderImporter:\n  externalObjects: {}\n  defaultTextures: []\n";
        self.add(file, importer, 4_800_000)
    }

    pub(super) fn material(&mut self, file: File) -> Result<String, Failure> {
        let importer =
            "NativeFormatImporter:\n  externalObjects: {}\n  mainObjectFileID: 2100000\n";
        self.add(file, importer, 2_100_000)
    }

    pub(super) fn texture(
        &mut self,
        stem: &str,
        image: &Image,
        role: Role,
        filter: Filter,
    ) -> Result<String, Failure> {
        const HIGH_QUALITY: u8 = 2;
        let (is_color, is_smooth) = (matches!(role, Role::Colors(_)), filter != Filter::Nearest);
        let mode = match filter {
            Filter::Nearest => 0,
            Filter::Linear => 1,
            Filter::Trilinear => 2,
        };
        let importer = filled(
            include_str!("texture.meta"),
            &[
                ("mips", &u8::from(is_smooth)),
                ("srgb", &u8::from(is_color)),
                // A lower quality level would drop texels of a list.
                ("is_list", &u8::from(role == Role::List)),
                ("filter", &mode),
                // It spreads colour under clear texels, which would glow if they are premultiplied.
                ("transparency", &u8::from(role == Role::Colors(Alpha::Straight))),
                ("compression", &if is_color && is_smooth { HIGH_QUALITY } else { 0 }),
            ],
        );
        self.add(File::png(stem, image), &importer, 2_800_000)
    }

    /// A GUID that is there stays, so that references hold. A new one is random, since two folders
    /// of one project may hold the same names.
    fn add(&mut self, file: File, importer: &str, file_id: u32) -> Result<String, Failure> {
        let name = format!("{}.meta", file.name);
        let earlier = folder::read(&self.folder.join(&name))?.unwrap_or_default();
        let earlier = String::from_utf8_lossy(&earlier);
        let stated = earlier.lines().find_map(|line| line.strip_prefix("guid:"));
        let guid = stated.and_then(|digits| u128::from_str_radix(digits.trim(), 16).ok());
        let guid = guid.unwrap_or_else(|| fastrand::u128(..));
        let meta = format!("fileFormatVersion: 2\nguid: {guid:032x}\n{importer}");
        // The `.meta` is first, so that an editor that is watching never makes up a GUID.
        self.files.extend([File::text(name, meta), file]);
        Ok(format!("{{fileID: {file_id}, guid: {guid:032x}, type: 3}}"))
    }
}
