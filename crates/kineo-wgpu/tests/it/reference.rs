//! The GPU draws what the reference renderer does.

use kineo_testing::assert_matches_reference;
use kineo_wgpu::HeadlessRenderer;

#[test]
fn random_scenes_match_the_reference() {
    assert_matches_reference("gpu", &mut HeadlessRenderer::new().unwrap(), 0..40);
}
