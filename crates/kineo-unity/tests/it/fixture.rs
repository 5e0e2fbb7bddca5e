//! A scratch Unity project with one material, its shader and its texture.

use std::fs;
use std::path::PathBuf;

use kineo_core::{Clip, Image, Result, Size};
use kineo_unity::{Opened, Request};
use tempfile::TempDir;

pub(crate) const MATERIAL: &str = "Assets/Fire.mat";
pub(crate) const SHADER: &str = "Assets/Shaders/Fire.shader";
pub(crate) const SHEET: &str = "Assets/Art/fire.png";
pub(crate) const SHADER_GUID: &str = "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1";
pub(crate) const SHEET_GUID: &str = "1234567890123456789012345678e012";
/// What every image measures.
pub(crate) const SIZE: Size = Size::new(256, 128);

/// Plays `_Across` by `_Down` cells in reading order, with UVs that stay within 0..1.
pub(crate) const READING_ORDER: &str = "
    float n = fmod(floor(_Time.y * _Pace), _Across * _Down);
    uv = (uv + float2(fmod(n, _Across), _Down - 1 - floor(n / _Across))) / float2(_Across, _Down);";

/// A program whose fragment function runs `code` on `uv`, and samples there.
pub(crate) fn program(code: &str) -> String {
    format!(
        "CGPROGRAM
        #pragma vertex place
        #pragma fragment paint
        #include \"UnityCG.cginc\"
        sampler2D _Sheet; float4 _Sheet_ST, _Shade; float _Across, _Down, _Pace;
        struct Corner {{ float4 at : SV_POSITION; float2 uv : TEXCOORD0; }};
        Corner place(float4 at : POSITION, float2 uv : TEXCOORD0) {{
            Corner corner;
            corner.at = UnityObjectToClipPos(at);
            corner.uv = TRANSFORM_TEX(uv, _Sheet);
            return corner;
        }}
        float4 paint(Corner corner) : SV_Target {{
            float2 uv = corner.uv;
            {code}
            return tex2D(_Sheet, uv) * _Shade;
        }}
        ENDCG"
    )
}

/// A shader with the properties of [`program`], more `properties`, and `body` after them.
pub(crate) fn shader(properties: &str, body: &str) -> String {
    format!(
        "Shader \"Tests/Fire\" {{ Properties {{
            _Sheet (\"Sheet\", 2D) = \"white\" {{}}
            _Shade (\"Shade\", Color) = (1, 1, 1, 1)
            _Across (\"Across\", Float) = 4
            _Down (\"Down\", Int) = 2
            _Pace (\"Pace (a second)\", Range(0, 60)) = 10
            {properties}
        }} {body} }}"
    )
}

/// A shader of one pass, which has the commands in `state`.
pub(crate) fn one_pass(properties: &str, state: &str, code: &str) -> String {
    shader(properties, &format!("SubShader {{ Pass {{ {state}\n{} }} }}", program(code)))
}

/// A material in today's layout, with `lists` such as `m_Floats` after its texture.
pub(crate) fn material(lists: &str) -> String {
    format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!21 &2100000\nMaterial:
  m_Shader: {{fileID: 4800000, guid: {SHADER_GUID}, type: 3}}
  m_SavedProperties:
    m_TexEnvs:
    - _Sheet:
        m_Texture: {{fileID: 2800000, guid: {SHEET_GUID}, type: 3}}
        m_Scale: {{x: 1, y: 1}}
        m_Offset: {{x: 0, y: 0}}
    {lists}\n"
    )
}

pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn new(shader: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.set_color_space(0);
        project.write(MATERIAL, material(""));
        project.add(SHADER, SHADER_GUID, shader);
        project.add(SHEET, SHEET_GUID, "");
        project
    }

    /// One whose shader blends by alpha and runs `code`.
    pub(crate) fn playing(code: &str) -> Self {
        Self::new(&one_pass("", "Blend SrcAlpha OneMinusSrcAlpha", code))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("Game").join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn add(&self, name: &str, guid: &str, contents: &str) {
        self.write(name, contents);
        self.write(&format!("{name}.meta"), format!("fileFormatVersion: 2\nguid: {guid}\n"));
    }

    pub(crate) fn set_color_space(&self, space: u8) {
        let settings = format!("PlayerSettings:\n  m_ActiveColorSpace: {space}\n");
        self.write("ProjectSettings/ProjectSettings.asset", settings);
    }

    pub(crate) fn set_import(&self, settings: &str) {
        let meta =
            format!("guid: {SHEET_GUID}\nTextureImporter:\n  {}\n", settings.replace(", ", "\n  "));
        self.write(&format!("{SHEET}.meta"), meta);
    }

    /// Opens the file `name`, with properties as `NAME=VALUE`.
    pub(crate) fn request(&self, name: &str, sheet: Option<&str>, set: &[&str]) -> Result<Opened> {
        let pairs = set.iter().map(|pair| pair.split_once('=').unwrap());
        let properties: Vec<_> = pairs.map(|(name, value)| (name.into(), value.into())).collect();
        let sheet = sheet.map(|sheet| self.path(sheet));
        Request { path: &self.path(name), sheet: sheet.as_deref(), properties: &properties }
            .open(&|_| Ok(Image::transparent(SIZE)))
    }

    #[track_caller]
    pub(crate) fn open(&self) -> Opened {
        self.request(MATERIAL, None, &[]).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_refused(&self, cause: &str) {
        let refusal = self.request(MATERIAL, None, &[]).map(|it| it.spec).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
        assert!(refusal.contains("--grid") || refusal.contains("--sheet"), "{refusal}");
    }
}

pub(crate) fn clip(opened: &Opened) -> Clip {
    let sheet = opened.spec.sheet(Image::transparent(SIZE)).unwrap();
    opened.spec.build(sheet).unwrap().main_clip().clone()
}

/// Such as `4x2 at 10`.
pub(crate) fn summary(opened: &Opened) -> String {
    format!("{} at {}", opened.spec.grid().unwrap(), clip(opened).mean_fps())
}
