//! The grids and sizes that are picked.

use kineo::tools::{Enlarge, Fit, Layout, LayoutRequest, lay_out};
use kineo::{Grid, Size};

fn size(text: &str) -> Size {
    text.parse().unwrap()
}

fn request(fit: Fit, pad: u32) -> LayoutRequest {
    LayoutRequest { fit, pad, ..LayoutRequest::default() }
}

fn described(Layout { sheet, grid, frame, .. }: Layout) -> String {
    format!("{grid} of {frame} in {sheet}")
}

fn smooth(count: u32, frame: &str, request: LayoutRequest) -> String {
    described(lay_out(count, size(frame), &request, Enlarge::Smooth).unwrap())
}

#[test]
fn the_grid_is_near_a_square_with_the_fewest_empty_cells() {
    let grid = |count, frame| {
        lay_out(count, size(frame), &LayoutRequest::default(), Enlarge::Smooth)
            .unwrap()
            .grid
            .to_string()
    };
    let counts = [1, 2, 3, 5, 8, 10, 25, 60, 61, 64, 600];
    let grids = ["1x1", "2x1", "2x2", "3x2", "4x2", "4x3", "5x5", "10x6", "9x7", "8x8", "25x24"];
    assert_eq!(counts.map(|count| grid(count, "32")), grids);
    assert_eq!(grid(64, "64x256"), "16x4");
}

#[test]
fn padding_goes_inside_the_size_asked_for() {
    assert_eq!(
        smooth(16, "256", request(Fit::Sheet(size("1024")), 2)),
        "4x4 of 252x252 in 1024x1024"
    );
    assert_eq!(smooth(16, "256", request(Fit::Cell(size("128")), 8)), "4x4 of 112x112 in 512x512");
}

#[test]
fn with_no_size_asked_for_frames_keep_theirs() {
    assert_eq!(smooth(16, "37x45", request(Fit::Native, 2)), "4x4 of 37x45 in 164x196");
}

#[test]
fn a_frame_keeps_its_aspect_in_a_slot_of_another() {
    assert_eq!(
        smooth(4, "400x200", request(Fit::Cell(size("100")), 0)),
        "2x2 of 100x50 in 200x200"
    );
    let asked =
        LayoutRequest { grid: Some(Grid::new(4, 1)), ..request(Fit::Sheet(size("256")), 0) };
    assert_eq!(smooth(4, "100", asked), "4x1 of 64x64 in 256x256");
}

#[test]
fn a_sheet_of_a_given_size_has_slots_of_the_frames_shape() {
    let sheet = request(Fit::Sheet(size("2048")), 0);
    assert_eq!(smooth(50, "512", sheet), "8x8 of 256x256 in 2048x2048");
    assert_eq!(smooth(25, "512", sheet), "5x5 of 409x409 in 2048x2048");
    assert_eq!(smooth(32, "256x512", sheet), "8x4 of 256x512 in 2048x2048");
}

#[test]
fn a_power_of_two_sheet_is_the_smallest_that_holds_the_frames_as_they_are() {
    let rounded = LayoutRequest { power_of_two: true, ..LayoutRequest::default() };
    assert_eq!(smooth(60, "256", rounded), "8x8 of 256x256 in 2048x2048");
    assert_eq!(smooth(25, "100", rounded), "5x5 of 100x100 in 512x512");
    assert_eq!(smooth(30, "64", rounded), "8x4 of 64x64 in 512x256");
}

#[test]
fn pixel_art_grows_into_a_sheet_by_a_whole_factor() {
    let layout = lay_out(4, size("24"), &request(Fit::Sheet(size("128")), 0), Enlarge::Crisp);
    assert_eq!(described(layout.unwrap()), "2x2 of 48x48 in 128x128");
}

#[test]
fn what_cannot_fit_is_laid_on_its_flag() {
    let key =
        |count, request| lay_out(count, size("64"), &request, Enlarge::Smooth).unwrap_err().key;
    assert_eq!(key(64, request(Fit::Sheet(size("7")), 0)), ["size"]);
    assert_eq!(key(4, request(Fit::Cell(size("16")), 8)), ["cell"]);
    assert_eq!(key(4, request(Fit::Native, u32::MAX)), ["pad"]);
    let small = LayoutRequest { grid: Some(Grid::new(2, 2)), ..LayoutRequest::default() };
    assert_eq!(key(5, small), ["layout"]);
    let huge = lay_out(600, size("2048"), &LayoutRequest::default(), Enlarge::Smooth);
    assert!(huge.unwrap_err().message.contains("give --size"));
}
