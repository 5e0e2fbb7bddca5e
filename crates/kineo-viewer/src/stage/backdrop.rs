//! What lies behind a flipbook. It is a part of the scene, so that blending over it is exact.

use std::thread::{self, JoinHandle};

use eframe::egui::{Color32, Ui};
use kineo::{
    Clip, ClipSettings, Color, Filter, Flipbook, Grid, Image, Material, Result, Scene, Sheet, Size,
    Sprite, View,
};

use crate::picker::Picker;
use crate::theme;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Checker,
    Color,
    Image,
}

pub(super) struct Backdrop {
    kind: Kind,
    color: Color32,
    checker: std::sync::Arc<Sheet>,
    image: Option<Result<Flipbook>>,
    picker: Picker,
    loading: Option<JoinHandle<Result<Flipbook>>>,
}

impl Default for Backdrop {
    fn default() -> Self {
        let grey =
            |x: u32, y: u32| Color32::from_gray(theme::CHECKER[((x + y) % 2) as usize]).to_array();
        let checker = Sheet::new(Image::from_fn(Size::new(2, 2), grey), Grid::new(1, 1));
        Self {
            kind: Kind::Checker,
            color: Color32::from_gray(0x20),
            checker: checker.expect("one cell fits any image").into(),
            image: None,
            picker: Picker::default(),
            loading: None,
        }
    }
}

fn still(sheet: impl Into<std::sync::Arc<Sheet>>, material: Material) -> Result<Flipbook> {
    Flipbook::new(sheet, material, Clip::new(ClipSettings::of([0]))?)
}

impl Backdrop {
    pub(super) fn controls(&mut self, ui: &mut Ui) {
        let kinds = [(Kind::Checker, "Checker"), (Kind::Color, "Colour"), (Kind::Image, "Image")];
        let has_changed = theme::choose(ui, "Background", &mut self.kind, kinds);
        match self.kind {
            Kind::Checker => {}
            Kind::Color => _ = ui.color_edit_button_srgba(&mut self.color),
            Kind::Image => {
                if ui.button("Choose…").clicked() || has_changed && self.image.is_none() {
                    self.picker.files();
                }
                self.image
                    .iter()
                    .filter_map(|it| it.as_ref().err())
                    .for_each(|it| _ = ui.label(theme::fault(it.to_string())));
            }
        }
        if let Some(paths) = self.picker.picked(ui.ctx()) {
            let read = move || {
                still(
                    Sheet::new(kineo::read::read_image(&paths[0])?, Grid::new(1, 1))?,
                    Material::default(),
                )
            };
            self.loading = Some(thread::spawn(read));
        }
        self.loading.iter().for_each(|_| ui.ctx().request_repaint_after_secs(0.05));
        if let Some(loading) = self.loading.take_if(|it| it.is_finished()) {
            self.image = loading.join().ok();
        }
    }

    /// A flat scene with only this in it. `square` is the side of a checker's, in pixels.
    pub(super) fn scene(&self, view: View, square: f32) -> Result<Scene> {
        let mut scene = Scene::new(View {
            background: Color::from_bytes(self.color.to_opaque().to_array()),
            ..view
        })?;
        let whole = [view.size.width as f32, view.size.height as f32];
        let (flipbook, size) = match (self.kind, &self.image) {
            (Kind::Checker, _) => {
                (self.checker(whole.map(|side| side / (2.0 * square)), [0.5; 2])?, whole)
            }
            (Kind::Image, Some(Ok(image))) => {
                let own = image.sheet().exact_cell_size();
                (image.clone(), own.map(|side| side * (whole[0] / own[0]).max(whole[1] / own[1])))
            }
            _ => return Ok(scene),
        };
        let sprite = Sprite::new(scene.add_flipbook(flipbook), [0.0, 0.0, -1.0], size);
        scene.add(sprite)?;
        Ok(scene)
    }

    pub(super) fn checker(&self, tiling: [f32; 2], pivot: [f32; 2]) -> Result<Flipbook> {
        still(
            self.checker.clone(),
            Material { tiling, pivot, filter: Filter::Nearest, ..Material::default() },
        )
    }
}
