//! `kineo export`.

use crate::desk::{Desk, assert_refused, notes};

#[test]
fn the_summary_names_what_to_open_and_what_the_engine_lacks() {
    let desk = Desk::new();
    let output = desk.succeed("export fire_4x1.png --to Godot --depth-write --name torch -o out/");
    let notes = notes(&output);
    assert!(notes.contains("for godot, 1 clip; start with torch_preview.tscn"), "{notes}");
    assert!(notes.contains("left out: fog in 2D; depth write in 2D"), "{notes}");
    assert!(desk.path("out/torch_frames.tres").is_file());
}

#[test]
fn a_material_plays_back_as_its_input_did() {
    let desk = Desk::new();
    desk.succeed("export fire_4x1.png --cells 3,1 --to unity-urp -o out");
    let [back, first] = ["out/fire_4x1.mat", "fire_4x1.png --cells 3,1"]
        .map(|input| desk.succeed(&format!("render {input} -o -")).stdout);
    assert_eq!(back, first);
}

#[test]
fn what_cannot_be_exported_is_refused_and_leaves_nothing() {
    let desk = Desk::new();
    let doubtful = desk.doubtful_sheet();
    let before = desk.names();
    for (arguments, code, expected) in [
        ("fire_4x1.png --to unreal -o out", 2, "--to: \"unreal\" is not a target; use one of"),
        ("scene.toml --to web -o out", 1, "scene.toml: this is a scene"),
        ("fire_4x1.png --to web -o scene.toml", 1, "scene.toml/kineo.js: "),
        (&format!("{doubtful} --to web -o out"), 1, &format!("{doubtful}: the grid isn't certain")),
    ] {
        assert_refused(&desk.run(&format!("export {arguments}")), code, expected);
    }
    assert_eq!(desk.names(), before);
}
