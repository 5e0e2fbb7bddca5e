use kineo_core::{Alpha, Size};
use kineo_motion::Tween;

use crate::drawn::*;

#[test]
fn a_frame_between_two_is_far_nearer_the_truth_than_either() {
    for motion in [TRANSLATION, ROTATION, GROWTH] {
        let tween = Tween::new(frame(motion, 4.0), frame(motion, 8.0));
        let truth = frame(motion, 5.0);
        let (made, held) =
            (tween.at(0.25).error_from(&truth), frame(motion, 4.0).error_from(&truth));
        assert!(made < held / 15.0, "{made} against {held}");
    }
}

#[test]
fn its_ends_are_the_frames_themselves() {
    let ends = [frame(ROTATION, 0.0), frame(ROTATION, 4.0)];
    let tween = Tween::new(ends[0].clone(), ends[1].clone());
    assert!(tween.at(0.0).error_from(&ends[0]) + tween.at(1.0).error_from(&ends[1]) < 1e-10);
}

#[test]
fn plain_frames_of_any_size_cross_fade() {
    for size in [Size::new(1, 1), Size::new(1, 40), Size::new(33, 2)] {
        let tween = Tween::new(plain(size, [0, 0, 0, 255]), plain(size, [200, 0, 0, 255]));
        let image = tween.at(0.5).to_image(Alpha::Straight);
        assert!(image.pixels().iter().all(|&texel| texel == [100, 0, 0, 255]), "{size}");
    }
}
