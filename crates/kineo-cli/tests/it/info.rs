//! What `kineo info` says.

use serde_json::{Value, json};

use crate::desk::{Desk, notes};

fn fields(desk: &Desk, arguments: &str, names: &str) -> Value {
    let output = desk.succeed(&format!("info {arguments} --json"));
    let object: Value = serde_json::from_slice(&output.stdout).unwrap();
    names.split(' ').map(|name| object[name].clone()).collect()
}

#[test]
fn frames_are_counted_before_ping_pong_and_cells_after() {
    let arguments = "fire_4x1.png --repeat ping-pong --start 2 --durations 100,100,100,200";
    let found = fields(&Desk::new(), arguments, "columns rows frames fps cells");
    assert_eq!(found, json!([4, 1, 4, 8.0, [2, 3, 2, 1, 0, 1]]));
}

#[test]
fn the_grid_has_a_source_and_an_unsure_one_is_no_failure() {
    let desk = Desk::new();
    let source = |arguments| fields(&desk, arguments, "grid_source confident");
    desk.numbered_sheet("plain.png", [2, 2], 4);
    assert_eq!(source("fire_4x1.png"), json!(["name", true]));
    assert_eq!(source("fire_4x1.png --grid 2x1"), json!(["option", true]));
    assert_eq!(source("plain.png"), json!(["pixels", true]));
    assert_eq!(source(desk.doubtful_sheet()), json!(["name", false]));
    desk.write("plain.kineo.toml", "sheet = 'plain.png'\ngrid = '2x2'");
    assert_eq!(source("plain.png"), json!(["file", true]));
}

#[test]
fn a_scene_lists_its_flipbooks() {
    let found = fields(&Desk::new(), "scene.toml", "kind sprites flipbooks");
    assert_eq!(
        [&found[0], &found[1], &found[2]["fire"]["columns"]],
        [&json!("scene"), &json!(1), &json!(4)]
    );
}

#[test]
fn it_goes_on_past_a_bad_input_with_a_line_for_each_good_one() {
    let output = Desk::new().run("info fire_4x1.png gone.png scene.toml --json");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(str::from_utf8(&output.stdout).unwrap().lines().count(), 2);
    assert!(notes(&output).starts_with("error: gone.png"));
}

#[test]
fn without_json_it_reads_as_text() {
    let text = String::from_utf8(Desk::new().succeed("info fire_4x1.png").stdout).unwrap();
    assert!(
        text.contains("4x1, from the name") && text.contains("4 frames at 30 fps, loop"),
        "{text}"
    );
}
