//! What an export does to its folder, and what it refuses.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use kineo::read::{Options, read_image};
use kineo::{Export, Image, Size, Target};

use super::{export, try_export};
use crate::folder::{Folder, cells, flipbook};

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap()))
        .collect()
}

fn guids(folder: &Path) -> Vec<String> {
    let metas = contents(folder).into_iter().filter(|(name, _)| name.ends_with(".meta"));
    metas
        .map(|(_, text)| String::from_utf8(text).unwrap().lines().nth(1).unwrap().to_owned())
        .collect()
}

#[test]
fn guids_stay_in_a_folder_and_differ_between_folders() {
    let folder = Folder::new();
    let [one, other] = ["one", "other"].map(|name| folder.path(name));
    export(&folder.flipbook_file(""), Target::UnityUrp, &one);
    export(&folder.flipbook_file(""), Target::UnityUrp, &other);
    let first = guids(&one);
    assert!(first.len() == 3 && guids(&other).iter().all(|guid| !first.contains(guid)));
    for (keys, force) in [("fps = 5", false), ("filter = 'nearest'", true)] {
        try_export(&folder.flipbook_file(keys), Target::UnityUrp, &one, force).unwrap();
        assert_eq!(guids(&one), first);
    }
}

#[test]
fn an_edited_file_is_replaced_only_by_force() {
    let (folder, target) = (Folder::new(), Target::Godot);
    let output = folder.path("out");
    export(&folder.flipbook_file(""), target, &output);
    let first = contents(&output);
    let windows = String::from_utf8(first["a_3d.tres"].clone()).unwrap().replace('\n', "\r\n");
    folder.write("out/a_3d.tres", windows);
    folder.write("out/a_2d.tres", "mine");
    folder.write("out/a.png.import", "as Godot rewrote it");
    let edited = contents(&output);

    assert_eq!(export(&folder.flipbook_file(""), target, &output).kept, ["a_2d.tres"]);
    let faster = folder.flipbook_file("fps = 60");
    let refusal = try_export(&faster, target, &output, false).unwrap_err().to_string();
    assert!(refusal.contains("changes to a_2d.tres; ") && refusal.contains("--force"), "{refusal}");
    assert_eq!(contents(&output), edited);
    try_export(&faster, target, &output, true).unwrap();
    assert!(fs::read_to_string(output.join("a_2d.tres")).unwrap().contains("speed = 60.0"));
}

#[test]
fn a_strangers_file_and_the_input_are_never_lost() {
    let folder = Folder::new();
    folder.write("site/index.html", "my home page");
    assert!(
        try_export(&folder.flipbook_file(""), Target::Web, &folder.path("site"), false).is_err()
    );
    assert_eq!(contents(&folder.path("site")).len(), 1);

    let file = folder.write("sheet.kineo.toml", "version = 1\nsheet = 'sheet.png'\ngrid = '4x2'");
    let refusal = try_export(&file, Target::Godot, &folder.path(""), true).unwrap_err();
    assert!(refusal.to_string().contains("the input reads this file"), "{refusal}");
}

#[test]
fn no_name_leads_out_of_the_folder_or_breaks_a_material() {
    let folder = Folder::new();
    let names = [
        "../../up",
        "/root",
        "C:\\x",
        "Run",
        "run",
        "motion",
        "a: [b] #c \"火\" 🔥",
        "",
        "..",
        "\n",
    ];
    let clips = names.iter().enumerate();
    let clips = clips
        .map(|(at, name)| format!("[clips.{}]\ncells = [{}]\n", serde_json::json!(name), at % 8));
    let input = kineo::open(folder.flipbook_file(&clips.collect::<String>())).unwrap();
    for target in Target::ALL {
        let output = folder.path(&format!("deep/er/{target}"));
        let export =
            Export { target, output: output.clone(), name: Some("../nul".into()), force: false };
        let files = export.run(&input, &Options::default()).unwrap().files;
        let lower: std::collections::BTreeSet<_> =
            files.iter().map(|it| it.to_lowercase()).collect();
        assert_eq!((contents(&output).len(), lower.len()), (files.len() + 1, files.len()));
        for (at, material) in (0..).zip(files.iter().filter(|it| it.ends_with(".mat")).skip(1)) {
            let back = flipbook(output.join(material), &Options::default()).flipbook;
            assert_eq!(cells(back.main_clip()), [at % 8], "{material}");
        }
    }
    assert_eq!(fs::read_dir(folder.path("deep/er")).unwrap().count(), Target::ALL.len());
}

#[test]
fn light_on_black_asks_for_its_blend() {
    let (folder, is_lit) = (Folder::new(), |x: u32, y: u32| (2..6).contains(&(x % 8)) && y % 8 > 2);
    let flame = |x, y| if is_lit(x, y) { [255, 160, 0, 255] } else { [3, 2, 0, 255] };
    folder.png("sheet.png", &Image::from_fn(Size::new(32, 16), flame));
    let refusal = try_export(&folder.flipbook_file(""), Target::Web, &folder.path("out"), false);
    assert!(refusal.unwrap_err().to_string().contains("--blend additive"));
    assert!(!folder.path("out").exists());
    let stated = export(
        &folder.flipbook_file("blend = 'alpha'\ndepth_write = true"),
        Target::Web,
        &folder.path("out"),
    );
    assert_eq!(stated.left_out, ["fog", "depth write"]);
}

#[test]
fn the_texture_is_bled_and_its_mips_keep_cells_apart() {
    let folder = Folder::new();
    let color = |cell: u32| [30 * cell as u8, 200, 100];
    let dots =
        Image::from_fn(Size::new(4 * 101, 2 * 77), |x, y| match color(y / 77 * 4 + x / 101) {
            [red, green, blue] if (x % 101, y % 77) == (50, 40) => [red, green, blue, 255],
            _ => [0; 4],
        });
    folder.png("sheet.png", &dots);
    let slots = export(&folder.flipbook_file(""), Target::Godot, &folder.path("out")).slots;
    assert_eq!((slots.stride, slots.mip_limit), ([104, 80], 3));
    let texture = read_image(&folder.path("out/a.png")).unwrap();
    for (x, y) in (0..4 * 104).flat_map(|x| (0..2 * 80).map(move |y| (x, y))) {
        assert_eq!(texture.pixel(x, y)[..3], color(y / 80 * 4 + x / 104));
    }
}

#[test]
fn a_strip_too_long_for_an_engine_is_folded() {
    let folder = Folder::new();
    folder.png("strip.png", &crate::folder::noise(Size::new(20_000, 20)));
    let file = folder.write("a.toml", "version = 1\nsheet = 'strip.png'\ngrid = '1000x1'");
    assert_eq!(export(&file, Target::Godot, &folder.path("out")).slots.counts, [32, 32]);
}
