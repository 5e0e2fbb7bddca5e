//! Sprites in space, under an orbit camera: a scene file, or an avenue of the flipbook.

use std::sync::Arc;

use eframe::egui::{
    Align2, Color32, DragValue, FontId, PointerButton, Response, Role, Sense, Ui, vec2,
};
use glam::{Quat, Vec3};
use kineo::read::Content;
use kineo::{
    Billboard, Camera, Color, ColorSpace, Flipbook, Fog, FogMode, Projection, Result, Scene, Size,
    Sprite, Time, View,
};

use super::backdrop::Backdrop;
use crate::canvas::Canvas;
use crate::document::Document;
use crate::loader::Loaded;
use crate::theme;
use crate::transport::Transport;

const NIGHT: Color = Color([0.11, 0.12, 0.16, 1.0]);
/// Each mode with settings that show it on the avenue.
const FOGS: [(Option<FogMode>, &str); 4] = [
    (None, "No fog"),
    (Some(FogMode::Linear { start: 3.0, end: 18.0 }), "Linear fog"),
    (Some(FogMode::Exp { density: 0.12 }), "Exp fog"),
    (Some(FogMode::Exp2 { density: 0.1 }), "Exp2 fog"),
];

#[derive(Default)]
pub(crate) struct Space {
    /// The view that the scene came with, and what the person has made of it.
    views: Option<(View, View)>,
    /// A scene file's sprites. They are copied once, since only the view changes.
    file: Option<(Arc<Loaded>, Scene)>,
    floor: Backdrop,
}

impl Space {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        canvas: &mut Canvas,
        transport: &Transport,
    ) {
        let Some(loaded) = &document.loaded else { return };
        let mut avenue;
        let scene = match (&loaded.input.content, &document.built) {
            (Content::Scene(opened), _) => {
                self.file.take_if(|(known, _)| !Arc::ptr_eq(known, loaded));
                let (_, scene) =
                    self.file.get_or_insert_with(|| (Arc::clone(loaded), opened.scene.clone()));
                Some((*opened.scene.view(), scene))
            }
            (_, Some((built, _))) => {
                avenue = avenue_of(&built.seen, document.clip_name(), &self.floor).ok();
                avenue.as_mut().map(|scene| (*scene.view(), scene))
            }
            _ => None,
        };
        let Some((own, scene)) = scene else { return };
        let (known, view) = self.views.get_or_insert((own, own));
        if *known != own {
            // After a reload, the camera stays where it was put unless the file moves it.
            let camera = if known.camera == own.camera { view.camera } else { own.camera };
            (*known, *view) = (own, View { camera, ..own });
        }
        ui.horizontal_wrapped(|ui| controls(ui, view, own));
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        theme::named(&response, Role::Image, "Scene");
        orbit(ui, &response, &mut view.camera);
        let set = scene.set_view(View { size: Canvas::pixels(ui, rect), ..*view });
        theme::checker(ui.painter(), rect);
        canvas.show(ui, rect, set.map(|()| &*scene), transport.clock.now());

        let pace = match transport.clock.is_paused() {
            true => "paused".to_owned(),
            false => format!("{:.1} ms a frame", transport.frame_time * 1e3),
        };
        let (corner, text) = (
            rect.right_bottom() - vec2(6.0, 4.0),
            format!("{} sprites, {pace}", scene.sprites().len()),
        );
        ui.painter().text(
            corner,
            Align2::RIGHT_BOTTOM,
            text,
            FontId::monospace(12.0),
            Color32::LIGHT_GRAY,
        );
    }
}

fn avenue_of(flipbook: &Flipbook, clip: Option<&str>, floor: &Backdrop) -> Result<Scene> {
    let camera = Camera {
        position: [0.9, 1.3, 4.2],
        look_at: [0.0, 0.7, 0.0],
        projection: Projection::Perspective { fov: 40.0 },
        ..Camera::default()
    };
    let (material, fog) = (flipbook.material(), FOGS[1].0.map(|mode| Fog { mode, color: NIGHT }));
    let mut scene = Scene::new(View {
        background: NIGHT,
        fog,
        color_space: material.color_space,
        ..View::new(Size::new(1, 1), camera)
    })?;
    // Its pivot is far off, so that it is sorted behind all that stands on it.
    let ground = scene.add_flipbook(floor.checker([12.0; 2], [0.5, 20.0])?);
    scene.add(Sprite {
        rotation: [-90.0, 0.0, 0.0],
        ..Sprite::new(ground, [0.0, 0.0, -19.5 * 36.0 - 6.0], [36.0; 2])
    })?;

    let (id, [width, height]) =
        (scene.add_flipbook(flipbook.clone()), flipbook.sheet().exact_cell_size());
    let size = [width, height].map(|side| 1.6 * side / width.max(height));
    let cycle = flipbook.clip(clip)?.cycle().ticks();
    let sides = (1..=6).flat_map(|row| [-1.8, 1.8].map(|x| (x, -2.4 * row as f32)));
    for (number, (x, z)) in (0..).zip([(0.0, 0.0)].into_iter().chain(sides)) {
        let sprite = Sprite::new(
            id,
            [x + (material.pivot[0] - 0.5) * size[0], material.pivot[1] * size[1], z],
            size,
        );
        let billboard = if number == 0 { Billboard::None } else { Billboard::Upright };
        let delay = Time::from_ticks(cycle * (number * 5 % 13) / 26);
        scene.add(Sprite { clip: clip.map(Box::from), billboard, delay, ..sprite })?;
    }
    Ok(scene)
}

fn controls(ui: &mut Ui, view: &mut View, own: View) {
    let kind = |mode: Option<FogMode>| mode.as_ref().map(std::mem::discriminant);
    let mut chosen = kind(view.fog.map(|fog| fog.mode));
    if theme::choose(ui, "Fog", &mut chosen, FOGS.map(|(mode, name)| (kind(mode), name))) {
        let color = view.fog.map_or(view.background, |fog| fog.color);
        view.fog = FOGS
            .iter()
            .filter_map(|it| it.0)
            .find(|&it| kind(Some(it)) == chosen)
            .map(|mode| Fog { mode, color });
    }
    if let Some(Fog { mode, color }) = &mut view.fog {
        match mode {
            FogMode::Linear { start, end } => {
                ui.add(DragValue::new(start).speed(0.05).prefix("from ").range(-1e6..=*end - 0.01));
                ui.add(DragValue::new(end).speed(0.05).prefix("to ").range(*start + 0.01..=1e6));
            }
            FogMode::Exp { density } | FogMode::Exp2 { density } => {
                ui.add(DragValue::new(density).speed(0.002).prefix("density ").range(0.0..=1e3));
            }
        }
        let [red, green, blue, _] = color.to_bytes();
        let mut picked = [red, green, blue];
        if ui.color_edit_button_srgb(&mut picked).changed() {
            // A background of the fog's own colour stands for fog at a great distance.
            let is_sky = view.background == *color;
            *color = Color::from_bytes([picked[0], picked[1], picked[2], 255]);
            view.background = if is_sky { *color } else { view.background };
        }
    }
    let spaces = [(ColorSpace::Gamma, "Gamma colour"), (ColorSpace::Linear, "Linear colour")];
    theme::choose(ui, "Scene's colour space", &mut view.color_space, spaces);
    if ui.button("Reset view").clicked() {
        *view = own;
    }
    ui.weak("Drag to orbit, right-drag to pan, scroll to zoom");
}

fn orbit(ui: &Ui, response: &Response, camera: &mut Camera) {
    const RADIANS_A_POINT: f32 = 0.007;
    let factor = ui.input(|it| (-it.smooth_scroll_delta().y * 0.003).exp() / it.zoom_delta());
    let (drag, factor) = (response.drag_delta(), if response.hovered() { factor } else { 1.0 });
    if drag == vec2(0.0, 0.0) && factor == 1.0 {
        return;
    }
    let (mut target, up) = (Vec3::from(camera.look_at), Vec3::from(camera.up).normalize());
    let mut back = Vec3::from(camera.position) - target;
    let right = up.cross(back).normalize_or(Vec3::X);
    let visible = match &mut camera.projection {
        Projection::Perspective { fov } => {
            back = (back * factor).clamp_length(1e-2, 1e6);
            2.0 * back.length() * (fov.to_radians() / 2.0).tan()
        }
        Projection::Orthographic { height } => {
            *height = (*height * factor).clamp(1e-3, 1e6);
            *height
        }
    };
    if response.dragged_by(PointerButton::Primary) {
        // It stops short of the poles, past which the picture would flip.
        let tilt = back.angle_between(up);
        let pitch = (tilt - drag.y * RADIANS_A_POINT).clamp(0.02, 3.12) - tilt;
        back = Quat::from_axis_angle(up, -drag.x * RADIANS_A_POINT)
            * Quat::from_axis_angle(right, pitch)
            * back;
    } else {
        target += (back.normalize().cross(right) * drag.y - right * drag.x) * visible
            / response.rect.height();
    }
    (camera.look_at, camera.position) = (target.into(), (target + back).into());
}
