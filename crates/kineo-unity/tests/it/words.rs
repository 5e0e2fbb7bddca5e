//! What is said of how a material plays.

use crate::fixture::*;

/// Code that shows the cell at `column` and `row` in frame `n`, with rows counted from the top.
fn stepping(frames: &str, column: &str, row: &str) -> String {
    format!(
        "float n = fmod(floor(_Time.y * _Pace), {frames});
        uv = (uv + float2({column}, _Down - 1 - ({row}))) / float2(_Across, _Down);"
    )
}

#[test]
fn surprises_are_named() {
    let cases: [(String, &[&str]); 5] = [
        (READING_ORDER.to_owned(), &[]),
        (stepping("7", "fmod(n, 4)", "floor(n / 4)"), &["skips the last 5 cells"]),
        (stepping("12", "floor(n / 3)", "fmod(n, 3)"), &["plays down the columns"]),
        (
            stepping("12", "fmod(n, 4)", "floor(n / 4) - 1"),
            &["starts on the bottom row, at cell 8"],
        ),
        (
            stepping("12", "3 - fmod(n, 4)", "2 - floor(n / 4)"),
            &["starts on the bottom row, at cell 11", "plays backward"],
        ),
    ];
    for (code, surprises) in cases {
        let opened = Project::playing(&code).request(MATERIAL, None, &["_Down=3"]).unwrap();
        assert_eq!(opened.surprises, surprises);
    }
}

#[test]
fn the_speed_is_found_by_what_it_does() {
    for (clock, words) in [
        ("* _Pace", "speed counts frames, so 10 frames a second"),
        ("* _Pace * _Across", "speed counts rows, so 40 frames a second"),
        ("* _Pace / 20", "speed is multiplied by 0.05, so 0.5 frames a second"),
        ("* 8 / _Pace", "speed is the seconds that a cycle lasts, so 0.8 frames a second"),
    ] {
        let opened = Project::playing(&READING_ORDER.replace("* _Pace", clock)).open();
        assert_eq!(opened.speed().unwrap().to_string(), format!("{words} (_Pace = 10)"));
    }
    assert_eq!(Project::playing(&READING_ORDER.replace("_Pace", "6")).open().speed(), None);
}

#[test]
fn uvs_that_grow_lose_a_texel_when_floats_do() {
    assert_eq!(Project::playing(READING_ORDER).open().drift(SIZE), None);
    let opened = Project::playing("uv.x = (uv.x + floor(_Time.y * _Pace)) / _Across;").open();
    let u = (opened.drift(SIZE).unwrap().seconds * 2.5) as f32;
    let gap = |u: f32| (u.next_up() - u) * SIZE.width as f32;
    assert_eq!([gap(u * 0.99), gap(u * 1.01)], [1.0, 2.0]);
}
