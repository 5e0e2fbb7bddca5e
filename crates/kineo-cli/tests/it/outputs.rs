//! Outputs appear whole, together, and never in place of someone's work.

use std::io::Read;
use std::process::Stdio;

use kineo::read::read_image;

use crate::desk::{Desk, assert_refused, notes};

#[test]
fn each_output_is_written_and_only_stills_take_the_time() {
    let desk = Desk::new();
    let output = desk.succeed("render fire_4x1.png -o a.gif -o new/frames/ -o a.png --time 0.1");
    assert!(output.stdout.is_empty() && notes(&output).contains("a.gif: 4x4, 4 frames"));
    let cell = |name| read_image(&desk.path(name)).unwrap().pixel(0, 0)[0];
    assert_eq!([cell("a.png"), cell("new/frames/frame_0000.png")], [3, 0]);
    assert!(desk.read("a.gif").starts_with(b"GIF89a"));
}

#[test]
fn the_summary_gives_the_even_size_that_an_mp4_has() {
    let output = Desk::new().succeed("render fire_4x1.png --size 5x5 -o a.mp4");
    assert!(notes(&output).contains("a.mp4: 6x6"));
}

#[test]
fn if_one_output_fails_none_appears() {
    let desk = Desk::new();
    let before = desk.names();
    assert_refused(
        &desk.run("render fire_4x1.png -o a.gif -o scene.toml/b.gif"),
        1,
        "scene.toml/b.gif",
    );
    assert_eq!(desk.names(), before);
}

#[test]
fn an_output_never_replaces_an_input() {
    let desk = Desk::new();
    desk.succeed("render fire_4x1.png -o frames/");
    let sheet = desk.read("fire_4x1.png");
    for (arguments, output) in [
        ("fire_4x1.png --time 0", "./fire_4x1.png"),
        ("scene.toml --time 0", "frames/../fire_4x1.png"),
        ("frames/frame_0001.png --grid 2x2", "frames/"),
    ] {
        let run = desk.run(&format!("render {arguments} --force -o {output}"));
        assert_refused(&run, 1, &format!("{output}: this would replace an input"));
    }
    assert_eq!(desk.read("fire_4x1.png"), sheet);
}

#[test]
fn it_takes_force_to_render_over_a_sheet_that_has_a_flipbook_file() {
    let desk = Desk::new();
    desk.numbered_sheet("hero.png", [2, 2], 4);
    desk.write("hero.kineo.toml", "sheet = 'hero.png'\ngrid = '2x2'");
    let over_the_sheet = "render scene.toml --time 0 -o hero.png";
    assert_refused(&desk.run(over_the_sheet), 1, "hero.png: this is the sheet of hero.kineo.toml");
    desk.succeed(&format!("{over_the_sheet} --force"));
}

#[test]
fn running_again_replaces_the_output_though_it_shares_the_name_of_a_flipbook_file() {
    let desk = Desk::new();
    desk.write("fire.kineo.toml", "sheet = 'fire_4x1.png'\ngrid = '4x1'");
    desk.succeed("render fire.kineo.toml -o fire.webp");
    let first = desk.read("fire.webp");
    desk.succeed("render fire.kineo.toml -o fire.webp --frames 2");
    assert_ne!(desk.read("fire.webp"), first);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    let mut command = desk.command("render fire_4x1.png --duration 3600 -o -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 16]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), notes(&output)), (Some(0), ""));
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_no_litter() {
    use std::os::unix::process::ExitStatusExt;

    let desk = Desk::new();
    let before = desk.names();
    let mut child =
        desk.command("render scene.toml --size 1024 --duration 3600 -o a.apng").spawn().unwrap();
    while desk.names() == before && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    // The shell's own `kill`, since a slim system has no other.
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(signal_hook::consts::SIGINT));
    assert_eq!(desk.names(), before);
}
