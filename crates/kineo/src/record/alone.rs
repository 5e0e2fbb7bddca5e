//! The scene in which a renderer draws a flipbook that is played alone.

use std::sync::Arc;

use kineo_core::{Flipbook, Grid, Image, Result, Scene, Sheet, Size, Sprite, View};

use super::framing::Framing;

/// One sprite that fills the picture, and shows the flipbook's cut-outs.
pub(super) fn scene(flipbook: &Flipbook, framing: &Framing) -> Result<Scene> {
    let (material, clip) = (*flipbook.material(), flipbook.main_clip().clone());
    let whole = Flipbook::new(in_whole_cells(flipbook.sheet())?, material, clip)?;
    let whole = flipbook.motion().cloned().into_iter().try_fold(whole, Flipbook::with_motion)?;
    let flipbook = whole.with_interpolation(flipbook.interpolation())?;
    let mut scene = Scene::alone(flipbook, None, framing.picture)?;
    scene.set_view(View { background: framing.background, ..*scene.view() })?;

    // The picture's sides were rounded, and a quad of the cell's exact shape would leave bars.
    let size = [framing.picture.width as f32, framing.picture.height as f32];
    let [x, y] = [0, 1].map(|axis| (material.pivot[axis] - 0.5) * size[axis]);
    scene.set(0, Sprite::new(scene.sprites()[0].flipbook, [x, y, 0.0], size))?;
    Ok(scene)
}

/// A sheet of the same cut-outs with no fraction of a texel, which a scene would sample between.
fn in_whole_cells(sheet: &Arc<Sheet>) -> Result<Arc<Sheet>> {
    let (Size { width, height }, Grid { columns, rows, .. }) = (sheet.cell_size(), sheet.grid());
    if sheet.exact_cell_size() == [width as f32, height as f32] {
        return Ok(Arc::clone(sheet));
    }
    let mut image = Image::transparent(Size::new(columns * width, rows * height));
    for cell in 0..columns * rows {
        let (left, top) = ((cell % columns * width) as usize, cell / columns * height);
        for (y, row) in (top..).zip(sheet.cell_rows(cell)) {
            image.row_mut(y)[left..][..row.len()].copy_from_slice(row);
        }
    }
    Ok(Arc::new(Sheet::new(image, Grid::new(columns, rows))?.with_alpha(sheet.alpha())))
}
