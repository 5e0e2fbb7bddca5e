//! Rules that every renderer keeps, each checked against values worked out by hand.

mod between;
mod pixels;
mod playing;
mod space;

use kineo_core::*;

pub use between::*;
pub use pixels::*;
pub use playing::*;
pub use space::*;

/// Declares a test of each rule for the renderer that the expression makes.
#[macro_export]
macro_rules! rule_tests {
    ($renderer:expr) => {
        $crate::rule_tests! { $renderer =>
            every_grid_plays_in_reading_order,
            each_sprite_has_its_own_start,
            a_year_on_is_the_first_loop,
            a_cross_fade_mixes_premultiplied_frames,
            motion_carries_a_dot_to_its_next_place,
            motion_crosses_the_seam_and_no_other_jump,
            backward_motion_retraces_forward_motion,
            moved_texels_come_from_their_own_cell,
            no_texel_of_another_cell_ever_shows,
            a_white_disc_has_no_dark_fringe,
            a_tiled_frame_has_no_seam,
            the_sheet_lies_past_a_cell_that_wraps_by_it,
            each_filter_reads_its_mip_level,
            blends_and_colour_spaces_mix_as_stated,
            fog_keeps_its_share_of_colour,
            rotation_is_about_z_then_x_then_y,
            the_pivot_is_at_the_position,
            only_the_back_of_a_one_sided_quad_is_culled,
            billboards_face_the_camera,
            clear_texels_write_depth_and_level_quads_still_draw,
            quads_that_share_an_edge_cover_each_pixel_once,
        }
    };
    ($renderer:expr => $($rule:ident,)+) => {
        $(
            #[test]
            fn $rule() {
                $crate::rules::$rule(&mut $renderer);
            }
        )+
    };
}

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];
const CLEAR: [u8; 4] = [0; 4];

/// A loop of every cell of an image, at 30 a second.
fn flipbook(image: Image, grid: Grid, material: Material) -> Flipbook {
    let clip = Clip::new(ClipSettings::of(0..grid.cells())).unwrap();
    Flipbook::new(Sheet::new(image, grid).unwrap(), material, clip).unwrap()
}

fn plain(texel: [u8; 4], material: Material) -> Flipbook {
    flipbook(Image::from_fn(Size::new(1, 1), |_, _| texel), Grid::new(1, 1), material)
}

/// Red and green, above blue and white.
fn quarters() -> Image {
    Image::from_fn(Size::new(2, 2), |x, y| [RED, GREEN, BLUE, WHITE][(2 * y + x) as usize])
}

/// 32 pixels a side, each a unit.
fn square() -> View {
    View::flat(Size::new(32, 32))
}

/// A scene of one sprite: a 32-unit square at the origin, as `place` changes it.
fn scene_of(view: View, flipbook: Flipbook, place: impl FnOnce(Sprite) -> Sprite) -> Scene {
    let mut scene = Scene::new(view).unwrap();
    let sprite = Sprite::new(scene.add_flipbook(flipbook), [0.0; 3], [32.0; 2]);
    scene.add(place(sprite)).unwrap();
    scene
}

fn still(renderer: &mut dyn Renderer, scene: &Scene) -> Image {
    renderer.render(scene, Time::ZERO).unwrap()
}

/// The middles of a [`square`]'s quarters, in reading order.
fn corners(picture: &Image) -> [[u8; 4]; 4] {
    [(8, 8), (24, 8), (8, 24), (24, 24)].map(|(x, y)| picture.pixel(x, y))
}

#[track_caller]
fn assert_near(drawn: [u8; 4], expected: [u8; 4]) {
    let is_near = drawn.iter().zip(expected).all(|(drawn, expected)| drawn.abs_diff(expected) <= 1);
    assert!(is_near, "drew {drawn:?}, expected {expected:?}");
}
