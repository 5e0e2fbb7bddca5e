//! The inspector's rows. Each shows one value, and returns it if the person changed it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use eframe::egui::{self, CollapsingHeader, DragValue, Grid, Role, TextEdit, Ui};
use kineo::Color;

use crate::theme;

/// A heading over rows.
pub(super) fn section(ui: &mut Ui, title: &str, rows: impl FnOnce(&mut Rows)) {
    CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(true).show_unindented(
        ui,
        |ui| {
            Grid::new(title).num_columns(2).min_col_width(98.0).show(ui, |ui| rows(&mut Rows(ui)));
        },
    );
}

pub(crate) struct Rows<'a>(pub &'a mut Ui);

impl Rows<'_> {
    pub(crate) fn row<T>(&mut self, name: &str, value: impl FnOnce(&mut Ui) -> T) -> T {
        self.0.label(name);
        let value = self.0.horizontal(value).inner;
        self.0.end_row();
        value
    }

    /// `step` is the change for a point of dragging.
    pub(crate) fn numbers<Number: egui::emath::Numeric, const N: usize>(
        &mut self,
        name: &str,
        mut values: [Number; N],
        (range, step): (RangeInclusive<Number>, f64),
    ) -> Option<[Number; N]> {
        let has_changed = self.row(name, |ui| {
            let fields = values.iter_mut().zip(["x", "y", "z", "w"]).map(|(value, axis)| {
                let field =
                    DragValue::new(value).range(range.clone()).clamp_existing_to_range(false);
                let field = ui.add(
                    field
                        .speed(step)
                        .max_decimals(if Number::INTEGRAL { 0 } else { 4 })
                        .update_while_editing(false),
                );
                theme::named(
                    &field,
                    Role::SpinButton,
                    &if N == 1 { name.to_owned() } else { format!("{name} {axis}") },
                );
                field.changed()
            });
            fields.fold(false, |any, has_changed| any | has_changed)
        });
        has_changed.then_some(values)
    }

    pub(crate) fn number<Number: egui::emath::Numeric>(
        &mut self,
        name: &str,
        value: Number,
        limits: (RangeInclusive<Number>, f64),
    ) -> Option<Number> {
        self.numbers(name, [value], limits).map(|[value]| value)
    }

    pub(crate) fn choice<T: Copy + PartialEq + Display>(
        &mut self,
        name: &str,
        mut value: T,
        all: &[T],
    ) -> Option<T> {
        self.row(name, |ui| theme::choose(ui, name, &mut value, all.iter().map(|&it| (it, it))))
            .then_some(value)
    }

    pub(crate) fn switch(&mut self, name: &str, mut value: bool) -> Option<bool> {
        let check = self.row(name, |ui| ui.checkbox(&mut value, ""));
        check.widget_info(|| egui::WidgetInfo::selected(Role::CheckBox, true, value, name));
        check.changed().then_some(value)
    }

    /// A swatch, and a gain for what is brighter than white.
    pub(crate) fn color(
        &mut self,
        name: &str,
        Color([red, green, blue, alpha]): Color,
    ) -> Option<Color> {
        let mut gain = red.max(green).max(blue).max(1.0);
        let mut bytes = Color([red / gain, green / gain, blue / gain, alpha]).to_bytes();
        let has_changed = self.row(name, |ui| {
            let swatch = ui.color_edit_button_srgba_unmultiplied(&mut bytes);
            let field = ui.add(
                DragValue::new(&mut gain).range(1.0..=Color::MAX_TINT).speed(0.01).prefix("×"),
            );
            swatch.changed() || field.on_hover_text("Brighter than white").changed()
        });
        let Color([red, green, blue, alpha]) = Color::from_bytes(bytes);
        has_changed.then_some(Color([red * gain, green * gain, blue * gain, alpha]))
    }

    /// Text that is taken on Enter or on leaving it. If `take` refuses it, it stays, with the reason.
    pub(crate) fn text(
        &mut self,
        name: &str,
        value: &str,
        hint: &str,
        take: impl FnOnce(&str) -> kineo::Result<()>,
    ) {
        let id = self.0.scope_id().with(name);
        // What is being typed, what it replaces, and why it was refused.
        let draft = self.0.data(|data| data.get_temp::<(String, String, Option<String>)>(id));
        let (mut text, _, mut fault) =
            draft.filter(|it| it.1 == value).unwrap_or((value.into(), String::new(), None));
        let field = self.row(name, |ui| {
            let field = ui
                .add(TextEdit::singleline(&mut text).hint_text(hint).desired_width(f32::INFINITY));
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(name));
            field
        });
        if field.lost_focus() {
            fault = (text != value)
                .then(|| take(text.trim()).err())
                .flatten()
                .map(|error| error.message);
        }
        if let Some(fault) = &fault {
            self.row("", |ui| ui.add(egui::Label::new(theme::fault(fault)).wrap()));
        }
        let text = if field.has_focus() || fault.is_some() { text } else { value.to_owned() };
        self.0.data_mut(|data| data.insert_temp(id, (text, value.to_owned(), fault)));
    }
}
