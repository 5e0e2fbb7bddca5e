//! Materials, import settings, and finding files in a project.

use std::fs;

use kineo_core::{ColorSpace, Filter};
use kineo_unity::SheetAlpha;

use crate::fixture::*;

const OTHER_GUID: &str = "b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2";
const RUNAWAY: &str = "uv = (uv + float2(floor(_Time.y * _Pace), 0)) / float2(_Across, 1);";

#[test]
fn a_material_overrides_defaults_by_the_declared_type() {
    let project = Project::playing(READING_ORDER);
    assert_eq!(summary(&project.open()), "4x2 at 10");
    let stale = format!("- _Gone:\n        m_Texture: {{fileID: 2800000, guid: {OTHER_GUID}}}");
    let lists = "m_Floats:\n    - _Across: 8\n    - _Shade: 0\n    m_Colors:\n    - _Pace: {r: 3, g: 3, b: 3, a: 3}";
    let text = material(&format!("{stale}\n    {lists}"))
        .replace("--- !u!21", "--- !u!114 &-5 stripped\nMonoBehaviour:\n  version: 4\n--- !u!21");
    project.write(
        MATERIAL,
        format!("\u{feff}{text}--- !u!114 &7\nOther: {{}}\n").replace('\n', "\r\n"),
    );
    let opened = project.open();
    assert_eq!((summary(&opened).as_str(), opened.spec.look.tint), ("8x2 at 10", None));
}

#[test]
fn old_layouts_are_read() {
    let project = Project::playing(READING_ORDER);
    for item in ["  data:\n        ", "-       "] {
        let gap = if item.starts_with('-') { "            " } else { "        " };
        let pair = |name, value: &str| {
            format!("    {item}first:\n{gap}  name: {name}\n{gap}second: {value}\n")
        };
        let texture =
            pair("_Sheet", &format!("{{m_Texture: {{fileID: 2800000, guid: {SHEET_GUID}}}}}"));
        let floats = pair("_Across", "2") + &pair("_Pace", ".5");
        let shader = format!("m_Shader: {{fileID: 4800000, guid: {SHADER_GUID}}}");
        let lists = format!("    m_TexEnvs:\n{texture}    m_Floats:\n{floats}    m_Colors: {{}}\n");
        project.write(MATERIAL, format!("Material:\n  {shader}\n  m_SavedProperties:\n{lists}"));
        assert_eq!(summary(&project.open()), "2x2 at 0.5");
    }
}

#[test]
fn a_variant_takes_what_it_lacks_from_its_parent() {
    let project = Project::playing(READING_ORDER);
    project.add(
        "Assets/Base.mat",
        OTHER_GUID,
        &material("m_Floats:\n    - _Across: 8\n    - _Pace: 5"),
    );
    let parent = format!("m_Parent: {{fileID: 2100000, guid: {OTHER_GUID}}}");
    let variant =
        format!("Material:\n  {parent}\n  m_SavedProperties:\n    m_Floats:\n    - _Pace: 7\n");
    project.write(MATERIAL, &variant);
    assert_eq!(summary(&project.open()), "8x2 at 7");
    project.write("Assets/Base.mat", variant);
    project.assert_refused("variant over 16 deep");
}

#[test]
fn keywords_come_from_the_material_or_from_toggles() {
    let code = format!(
        "\n#pragma shader_feature HURRY\n#ifdef HURRY\n#define _Pace 20\n#endif\n{READING_ORDER}"
    );
    let project = Project::new(&one_pass("[Toggle(HURRY)] _Hurry (\"\", Float) = 1", "", &code));
    assert_eq!(summary(&project.open()), "4x2 at 10");
    assert_eq!(summary(&project.request(SHADER, Some(SHEET), &[]).unwrap()), "4x2 at 20");
    for keywords in ["m_ShaderKeywords: OLD HURRY", "m_ValidKeywords:\n  - HURRY"] {
        project.write(MATERIAL, material("").replace("m_Saved", &format!("{keywords}\n  m_Saved")));
        assert_eq!(summary(&project.open()), "4x2 at 20");
        assert_eq!(summary(&project.request(MATERIAL, None, &["_Hurry=0"]).unwrap()), "4x2 at 10");
    }
}

#[test]
fn properties_can_be_set() {
    let project = Project::playing(READING_ORDER);
    let set = ["_Pace=12.5", "_Shade=#ff0000", "_Shade.g=0.5", "_Sheet_ST=-1,1,1,0"];
    let opened = project.request(MATERIAL, None, &set).unwrap();
    assert_eq!(summary(&opened), "4x2 at 12.5");
    assert_eq!(opened.spec.look.tint.unwrap().0, [1.0, 0.5, 0.0, 1.0]);
    assert_eq!(opened.spec.look.tiling, Some([-1.0, 1.0]));
    for (pair, cause) in [
        ("_Speed=1", "no property `_Speed`; it has _Across, _Down, _Pace"),
        ("_Pace=1,2", "give one number"),
        ("_Pace=nan", "give one number"),
        ("_Pace.y=1", "no component"),
        ("_Sheet=a.png", "--sheet"),
    ] {
        let error = project.request(MATERIAL, None, &[pair]).unwrap_err();
        assert!(error.key == ["set"] && error.message.contains(cause), "{error}");
    }
}

#[test]
fn a_linear_project_decodes_colours_unless_they_are_hdr() {
    let text = one_pass("", "", READING_ORDER);
    for (shader, red) in
        [(text.clone(), 0.5), (text.replacen("_Shade", "[HDR] _Shade", 1), 0.73536)]
    {
        let project = Project::new(&shader);
        project.set_color_space(1);
        let look = project.request(MATERIAL, None, &["_Shade.r=0.5"]).unwrap().spec.look;
        assert_eq!(look.color_space, Some(ColorSpace::Linear));
        assert_eq!(look.tint.unwrap().0, [red, 1.0, 1.0, 1.0]);
    }
}

#[test]
fn import_settings_are_followed() {
    let project = Project::playing(RUNAWAY);
    project.set_import("filterMode: -1, wrapMode: -1");
    assert_eq!(project.open().spec.look.filter, Some(Filter::Linear));
    project.set_import("filterMode: 0, wrapU: 0, wrapV: 1, alphaUsage: 2");
    let opened = project.open();
    assert_eq!(
        (opened.spec.look.filter, opened.alpha),
        (Some(Filter::Nearest), SheetAlpha::FromGray)
    );
    for clamped in ["wrapMode: 1", "wrapU: 1, wrapV: 0"] {
        project.set_import(clamped);
        project.assert_refused("is clamped, but its UVs leave 0..1");
    }
    project.write(SHADER, one_pass("", "", READING_ORDER));
    assert_eq!(summary(&project.open()), "4x2 at 10");
}

#[test]
fn the_texel_size_is_that_of_the_imported_texture() {
    let code = format!("_Across = _Sheet_TexelSize.z / 32; {RUNAWAY}");
    let project = Project::new(
        &one_pass("", "", &code).replace("float4 _Sheet_ST", "float4 _Sheet_TexelSize, _Sheet_ST"),
    );
    assert_eq!(summary(&project.open()), "8x1 at 10");
    project.set_import("maxTextureSize: 128");
    assert_eq!(summary(&project.open()), "4x1 at 10");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let project = Project::playing(READING_ORDER);
    let text = material("");
    project.add("Assets/Nodes.shadergraph", OTHER_GUID, "{}");
    for (material, cause) in [
        (text.replace(SHADER_GUID, OTHER_GUID), "is a Shader Graph"),
        (
            text.replace(SHADER_GUID, "0000000000000000f000000000000000"),
            "fire.png itself, with --grid",
        ),
        (text.replace(SHADER_GUID, "dead"), "its shader has the GUID dead"),
        (text.replace(SHEET_GUID, "beef"), "its texture _Sheet has the GUID beef"),
        (text.replace("fileID: 2800000", "fileID: 0"), "on a 4x2 grid, but has no image there"),
        (text.replace("{x: 1, y: 1}", "{x: 1"), "not valid YAML"),
        ("\0\0\0\u{11}2019.4".to_owned(), "Force Text"),
        (String::new(), "no Unity material"),
    ] {
        project.write(MATERIAL, material);
        project.assert_refused(cause);
    }
}

#[test]
fn a_material_plays_with_no_project_round_it() {
    let project = Project::playing(READING_ORDER);
    fs::remove_dir_all(project.path("ProjectSettings")).unwrap();
    assert!(project.open().surprises[0].contains("so it is gamma"));
    fs::rename(project.path("Assets"), project.path("火焰")).unwrap();
    assert_eq!(summary(&project.request("火焰/Fire.mat", None, &[]).unwrap()), "4x2 at 10");
}

#[test]
fn the_library_is_not_searched() {
    let project = Project::playing(READING_ORDER);
    fs::rename(project.path("Assets/Shaders"), project.path("Library")).unwrap();
    project.assert_refused("its shader has the GUID");
    fs::rename(project.path("Library"), project.path("Packages")).unwrap();
    assert_eq!(summary(&project.open()), "4x2 at 10");
}

#[test]
fn includes_are_found_in_the_project_alone() {
    let including = |name: &str| {
        let project = Project::playing(&format!("\n#include \"{name}\"\n"));
        project.write("Assets/Shared/Step.cginc", READING_ORDER);
        project.write("../Outside.cginc", READING_ORDER);
        project
    };
    for name in ["../Shared/Step.cginc", r"Assets\shared\STEP.cginc"] {
        assert_eq!(summary(&including(name).open()), "4x2 at 10");
    }
    for name in ["../../../Outside.cginc", "Lost.cginc"] {
        including(name).assert_refused("which isn't in the project");
    }
    #[cfg(unix)]
    {
        let project = including("Link.cginc");
        let link = project.path("Assets/Shaders/Link.cginc");
        std::os::unix::fs::symlink(project.path("../Outside.cginc"), link).unwrap();
        project.assert_refused("which isn't in the project");
    }
}
