//! From a material's path to the keys of a flipbook file, or to a refusal and the way on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kineo_core::{ColorSpace, Error, Image, Result};

use crate::Setting;
use crate::assets::{Project, Reference, Saved, shortened};
use crate::bindings::Bindings;
use crate::exported::{self, Exported};
use crate::opened::{Opened, Sources};
use crate::playing::{Images, Playing, Search, most_telling};
use crate::shaderlab::{Pass, Shader};

const SHADERS: [&str; 2] = ["shader", "shadergraph"];
const IMAGES: [&str; 9] = ["png", "tga", "jpg", "jpeg", "psd", "tif", "tiff", "exr", "bmp"];

/// Decodes an image. This crate has no codecs.
pub type ReadImage<'a> = &'a dyn Fn(&Path) -> Result<Image>;

/// Whether `path` is named as a Unity material or shader.
pub fn is_unity_file(path: &Path) -> bool {
    is_named(path, "mat") || SHADERS.iter().any(|extension| is_named(path, extension))
}

fn is_named(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A material to open, and what the caller says over it.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// A `.mat`, or a `.shader`, which plays at its defaults.
    pub path: &'a Path,
    /// The image to play, in place of the material's.
    pub sheet: Option<&'a Path>,
    /// Properties, each with its value as typed: `12`, `4,4,2,0` or `#ff8000`.
    pub properties: &'a [(String, String)],
}

impl Request<'_> {
    /// Works out the flipbook that Unity would show.
    ///
    /// # Errors
    /// One with the key `set` is in [`Request::properties`]. Any other gives its cause and the way on.
    pub fn open(&self, read_image: ReadImage) -> Result<Opened> {
        let unreadable = |cause| Error::new(format!("it can't be read: {cause}"));
        let file = self.path.canonicalize().map_err(unreadable)?;
        let project = Project::around(&file);
        let saved = is_named(self.path, "mat").then(|| Saved::read(&file, &project)).transpose();
        let saved = saved.map_err(|error| with_way_on(error, None))?;
        self.play(&file, &project, saved.as_ref(), read_image).map_err(|error| {
            let texture = || main_texture(saved.as_ref()?, &project);
            with_way_on(error, self.sheet.map(Path::to_owned).or_else(texture))
        })
    }

    fn play(
        &self,
        file: &Path,
        project: &Project,
        saved: Option<&Saved>,
        read_image: ReadImage,
    ) -> Result<Opened> {
        let path = saved.map_or(Ok(file.to_owned()), |saved| shader_of(saved, project))?;
        let shader = read_shader(&path)?;
        let exported_in = exported::color_space(&shader.properties, saved);
        let space = project.color_space().or(exported_in);
        let bind = |space| Bindings::new(&shader.properties, saved, self.properties, space);
        let bindings = bind(space.unwrap_or_default())?;
        let disabled = saved.map_or(&[][..], |saved| &saved.disabled_passes);
        let is_drawn = |pass: &&Pass| {
            !disabled.iter().any(|mode| mode.eq_ignore_ascii_case(pass.state.tag("lightmode")))
                && pass.state.arguments("colormask", &bindings.numbers) != ["0"]
        };
        let passes = shader.passes.iter().filter(is_drawn).collect();
        let is_exported = exported_in.is_some();
        let search = Search { project, passes, bindings: &bindings, read_image, is_exported };
        let mut files = vec![file.to_owned(), path.clone()];
        files.extend(saved.iter().flat_map(|saved| saved.parents.clone()));
        let named = (shader.name.clone(), shortened(&path));
        let evaluate = || {
            let (playing, sheet) = self.search(&search)?;
            let (properties, keywords) = (shader.properties.clone(), bindings.keywords.clone());
            let sources =
                Sources { project: Arc::new(project.unlisted()), properties, keywords, playing };
            Opened::new(sources, named.clone(), sheet, files.clone(), space)
        };
        let written = bind(ColorSpace::Gamma)?;
        let settings = Setting::all(&shader.properties, &written);
        if !is_exported {
            return Ok(evaluate()?.with_settings(settings));
        }

        let images = images_of(&search);
        let exported = Exported { bindings: &written, images: &images, read_image };
        let own = images.get(exported::SHEET).and_then(Option::as_deref).map(shortened);
        let sheet = self.sheet.map(Path::to_owned).or(own);
        let sheet =
            sheet.ok_or_else(|| Error::new(format!("its sheet is missing; {SHEET_ADVICE}")))?;
        let spec = exported.spec(&sheet, space.unwrap_or_default())?;
        if exported.is_plain_loop() {
            return Ok(evaluate()?.with_unseen_keys(&spec).with_settings(settings));
        }
        files.extend(images.values().flatten().cloned());
        Ok(Opened::stated(&exported, spec, named, files).with_settings(settings))
    }

    /// The pass that plays, and its sheet.
    fn search(&self, search: &Search) -> Result<(Playing, PathBuf)> {
        let (slots, mut images) = (&search.bindings.slots, images_of(search));
        // The flipbook may be in a texture that is empty, as all of a bare shader's are.
        let mut filled = images.clone();
        for slot in slots {
            filled.entry(slot.name.clone()).or_insert_with(|| self.sheet.map(Path::to_owned));
        }
        let mut playing =
            search.run(if images.is_empty() { &filled } else { &images }).or_else(|first| {
                if images.is_empty() || images.len() == filled.len() {
                    return Err(first);
                }
                search.run(&filled).map_err(|second| most_telling([first, second]))
            })?;
        let name = playing.recovered.texture.clone();
        if let Some(sheet) = self.sheet {
            images.insert(name, Some(sheet.to_owned()));
            if images != filled {
                playing = search.run(&images)?;
            }
            return Ok((playing, sheet.to_owned()));
        }
        let slot = slots.iter().find(|slot| slot.name == name);
        let cause = match (images.remove(&name).flatten(), slot.map(|slot| &slot.image)) {
            (Some(sheet), _) => return Ok((playing, shortened(&sheet))),
            (_, Some(Reference::Guid(guid))) => {
                search.project.missing(&format!("texture {name}"), guid).message
            }
            (_, Some(Reference::BuiltIn)) => format!("its texture {name} is built into Unity"),
            _ => format!(
                "it plays {name} on a {} grid, but has no image there",
                playing.recovered.grid
            ),
        };
        Err(Error::new(format!("{cause}; {SHEET_ADVICE}")))
    }
}

const SHEET_ADVICE: &str = "give one with --sheet";

fn shader_of(saved: &Saved, project: &Project) -> Result<PathBuf> {
    match &saved.shader {
        Reference::Guid(guid) => project.find_one("shader", guid, &SHADERS),
        Reference::BuiltIn => {
            Err(Error::new("its shader is built into Unity, with no source to read"))
        }
        Reference::None => Err(Error::new("it has no shader")),
    }
}

fn read_shader(path: &Path) -> Result<Shader> {
    let name = path.file_name().unwrap_or_default().display();
    if is_named(path, "shadergraph") {
        return Err(Error::new(format!("{name} is a Shader Graph, with no source to read")));
    }
    Shader::read(path).map_err(|error| Error::new(format!("{name}: {error}")))
}

/// Only the textures that the shader declares are looked for, so stale ones do no harm.
fn images_of(search: &Search) -> Images {
    let slots = search.bindings.slots.iter().filter(|slot| slot.image != Reference::None);
    let guids: Vec<&str> = slots.clone().filter_map(|slot| slot.image.guid()).collect();
    let found = search.project.find(&guids, &IMAGES);
    slots
        .map(|slot| (slot.name.clone(), slot.image.guid().and_then(|it| found.get(it).cloned())))
        .collect()
}

/// The image to offer for playing alone, when no evaluation has picked one.
fn main_texture(saved: &Saved, project: &Project) -> Option<PathBuf> {
    let mut named: Vec<_> =
        saved.textures.iter().filter_map(|(name, it)| Some((name, it.image.guid()?))).collect();
    named.sort_by_key(|&(name, _)| (!["_MainTex", "_BaseMap"].contains(&name.as_str()), name));
    let guids: Vec<&str> = named.into_iter().map(|(_, guid)| guid).collect();
    let found = project.find(&guids, &IMAGES);
    guids.iter().find_map(|&guid| found.get(guid)).map(|path| shortened(path))
}

fn with_way_on(error: Error, texture: Option<PathBuf>) -> Error {
    if !error.key.is_empty() || error.message.ends_with(SHEET_ADVICE) {
        return error;
    }
    let texture = texture.map_or("its texture".to_owned(), |path| path.display().to_string());
    let joint = if error.message.contains("; ") { ", or" } else { ";" };
    Error {
        message: format!("{}{joint} open {texture} itself, with --grid", error.message),
        ..error
    }
}
