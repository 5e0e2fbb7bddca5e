//! The flipbook seen flat, with zoom and pan, and the ways of looking closer.

use eframe::egui::{
    Align2, Button, Color32, FontId, Rect, Response, Role, Sense, StrokeKind, Ui, Vec2, vec2,
};
use kineo::{Color, Flipbook, Interpolation, Result, Scene, Sprite, Time, View};

use super::arrows;
use super::backdrop::Backdrop;
use crate::canvas::Canvas;
use crate::document::Document;
use crate::loader::Built;
use crate::theme;

/// The frames before and after, in an onion skin.
const GHOSTS: [(i64, Color); 2] =
    [(-1, Color([1.0, 0.2, 0.3, 0.6])), (1, Color([0.2, 0.6, 1.0, 0.6]))];
/// Between the halves of a split view, in cell widths.
const GAP: f32 = 0.04;

#[derive(Default)]
pub(crate) struct Flat {
    backdrop: Backdrop,
    /// Points for each texel, unless the picture is fitted.
    zoom: Option<f32>,
    /// From the centre of the stage to that of the picture, in points.
    pan: Vec2,
    has_arrows: bool,
    is_split: bool,
}

impl Flat {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        canvas: &mut Canvas,
        time: Time,
    ) {
        let Some(built) = document.built.as_ref().map(|(built, _)| built.clone()) else { return };
        ui.horizontal_wrapped(|ui| self.controls(ui, document, &built.opened.flipbook));
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        theme::named(&response, Role::Image, "Animation");

        let cell = Vec2::from(built.opened.flipbook.sheet().exact_cell_size());
        let places: &[f32] =
            if self.is_split { &[-0.5 - GAP / 2.0, 0.5 + GAP / 2.0] } else { &[0.0] };
        let fitted = (rect.size() * 0.92 / cell / vec2(places.len() as f32, 1.0)).min_elem();
        // A whole number of pixels for each texel keeps pixel art even.
        let scale = ui.pixels_per_point();
        let fitted = if fitted * scale > 2.0 { (fitted * scale).floor() / scale } else { fitted };
        let zoom = self.navigate(ui, &response, fitted);
        let frame = |place: &f32| {
            let corner = rect.center() + self.pan + cell * zoom * vec2(place - 0.5, -0.5);
            Rect::from_min_size((corner * scale).round() / scale, cell * zoom)
        };
        let frames: Vec<Rect> = places.iter().map(frame).collect();
        let scene = self.scene(ui, rect, &frames, (&built, document.clip_name()), time);
        canvas.show(ui, rect, scene.as_ref().map_err(Clone::clone), time);

        let (painter, font) = (ui.painter_at(rect), FontId::proportional(12.0));
        let captions = ["Stepped".to_owned(), smoothed(&built.seen).to_string()];
        for (frame, caption) in frames.iter().zip(captions) {
            painter.rect_stroke(
                *frame,
                0.0,
                (1.0, Color32::from_white_alpha(40)),
                StrokeKind::Outside,
            );
            if self.is_split {
                painter.text(
                    frame.min + vec2(6.0, 4.0),
                    Align2::LEFT_TOP,
                    caption.to_lowercase(),
                    font.clone(),
                    Color32::WHITE,
                );
            }
        }
        let (last, [u, v]) = (frames[frames.len() - 1], built.seen.material().pivot);
        if [u, v] != [0.5; 2] {
            painter.circle_stroke(last.lerp_inside([u, 1.0 - v]), 4.0, (1.5, theme::ACCENT));
        }
        let showing = document.playing().and_then(|clip| clip.frame_at(time));
        if let (true, Some(motion), Some(showing)) = (self.has_arrows, built.seen.motion(), showing)
        {
            arrows::paint(&painter, last, motion, showing.cell);
        }
        let percent = format!("{:.0}%", 100.0 * zoom * scale);
        painter.text(
            rect.right_bottom() - vec2(6.0, 4.0),
            Align2::RIGHT_BOTTOM,
            percent,
            font,
            Color32::LIGHT_GRAY,
        );
    }

    fn controls(&mut self, ui: &mut Ui, document: &mut Document, flipbook: &Flipbook) {
        self.backdrop.controls(ui);
        let channels = [None, Some(0), Some(1), Some(2), Some(3)].into_iter();
        theme::choose(
            ui,
            "Channel",
            &mut document.lens.channel,
            channels.zip(["RGBA", "Red", "Green", "Blue", "Alpha"]),
        );
        document.lens.level = document.lens.level.min(flipbook.sheet().mip_levels() - 1);
        let levels =
            (0..flipbook.sheet().mip_levels()).map(|level| (level, format!("Mip {level}")));
        theme::choose(ui, "Mip level", &mut document.lens.level, levels);
        ui.toggle_value(&mut document.lens.has_onion_skin, "Onion")
            .on_hover_text("The frame before in red, and the one after in blue");
        ui.toggle_value(&mut self.is_split, "Split").on_hover_text("Stepped beside interpolated");
        let vectors = ui.add_enabled(
            flipbook.motion().is_some(),
            Button::selectable(self.has_arrows, "Vectors"),
        );
        self.has_arrows ^=
            vectors.on_disabled_hover_text("It has none. Pack can bake them").clicked();
        for (name, zoom) in [("Fit", None), ("1:1", Some(ui.pixels_per_point().recip()))] {
            if ui.button(name).clicked() {
                (self.zoom, self.pan) = (zoom, Vec2::ZERO);
            }
        }
    }

    /// Follows the pointer, and returns the zoom.
    fn navigate(&mut self, ui: &Ui, response: &Response, fitted: f32) -> f32 {
        self.pan += response.drag_delta();
        if response.double_clicked() {
            (self.zoom, self.pan) = (None, Vec2::ZERO);
        }
        let factor = ui.input(|it| it.zoom_delta() * (it.smooth_scroll_delta().y * 0.004).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            let before = self.zoom.unwrap_or(fitted);
            let after = *self.zoom.insert((before * factor).clamp(0.01, 256.0));
            // The texel under the pointer stays there.
            let anchor = pointer - response.rect.center();
            self.pan = anchor + (self.pan - anchor) * after / before;
        }
        self.zoom.unwrap_or(fitted)
    }

    fn scene(
        &self,
        ui: &Ui,
        stage: Rect,
        frames: &[Rect],
        (Built { seen: flipbook, ghost, .. }, clip): (&Built, Option<&str>),
        time: Time,
    ) -> Result<Scene> {
        let (scale, material, playing) =
            (ui.pixels_per_point(), flipbook.material(), flipbook.clip(clip)?);
        let view =
            View { color_space: material.color_space, ..View::flat(Canvas::pixels(ui, stage)) };
        let mut scene = self.backdrop.scene(view, theme::SQUARE * scale)?;
        let center = (stage.min * scale).round()
            + vec2(view.size.width as f32, view.size.height as f32) / 2.0;
        let ways = if self.is_split {
            vec![Interpolation::None, smoothed(flipbook)]
        } else {
            vec![flipbook.interpolation()]
        };
        let ghost = ghost.clone().map(|ghost| scene.add_flipbook(ghost));
        for (frame, way) in frames.iter().zip(ways) {
            let pivot =
                frame.lerp_inside([material.pivot[0], 1.0 - material.pivot[1]]) * scale - center;
            let id = scene.add_flipbook(flipbook.clone().with_interpolation(way)?);
            let sprite = Sprite::new(id, [pivot.x, -pivot.y, 0.0], (frame.size() * scale).into());
            let sprite = Sprite { clip: clip.map(Box::from), ..sprite };
            for (&ghost, (by, tint)) in ghost.iter().cycle().zip(GHOSTS) {
                let step =
                    (playing.step_at(time) as i64 + by).rem_euclid(playing.keys().len() as i64);
                scene.add(Sprite {
                    flipbook: ghost,
                    tint,
                    delay: time - playing.time_of_step(step as u64),
                    ..sprite.clone()
                })?;
            }
            scene.add(sprite)?;
        }
        Ok(scene)
    }
}

/// How the right half of a split view plays.
fn smoothed(flipbook: &Flipbook) -> Interpolation {
    match flipbook.interpolation() {
        Interpolation::None if flipbook.motion().is_some() => Interpolation::Motion,
        Interpolation::None => Interpolation::Crossfade,
        own => own,
    }
}
