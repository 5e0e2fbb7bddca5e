//! Chromium draws the export from disk.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use kineo::read::read_image;
use kineo::{ColorSpace, Image, Size, Target};

use super::cases::{TIMES, assert_faultless, cases};
use super::{export, printed};
use crate::folder::Folder;

/// What the page at `address` in `folder` shows, and what it logs.
fn screenshot(folder: &Path, address: &str, size: Size) -> (Image, String) {
    let (profile, shot) = (tempfile::tempdir().unwrap(), folder.join("shot.png"));
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--no-first-run", "--hide-scrollbars", "--enable-logging=stderr"]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    chromium.args(["--disable-quic", "--enable-unsafe-swiftshader", "--virtual-time-budget=20000"]);
    // It refuses to start as root with its sandbox on.
    chromium.args((profile.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", profile.path().display()));
    chromium.arg(format!("--window-size={},{}", size.width + 100, size.height + 300));
    chromium.arg(format!("--screenshot={}", shot.display()));
    let log = printed(chromium.arg(format!("file://{}/{address}", folder.display())));
    assert!(!log.contains("Uncaught"), "{log}");
    (read_image(&shot).unwrap().crop([0, 0], size), log)
}

#[test]
fn the_player_draws_every_case() {
    const STRIDE: [u32; 2] = [200, 150];
    const YEAR_ON: f64 = 31_536_000.25;
    let folder = Folder::new();
    let (cases, site) = (cases(&folder), folder.path("site"));
    let times = [&TIMES[..], &[YEAR_ON]].concat();
    let mut page = "<body style='margin: 0'><canvas width=1400 height=3000></canvas>".to_owned();
    page += "<script src='kineo.js'></script>";
    let mut jobs = Vec::new();
    for case in &cases {
        export(&case.file, Target::Web, &site);
        page += &format!("<script src='{}.flipbook.js'></script>", case.name);
        jobs.push((case.name, case.size.width, case.size.height));
    }
    let (jobs, [across, down]) = (serde_json::to_string(&jobs).unwrap(), STRIDE);
    page += &format!(
        "<script>(async () => {{
           const [board, canvas] = [document.querySelector('canvas').getContext('2d'), document.createElement('canvas')];
           for (const [row, [name, width, height]] of {jobs}.entries()) {{
             Object.assign(canvas, {{ width, height }});
             const player = await KineoPlayer.open(canvas, name, {{ time: 0, background: [32, 32, 32].map(it => it / 255) }});
             for (const [column, time] of {times:?}.entries()) {{
               player.time = time;
               board.drawImage(canvas, column * {across}, row * {down});
             }}
             player.close();
           }}
         }})()</script>"
    );
    folder.write("site/board.html", page);
    let (board, _) = screenshot(&site, "board.html", Size::new(1400, 3000));
    assert_faultless((0..).zip(&cases).flat_map(|(row, case)| {
        let board = &board;
        (0..).zip(&times).map(move |(column, &time)| {
            let drawn = board.crop([column * across, row * down], case.size);
            case.fault(&drawn, time, ColorSpace::Gamma)
        })
    }));
}

#[test]
fn the_page_shows_the_moment_in_its_address_and_names_stay_text() {
    const NAME: &str = "a \"b\" <img src=x onerror=console.log('ran'+1)> 火 #1 100% {{x}}";
    let folder = Folder::new();
    let case = cases(&folder).swap_remove(0);
    let keys = "version = 1\nsheet = '7x7.png'\ngrid = '7x7'\ncolor_space = 'linear'\nfps = 30\n\
                [clips.'</script><script>console.log(\"ran\"+1)</script>']\ncells = [3]";
    let file = folder.write(&format!("{NAME}.toml"), keys);
    export(&file, Target::Web, &folder.path("site"));
    let (drawn, log) = screenshot(&folder.path("site"), "index.html#t=0.75", case.size);
    assert!(!log.contains("ran1"), "{log}");
    assert_faultless([case.fault(&drawn, 0.75, ColorSpace::Linear)]);
}
