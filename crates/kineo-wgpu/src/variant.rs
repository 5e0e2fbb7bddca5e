//! Picks the leanest shaders that draw a scene exactly.

use kineo_core::Scene;
use kineo_core::draw::Viewpoint;
use kineo_core::gpu::Look;

/// What a scene's sprites use. It holds while they and their flipbooks are unchanged.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    pub writes_depth: bool,
    tiled: bool,
    trilinear: bool,
    fades: bool,
    /// For each kind of billboard, the axes along which some sprite extends.
    extents: [[bool; 3]; 3],
}

impl Needs {
    pub(crate) fn of(scene: &Scene, looks: &[Look]) -> Self {
        let mut needs = Self::default();
        let mut in_use = vec![false; looks.len()];
        for instance in scene.instances() {
            in_use[instance.flipbook as usize] = true;
            for (axis, extends) in needs.extents[instance.billboard as usize].iter_mut().enumerate()
            {
                *extends |= instance.right[axis] != 0.0 || instance.up[axis] != 0.0;
            }
        }
        for index in (0..looks.len()).filter(|&index| in_use[index]) {
            needs.writes_depth |= scene.flipbooks()[index].material().depth_write;
            needs.tiled |= looks[index].is_tiled();
            needs.trilinear |= looks[index].is_trilinear();
            needs.fades |= looks[index].fades();
        }
        needs
    }

    /// Whether some sprite recedes, so that its mip level changes from pixel to pixel.
    fn any_receding(&self, viewpoint: &Viewpoint) -> bool {
        let mut axes = self.extents.as_flattened().iter().zip(viewpoint.turns.as_flattened());
        viewpoint.perspective && axes.any(|(&extends, &[_, _, depth])| extends && depth != 0.0)
    }
}

/// The switches of the shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// Whether every quad reads one patch of the atlas, which is then chosen once and not per pixel.
    pub plain: bool,
    /// Whether some sprite mixes two frames.
    pub fades: bool,
    pub fogged: bool,
    pub tiled: bool,
    pub trilinear: bool,
    pub writes_depth: bool,
}

impl Variant {
    pub(crate) fn new(needs: &Needs, viewpoint: &Viewpoint, fogged: bool) -> Self {
        let Needs { writes_depth, tiled, trilinear, fades, .. } = *needs;
        let plain = !(tiled || trilinear || fades || needs.any_receding(viewpoint));
        Self { plain, fades, fogged, tiled, trilinear, writes_depth }
    }
}
