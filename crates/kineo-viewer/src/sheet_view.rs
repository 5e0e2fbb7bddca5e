//! The whole sheet with its grid, the likely grids, and what `check` finds.

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{
    Align2, Button, Color32, FontId, Rect, RichText, Role, ScrollArea, Sense, StrokeKind, Ui, pos2,
    vec2,
};
use kineo::check::{Kind, Severity};
use kineo::file::{CutSpec, FlipbookSpec};
use kineo::{Sheet, Size};

use crate::document::Document;
use crate::theme;
use crate::transport::Transport;

/// A cell's rectangle, in shares of the sheet.
pub(crate) fn cell_share(sheet: &Sheet, cell: u32) -> Rect {
    let sides = |size: Size| vec2(size.width as f32, size.height as f32);
    let ([left, top], whole) = (sheet.cell_origin(cell), sides(sheet.image().size()));
    Rect::from_min_size(
        (vec2(left as f32, top as f32) / whole).to_pos2(),
        sides(sheet.cell_size()) / whole,
    )
}

pub(crate) fn show(ui: &mut Ui, document: &mut Document, transport: &mut Transport) {
    let Some(sheet) = document.flipbook().map(|flipbook| flipbook.sheet()) else { return };
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        ui.strong("Sheet");
        ui.label(format!(
            "{}, {} cells of {}",
            sheet.image().size(),
            sheet.grid(),
            sheet.cell_size()
        ));
    });
    likely_grids(ui, document);
    let clicked = picture(ui, document, transport);
    ui.add_space(4.0);
    let clicked = ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| findings(ui, document))
        .inner
        .or(clicked);
    clicked.into_iter().for_each(|cell| go_to(cell, document, transport));
}

/// If the clip that plays lacks the cell, it switches to one that has it.
fn go_to(cell: u32, document: &mut Document, transport: &mut Transport) {
    let (Some(flipbook), Some(playing)) = (document.flipbook(), document.playing()) else { return };
    if transport.go_to_cell(playing, cell) {
        return;
    }
    let named = flipbook.named_clips().map(|(name, clip)| (Some(name), clip));
    let found = named
        .chain([(None, flipbook.main_clip())])
        .find(|(_, clip)| transport.go_to_cell(clip, cell));
    if let Some((name, _)) = found {
        document.clip = name.map(str::to_owned);
    }
}

fn likely_grids(ui: &mut Ui, document: &mut Document) {
    let Some(loaded) = document.loaded.clone() else { return };
    let Some(choice) = loaded.flipbook().map(|opened| &opened.grid).filter(|it| !it.confident)
    else {
        return;
    };
    let Some(spec) = document.spec() else { return };
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new("Which grid?").color(theme::ACCENT));
        for guess in &choice.likely {
            let is_chosen = document.edits.has_chosen_grid && spec.grid() == Ok(guess.grid);
            let text = format!("{} ({:.0}%)", guess.grid, 100.0 * guess.probability);
            if ui.add(Button::new(text).selected(is_chosen)).clicked() {
                let [margin, spacing] = [guess.grid.margin, guess.grid.spacing].map(Some);
                let cut = CutSpec { grid: Some(guess.grid), margin, spacing, ..CutSpec::default() };
                document.set_spec(
                    &spec.clone().overlaid(&FlipbookSpec { cut, ..FlipbookSpec::default() }),
                );
                document.edits.has_chosen_grid = true;
            }
        }
    });
}

/// Returns the cell that was clicked.
fn picture(ui: &mut Ui, document: &Document, transport: &Transport) -> Option<u32> {
    /// Points, below which a cell has no room for its number, or for its outline.
    const SMALLEST: [f32; 2] = [22.0, 5.0];
    let ((built, texture), clip) = (document.built.as_ref()?, document.playing()?);
    let (sheet, room) = (built.seen.sheet(), ui.available_size() - vec2(0.0, 110.0));
    let whole = vec2(sheet.image().size().width as f32, sheet.image().size().height as f32);
    let size = whole * (room / whole).min_elem().max(0.0);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    theme::named(&response, Role::Image, "Cells");
    let painter = ui.painter_at(rect);
    theme::checker(&painter, rect);
    painter.image(
        texture.id(),
        rect,
        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
        Color32::WHITE,
    );

    let on_screen = |cell| {
        let share = cell_share(sheet, cell);
        Rect::from_min_max(
            rect.lerp_inside(share.min.to_vec2()),
            rect.lerp_inside(share.max.to_vec2()),
        )
    };
    let (side, cells) = (on_screen(0).size().min_elem(), 0..sheet.grid().cells());
    let played: std::collections::HashSet<u32> = clip.settings().cells.iter().copied().collect();
    for cell in cells.clone().filter(|_| side >= SMALLEST[1]) {
        let shade = if played.contains(&cell) { 0 } else { 150 };
        let line = (0.5, Color32::from_white_alpha(50));
        painter.rect(
            on_screen(cell),
            0.0,
            Color32::from_black_alpha(shade),
            line,
            StrokeKind::Inside,
        );
        if side >= SMALLEST[0] {
            let (corner, font) = (on_screen(cell).min + vec2(2.0, 1.0), FontId::proportional(10.0));
            painter.text(corner, Align2::LEFT_TOP, cell, font, Color32::from_white_alpha(190));
        }
    }
    if let Some(frame) = clip.frame_at(transport.clock.now()) {
        painter.rect_stroke(on_screen(frame.cell), 0.0, (2.0, theme::ACCENT), StrokeKind::Inside);
    }
    let pointer = response.hover_pos().or(response.interact_pointer_pos())?;
    let hovered = cells.into_iter().find(|&cell| on_screen(cell).contains(pointer))?;
    painter.rect_stroke(on_screen(hovered), 0.0, (1.0, Color32::WHITE), StrokeKind::Inside);
    response.clicked().then_some(hovered)
}

/// Returns the first cell of the finding that was clicked.
fn findings(ui: &mut Ui, document: &Document) -> Option<u32> {
    ui.strong("Check");
    // The likely grids have buttons of their own.
    let findings: Vec<_> =
        document.findings.iter().filter(|it| it.kind != Kind::UnsureGrid).collect();
    if findings.is_empty() && !document.is_busy() {
        ui.label("Nothing will look wrong in an engine.");
    }
    let mut clicked = None;
    for finding in findings {
        let color = if finding.severity == Severity::Fault { theme::FAULT } else { theme::ACCENT };
        let (mut text, font) = (LayoutJob::default(), FontId::proportional(12.5));
        text.append(&format!("{}: ", finding.kind), 0.0, TextFormat::simple(font.clone(), color));
        text.append(&finding.message, 0.0, TextFormat::simple(font, ui.visuals().text_color()));
        if ui.add(Button::new(text).wrap().frame_when_inactive(false)).clicked() {
            clicked = finding.frames().first().copied();
        }
    }
    clicked
}
