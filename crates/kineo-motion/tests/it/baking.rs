use glam::Vec2;
use kineo_core::{Image, Size};
use kineo_motion::{Baked, Baker, Picture, Vectors, strength_for};

use crate::drawn::*;

fn baked(frames: impl IntoIterator<Item = Picture>, every: usize, loops: bool) -> Baked {
    let mut baker = Baker::new();
    frames.into_iter().enumerate().for_each(|(index, frame)| baker.push(frame, index % every == 0));
    baker.finish(loops)
}

/// A key's vectors as an engine decodes them, in texels with y down.
fn decoded(baked: &Baked, key: usize) -> impl Fn(Vec2) -> Vec2 {
    let strength = strength_for(&baked.vectors);
    let cell = baked.vectors[key].to_cell(strength);
    move |at| {
        let [red, green, ..] =
            cell.pixel(at.x as u32, at.y as u32).map(|it| f32::from(it) / 255.0 * 2.0 - 1.0);
        Vec2::new(red * SIZE.width as f32, -green * SIZE.height as f32) * strength
    }
}

/// The mean distance, in texels, from the true motion over four units of time, inside the disc.
fn miss(vector_at: impl Fn(Vec2) -> Vec2, motion: Motion, time: f32) -> f32 {
    let points =
        (0..49).map(|index| Vec2::new((index % 7) as f32, (index / 7) as f32) * 4.0 - 12.5);
    let misses = points.map(|point| {
        let own = motion(time).inverse().transform_point2(point);
        let truth =
            motion(time + 2.0).transform_point2(own) - motion(time - 2.0).transform_point2(own);
        vector_at(point + CENTER).distance(truth)
    });
    misses.sum::<f32>() / 49.0
}

#[test]
fn translation_rotation_and_growth_are_recovered_from_all_frames_some_or_only_keys() {
    for (name, motion) in [("translation", TRANSLATION), ("rotation", ROTATION), ("growth", GROWTH)]
    {
        for given in [1, 2, 4] {
            let frames = (0..=16).step_by(given).map(|time| frame(motion, time as f32));
            let baked = baked(frames, 4 / given, false);
            let miss = miss(decoded(&baked, 2), motion, 8.0);
            assert!(miss < 0.3, "{name}, given every {given}: {miss}");
            assert_eq!(baked.errors.is_some(), given < 4);
            assert!(
                baked.errors.is_none_or(|it| it.motion < it.crossfade / 3.0),
                "{:?}",
                baked.errors
            );
        }
    }
}

#[test]
fn a_long_loop_is_right_at_every_key_and_across_its_seam() {
    let circling: Motion = |time| {
        glam::Affine2::from_translation(8.0 * Vec2::from_angle(time * std::f32::consts::TAU / 60.0))
    };
    let baked = baked((0..60).map(|time| frame(circling, time as f32)), 4, true);
    for key in 0..15 {
        let miss = miss(decoded(&baked, key), circling, 4.0 * key as f32);
        // Of 3.3 texels. On a curve, the shader draws best with vectors short of the true speed.
        assert!(miss < 1.0, "key {key}: {miss}");
    }
    assert!(baked.errors.is_some_and(|errors| errors.motion < errors.crossfade / 20.0));
}

#[test]
fn the_jump_at_the_end_of_a_clip_that_is_no_loop_does_not_spoil_its_first_key() {
    let baked = baked((0..16).map(|time| frame(TRANSLATION, time as f32)), 4, true);
    let first = decoded(&baked, 0)(CENTER + Vec2::new(-8.0, 4.0));
    assert!(first.distance(Vec2::new(4.0, -2.0)) < 0.4, "{first}");
}

#[test]
fn vectors_carry_on_under_clear_texels() {
    let baked = baked((0..=16).map(|time| frame(TRANSLATION, time as f32)), 4, false);
    let outside = decoded(&baked, 2)(CENTER + Vec2::new(40.0, 0.0));
    assert!(outside.distance(Vec2::new(4.0, -2.0)) < 1.5, "{outside}");
}

#[test]
fn one_frame_and_identical_or_empty_ones_stand_still() {
    let stills = [frame(ROTATION, 0.0), plain(SIZE, [0; 4]), plain(Size::new(1, 1), [9; 4])];
    for still in stills {
        for (count, every, loops) in
            [(1, 1, true), (1, 1, false), (3, 4, true), (5, 4, false), (15, 1, true)]
        {
            let baked = baked(vec![still.clone(); count], every, loops);
            assert_eq!(baked.vectors.len(), count.div_ceil(every));
            assert_eq!(strength_for(&baked.vectors), 0.0001);
            assert!(baked.errors.is_none_or(|errors| errors.motion < 1e-9));
            let cell = baked.vectors[0].to_cell(0.01);
            assert!(
                cell.pixels().iter().all(|texel| texel[0].abs_diff(128) <= 1),
                "{count} of {every}"
            );
        }
    }
    assert!(Baker::new().finish(true).vectors.is_empty());
}

#[test]
fn a_hard_cut_is_rebuilt_no_worse_than_by_a_cross_fade() {
    let frames = (0..=12).map(|time| match time {
        ..6 => frame(TRANSLATION, time as f32),
        _ => plain(SIZE, [250, 40, 0, 255]),
    });
    let errors = baked(frames, 4, true).errors.unwrap();
    assert!(errors.motion <= errors.crossfade, "{errors:?}");
}

#[test]
fn a_stray_vector_does_not_coarsen_all_the_others() {
    let cell = Image::from_fn(Size::new(1024, 1024), |x, y| {
        if x + y == 0 { [255, 128, 0, 255] } else { [140, 120, 0, 255] }
    });
    let vectors = Vectors::from_cell(&cell, 1.0);
    assert_eq!(vectors.to_cell(1.0), cell);
    assert!((0.097..0.3).contains(&strength_for(&[vectors])));
}
