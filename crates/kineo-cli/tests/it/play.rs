//! `kineo play`, as a real window.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::desk::{Desk, assert_refused, notes};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn the_picture_moves() {
    let desk = Desk::new();
    // It keeps its screen in a file, and prints the number of the display that it picked.
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-fbdir"]).arg(desk.path(""));
    let mut server = Running(server.stdout(Stdio::piped()).spawn().unwrap());
    let display = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut viewer = desk.command("play");
    let _viewer = Running(
        viewer.env("DISPLAY", format!(":{display}")).env_remove("WAYLAND_DISPLAY").spawn().unwrap(),
    );

    // Which pixels in the middle of the stage are the colour of fire.
    let flame = || {
        let screen = desk.read("Xvfb_screen0");
        let pixels = screen[screen.len() - 1280 * 720 * 4..].as_chunks::<4>().0;
        let stage = pixels.chunks(1280).skip(150).take(400).flat_map(|row| &row[150..450]);
        stage.map(|&[blue, _, red, _]| red > 200 && blue < 120).collect::<Vec<_>>()
    };
    let mut seen = Vec::new();
    let has_moved = (0..1200).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        let flame = flame();
        if flame.iter().filter(|&&it| it).count() > 5000 && !seen.contains(&flame) {
            seen.push(flame);
        }
        seen.len() == 4
    });
    assert!(has_moved, "{} pictures of fire", seen.len());
}

#[test]
fn with_no_display_one_line_points_to_render() {
    let desk = Desk::new();
    let output = desk
        .command("play fire_4x1.png")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    assert_refused(&output, 1, "there is no display");
    assert!(notes(&output).contains("kineo render"));
}
