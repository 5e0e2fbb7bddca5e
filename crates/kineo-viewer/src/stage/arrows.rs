//! A cell's motion vectors, drawn over its picture.

use eframe::egui::{Painter, Rect, vec2};
use kineo::Motion;

use crate::theme;

/// Points between arrows.
const SPACING: f32 = 26.0;
/// Past this many a side, most would be off the screen.
const MOST: f32 = 64.0;

/// Each arrow runs from a point of the frame in `rect` to where that is in the next.
pub(super) fn paint(painter: &Painter, rect: Rect, motion: &Motion, cell: u32) {
    let (sheet, counts) = (motion.sheet(), (rect.size() / SPACING).ceil().min(vec2(MOST, MOST)));
    let ([left, top], size) = (sheet.cell_origin(cell), sheet.cell_size());
    for (column, row) in
        (0..counts.x as u32).flat_map(|x| (0..counts.y as u32).map(move |y| (x, y)))
    {
        let share = vec2(column as f32 + 0.5, row as f32 + 0.5) / counts;
        let (x, y) = ((share.x * size.width as f32) as u32, (share.y * size.height as f32) as u32);
        let [right, up, ..] =
            sheet.image().pixel(left + x, top + y).map(|it| f32::from(it) / 127.5 - 1.0);
        painter.arrow(
            rect.lerp_inside(share),
            vec2(right, -up) * rect.size() * motion.strength(),
            (1.0, theme::COOL),
        );
    }
}
