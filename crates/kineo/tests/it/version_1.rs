//! Files that were stored as version 1 open whole.

use std::path::PathBuf;

use kineo::*;

use crate::folder::{cells, flipbook, scene};

fn stored(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "version-1", name].iter().collect()
}

#[test]
fn a_flipbook_keeps_every_key() {
    let opened = flipbook(stored("flipbook.kineo.toml"), &Default::default()).flipbook;
    let grid = Grid { margin: [2, 4], spacing: [4, 4], ..Grid::new(4, 4) };
    assert_eq!((opened.sheet().grid(), opened.sheet().alpha()), (grid, Alpha::Premultiplied));
    let material = Material {
        tint: Color([1.5, 0.5, 0.25, 0.75]),
        tiling: [2.0, -1.0],
        offset: [0.25, 0.5],
        wrap: Wrap::Sheet,
        pivot: [0.5, 0.0],
        blend: Blend::Additive,
        color_space: ColorSpace::Linear,
        filter: Filter::Trilinear,
        depth_write: true,
        two_sided: false,
    };
    assert_eq!(*opened.material(), material);
    assert_eq!(
        (opened.interpolation(), opened.motion().unwrap().strength()),
        (Interpolation::Crossfade, 0.125)
    );
    let main = ClipSettings {
        start: Some(3),
        pace: Pace::Fps(Rate::new(30_000, 1001).unwrap()),
        repeat: Repeat::PingPong,
        reverse: true,
        plays: Some(2.5),
        markers: [("flash".to_owned(), vec![1, 5])].into(),
        ..ClipSettings::of(0..14)
    };
    assert_eq!(*opened.main_clip().settings(), main);
    let [hit, slow] = ["hit", "slow one"].map(|name| opened.clip(Some(name)).unwrap());
    assert_eq!(
        (cells(hit), hit.cycle().seconds(), hit.steps()),
        (vec![4, 5, 6, 9, 8, 0], 0.4435, Some(18))
    );
    assert_eq!(hit.settings().markers["impact"], [2]);
    assert_eq!((slow.mean_fps(), slow.steps()), (2.5, Some(16)));
}

#[test]
fn a_scene_keeps_every_key() {
    let opened = scene(stored("scene.toml"));
    let projection = Projection::Perspective { fov: 40.0 };
    let view = View {
        size: Size::new(96, 64),
        background: Color::from_bytes([0x10, 0x20, 0x30, 0x80]),
        color_space: ColorSpace::Linear,
        fog: Some(Fog {
            mode: FogMode::Linear { start: 2.0, end: 20.0 },
            color: Color([0.2, 0.4, 0.6, 1.0]),
        }),
        camera: Camera {
            position: [1.0, 2.0, 6.0],
            look_at: [0.0, 0.5, 0.0],
            up: [0.1, 1.0, 0.0],
            projection,
            near: 0.5,
            far: 50.0,
        },
    };
    assert_eq!((*opened.scene.view(), opened.duration.seconds()), (view, 1.5));
    let sprite = Sprite {
        clip: Some("hit".into()),
        rotation: [10.0, 20.0, 30.0],
        tint: Color::from_bytes([255, 128, 0, 255]),
        delay: Time::from_millis(250),
        speed: 1.5,
        billboard: Billboard::Upright,
        ..Sprite::new(FlipbookId(0), [0.5, 0.0, -1.0], [2.0, 3.0])
    };
    assert_eq!(opened.scene.sprites(), [sprite]);
    assert_eq!(opened.scene.flipbooks()[0].material().blend, Blend::Alpha);

    let View { camera, fog, .. } = *scene(stored("flat-scene.toml")).scene.view();
    assert_eq!(
        (camera, fog.unwrap().mode),
        (Camera::orthographic(4.0), FogMode::Exp2 { density: 0.25 })
    );
}
