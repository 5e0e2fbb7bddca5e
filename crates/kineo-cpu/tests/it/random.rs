use kineo_core::Renderer;
use kineo_cpu::{CpuRenderer, Level};
use kineo_testing::{assert_matches_reference, random_scene};

#[test]
fn random_scenes_match_the_reference() {
    assert_matches_reference("cpu", &mut CpuRenderer::new(), 0..200);
}

#[test]
fn narrower_instructions_draw_the_same() {
    let mut levels = vec![Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(Level::new().as_sse4_2().map(Level::Sse4_2));
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
    }
    for level in levels {
        assert_matches_reference("cpu-narrow", &mut CpuRenderer::with_level(level), 200..240);
    }
}

#[test]
fn the_picture_is_the_same_on_any_number_of_threads() {
    for seed in 0..20 {
        let (scene, time) = random_scene(seed);
        let [one, many] = [1, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| CpuRenderer::new().render(&scene, time).unwrap())
        });
        assert_eq!(one, many, "seed {seed}");
    }
}
