//! Colours, spacing, and the small widgets that every panel uses.

use eframe::egui::{
    self, Button, Color32, ColorImage, Context, Painter, Rect, Response, RichText, Role,
    TextureHandle, TextureOptions, Ui, WidgetInfo, pos2, vec2,
};

pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xff, 0xa6, 0x3d);
pub(crate) const COOL: Color32 = Color32::from_rgb(0x5c, 0xc8, 0xff);
pub(crate) const FAULT: Color32 = Color32::from_rgb(0xff, 0x7a, 0x70);
/// Behind pictures.
pub(crate) const WELL: Color32 = Color32::from_gray(0x14);
/// Mid greys, on which both black smoke and white sparks show.
pub(crate) const CHECKER: [u8; 2] = [0x3a, 0x46];
/// The side of a checker's square, in points.
pub(crate) const SQUARE: f32 = 12.0;

pub(crate) fn apply(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.interact_size.y = 20.0;
        style.spacing.combo_width = 80.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(0x20, 0x21, 0x24);
        visuals.window_fill = Color32::from_rgb(0x26, 0x27, 0x2b);
        visuals.selection.bg_fill = Color32::from_rgb(0x7a, 0x4a, 0x14);
        visuals.selection.stroke.color = Color32::from_rgb(0xff, 0xe3, 0xc2);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(0xb4);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(0xd2);
        visuals.slider_trailing_fill = true;
    });
}

/// A button that is known by `name`, and drawn from `symbol`: a row of `<`, `>` and `|`.
pub(crate) fn icon(ui: &mut Ui, symbol: &str, name: &str, key: &str) -> Response {
    let response = ui.add(Button::new("").min_size(vec2(32.0, 22.0)));
    let (color, width) =
        (ui.style().interact(&response).text_color(), |part| if part == '|' { 5.0 } else { 9.0 });
    let mut at = response.rect.center() - vec2(symbol.chars().map(width).sum::<f32>() / 2.0, 0.0);
    for part in symbol.chars() {
        let corners: &[[f32; 2]] = match part {
            '>' => &[[0.5, -5.0], [8.5, 0.0], [0.5, 5.0]],
            '<' => &[[8.5, -5.0], [8.5, 5.0], [0.5, 0.0]],
            _ => &[[1.0, -5.0], [4.0, -5.0], [4.0, 5.0], [1.0, 5.0]],
        };
        let corners = corners.iter().map(|&corner| at + corner.into()).collect();
        ui.painter().add(egui::Shape::convex_polygon(corners, color, egui::Stroke::NONE));
        at.x += width(part);
    }
    named(&response, Role::Button, name);
    response.on_hover_text(format!("{name} ({key})"))
}

/// Gives a widget with no text of its own a name for screen readers.
pub(crate) fn named(response: &Response, kind: Role, name: &str) {
    response.widget_info(|| WidgetInfo::labeled(kind, true, name));
}

pub(crate) fn fault(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAULT)
}

/// A menu of `choices`. Returns whether `value` changed.
pub(crate) fn choose<T: PartialEq + Copy>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    choices: impl IntoIterator<Item = (T, impl ToString)>,
) -> bool {
    let choices: Vec<(T, String)> =
        choices.into_iter().map(|(it, text)| (it, text.to_string())).collect();
    let (before, shown) = (*value, choices.iter().find(|it| it.0 == *value).map_or("", |it| &it.1));
    let menu = egui::ComboBox::from_id_salt(name).selected_text(shown).show_ui(ui, |ui| {
        choices.iter().for_each(|(choice, text)| _ = ui.selectable_value(value, *choice, text));
    });
    named(&menu.response, Role::ComboBox, name);
    *value != before
}

pub(crate) fn checker(painter: &Painter, rect: Rect) {
    let (context, id) = (painter.ctx(), egui::Id::NULL.with("checker"));
    let texture = context.data(|data| data.get_temp::<TextureHandle>(id)).unwrap_or_else(|| {
        let image =
            ColorImage::from_gray([2, 2], &[CHECKER[0], CHECKER[1], CHECKER[1], CHECKER[0]]);
        let texture = context.load_texture("checker", image, TextureOptions::NEAREST_REPEAT);
        context.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    });
    let squares = Rect::from_min_size(pos2(0.0, 0.0), rect.size() / (2.0 * SQUARE));
    painter.image(texture.id(), rect, squares, Color32::WHITE);
}
