//! What a `.mat` file saves, in the layouts of Unity 4, Unity 5 and later.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use kineo_core::{Error, Result};

use super::yaml::Node;
use super::{Project, read_text};

/// The longest chain of variants.
const MOST_PARENTS: usize = 16;

/// What a material points at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Reference {
    #[default]
    None,
    /// Something that ships inside Unity.
    BuiltIn,
    Guid(String),
}

impl Reference {
    pub(crate) fn guid(&self) -> Option<&str> {
        if let Self::Guid(guid) = self { Some(guid) } else { None }
    }

    fn read(node: Option<&Node>) -> Self {
        let field = |key| node.and_then(|node| node.get(key)).map_or("", Node::text);
        match field("guid") {
            _ if matches!(field("fileID"), "" | "0") => Self::None,
            guid if guid.is_empty() || guid.starts_with("0000000000000000") => Self::BuiltIn,
            guid => Self::Guid(guid.to_ascii_lowercase()),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SavedTexture {
    pub image: Reference,
    /// Tiling, then offset.
    pub transform: [f64; 4],
}

/// A material's values. It keeps those of shaders that it once had, so a name may be in each list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Saved {
    pub shader: Reference,
    pub keywords: Vec<String>,
    /// The light modes of the passes that it turns off.
    pub disabled_passes: Vec<String>,
    pub textures: HashMap<String, SavedTexture>,
    pub floats: HashMap<String, f64>,
    pub integers: HashMap<String, f64>,
    /// Vectors too.
    pub colors: HashMap<String, [f64; 4]>,
    /// The parents that were read, if it is a variant.
    pub parents: Vec<PathBuf>,
}

impl Saved {
    pub(crate) fn read(path: &Path, project: &Project) -> Result<Self> {
        let mut node = document(path)?;
        let words = |key| node.get(key).map(Node::words).unwrap_or_default();
        let mut saved = Self {
            keywords: [words("m_ShaderKeywords"), words("m_ValidKeywords")].concat(),
            disabled_passes: words("disabledShaderPasses"),
            ..Self::default()
        };
        loop {
            saved.fill_from(&node)?;
            let Reference::Guid(guid) = Reference::read(node.get("m_Parent")) else {
                return Ok(saved);
            };
            if saved.parents.len() == MOST_PARENTS {
                return Err(Error::new(format!("it is a variant over {MOST_PARENTS} deep")));
            }
            let parent = project.find_one("parent material", &guid, &["mat"])?;
            let in_parent = |error| Error::new(format!("{}: {error}", parent.display()));
            node = document(&parent).map_err(in_parent)?;
            saved.parents.push(parent);
        }
    }

    /// Takes from `material` what isn't known yet.
    fn fill_from(&mut self, material: &Node) -> Result<()> {
        if self.shader == Reference::None {
            self.shader = Reference::read(material.get("m_Shader"));
        }
        let Some(lists) = material.get("m_SavedProperties") else {
            return Err(Error::new("it is cut short, with no m_SavedProperties"));
        };
        fill(&mut self.floats, lists.get("m_Floats"), Node::number)?;
        fill(&mut self.integers, lists.get("m_Ints"), Node::number)?;
        fill(&mut self.colors, lists.get("m_Colors"), |it| it.numbers(["r", "g", "b", "a"]))?;
        fill(&mut self.textures, lists.get("m_TexEnvs"), |it| {
            let pair =
                |key, default| it.get(key).map_or(Some(default), |it| it.numbers(["x", "y"]));
            let ([across, up], [u, v]) = (pair("m_Scale", [1.0; 2])?, pair("m_Offset", [0.0; 2])?);
            let image = Reference::read(it.get("m_Texture"));
            Some(SavedTexture { image, transform: [across, up, u, v] })
        })
    }
}

fn document(path: &Path) -> Result<Node> {
    let text = read_text(path)?;
    if text.contains('\0') {
        let advice = "set Asset Serialization to Force Text in Unity's Editor settings";
        return Err(Error::new(format!("it is a binary material; {advice}")));
    } else if text.starts_with("version https://git-lfs") {
        return Err(Error::new("it is a Git LFS pointer; run `git lfs pull`"));
    }
    Node::document(&text, "Material")?.ok_or_else(|| Error::new("it holds no Unity material"))
}

fn fill<T>(
    known: &mut HashMap<String, T>,
    list: Option<&Node>,
    read: impl Fn(&Node) -> Option<T>,
) -> Result<()> {
    for (name, node) in list.map(properties).unwrap_or_default() {
        let value = read(node).ok_or_else(|| Error::new(format!("its `{name}` can't be read")))?;
        known.entry(name.to_owned()).or_insert(value);
    }
    Ok(())
}

/// Each name and value, from `- name: value`, `- {first, second}` or `data: {first, second}`.
fn properties(node: &Node) -> Vec<(&str, &Node)> {
    if let Node::List(items) = node {
        return items.iter().flat_map(properties).collect();
    }
    let entries = node.entries().iter();
    let named = entries.map(|(name, value)| old_pair(value).unwrap_or((name, value)));
    old_pair(node).map_or_else(|| named.collect(), |pair| vec![pair])
}

fn old_pair(node: &Node) -> Option<(&str, &Node)> {
    let first = node.get("first")?;
    Some((first.get("name").unwrap_or(first).text(), node.get("second")?))
}
