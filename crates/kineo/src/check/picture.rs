//! The report picture: the sheet with its grid, cell numbers and findings, over a list of them.

use kineo_core::{Alpha, Flipbook, Image, Sheet, Size};

use super::canvas::{Canvas, Font, Rect, label_width};
use super::{Finding, Kind, Mark, Severity};

const PAPER: [u8; 4] = [22, 24, 29, 255];
const TEXT: [u8; 4] = [228, 231, 237, 255];
const FAINT_TEXT: [u8; 4] = [146, 153, 166, 255];
const GOOD: [u8; 4] = [98, 214, 140, 255];
/// Mid greys, on which both black smoke and white sparks show.
const CHECKER: [u8; 2] = [58, 68];
const GRID_LINE: [u8; 4] = [255, 255, 255, 44];

/// Pixels round everything, above the sheet, and from one line of text to the next.
const MARGIN: i32 = 24;
const HEADER: i32 = 84;
const LINE: i32 = 20;
const LEAST_WIDTH: i32 = 760;
/// Where messages start, past the severity and the kind.
const MESSAGE_INDENT: i32 = 160;
/// A small sheet is enlarged by a whole number up to this side, and a large one shrunk to twice it.
const SHEET_SIDE: u32 = 1024;

fn color_of(kind: Kind) -> [u8; 4] {
    match kind {
        Kind::Cut => [255, 92, 92, 255],
        Kind::Bleed => [255, 196, 61, 255],
        Kind::Halo => [226, 132, 255, 255],
        Kind::Empty => [92, 200, 255, 255],
        Kind::Duplicate => [88, 224, 200, 255],
        Kind::LoopJump => [176, 226, 92, 255],
        Kind::UnevenGrid
        | Kind::WrongName
        | Kind::Waste
        | Kind::UnsureGrid
        | Kind::WrongGrid
        | Kind::UnboundedUv => [176, 186, 208, 255],
    }
}

/// Draws `findings` on the sheet of `flipbook`, under `title`.
pub fn picture(flipbook: &Flipbook, findings: &[Finding], title: &str) -> Image {
    let view = View::of(flipbook.sheet());
    let [sheet_width, sheet_height] = view.size();
    let width = (sheet_width + 2 * MARGIN).max(LEAST_WIDTH);
    let columns = (width - 2 * MARGIN - MESSAGE_INDENT) / Font::PLAIN.advance();
    // A flipbook can have any number of clips that jump.
    let listed = findings.iter().take(64);
    let messages: Vec<_> = listed.map(|it| wrapped(&it.message, columns as usize)).collect();
    let list_height: i32 = messages.iter().map(|lines| lines.len() as i32 * LINE + 8).sum();
    let mut top = HEADER + sheet_height + MARGIN;
    let height = top + if findings.is_empty() { 0 } else { list_height + MARGIN / 2 };

    let mut canvas = Canvas::new(Size::new(width as u32, height as u32), PAPER);
    draw_header(&mut canvas, flipbook, findings, title);
    view.draw_sheet(&mut canvas);
    view.draw_grid(&mut canvas);
    view.draw_marks(&mut canvas, findings);
    for (finding, lines) in findings.iter().zip(&messages) {
        let severity =
            if finding.severity == Severity::Fault { color_of(Kind::Cut) } else { FAINT_TEXT };
        canvas.text([MARGIN, top], &finding.severity.to_string(), Font::BOLD, severity);
        canvas.label(
            [MARGIN + 56, top],
            &finding.kind.to_string(),
            [PAPER, color_of(finding.kind)],
        );
        for line in lines {
            canvas.text([MARGIN + MESSAGE_INDENT, top], line, Font::PLAIN, TEXT);
            top += LINE;
        }
        top += 8;
    }
    canvas.0
}

fn draw_header(canvas: &mut Canvas, flipbook: &Flipbook, findings: &[Finding], title: &str) {
    let sheet = flipbook.sheet();
    let (size, grid, cell) = (sheet.image().size(), sheet.grid(), sheet.cell_size());
    canvas.text([MARGIN, 20], title, Font::TITLE, TEXT);
    let (verdict, color) = match findings.iter().map(|finding| finding.severity).min() {
        Some(Severity::Fault) => ("FAILS", color_of(Kind::Cut)),
        _ => ("PASSES", GOOD),
    };
    let right = canvas.label([MARGIN, 52], verdict, [PAPER, color]);
    let facts = format!("{size}, a grid of {grid}, cells of {cell}");
    canvas.text([right + 12, 52], &facts, Font::PLAIN, FAINT_TEXT);
}

fn wrapped(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < columns => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// Where the sheet lies in the picture: `pixels` of the picture show `texels` of the sheet.
struct View<'a> {
    sheet: &'a Sheet,
    pixels: u32,
    texels: u32,
}

impl<'a> View<'a> {
    fn of(sheet: &'a Sheet) -> Self {
        let size = sheet.image().size();
        let (longest, mean) = (size.width.max(size.height), size.area().isqrt() as u32);
        // A strip may be longer than a square, or its frames would be specks.
        let pixels = (SHEET_SIDE / mean).min(SHEET_SIDE * 3 / 2 / longest).clamp(1, 16);
        let texels = mean.div_ceil(2 * SHEET_SIDE).max(longest.div_ceil(8 * SHEET_SIDE));
        Self { sheet, pixels, texels }
    }

    fn scaled(&self, texels: u32) -> i32 {
        (texels * self.pixels).div_ceil(self.texels).cast_signed()
    }

    fn size(&self) -> [i32; 2] {
        let size = self.sheet.image().size();
        [size.width, size.height].map(|side| self.scaled(side))
    }

    fn rect(&self, cell: u32) -> Rect {
        let ([x, y], size) = (self.sheet.cell_origin(cell), self.sheet.cell_size());
        let [left, top, right, bottom] =
            [x, y, x + size.width, y + size.height].map(|it| self.scaled(it));
        [MARGIN + left, HEADER + top, MARGIN + right, HEADER + bottom]
    }

    fn draw_sheet(&self, canvas: &mut Canvas) {
        let [width, height] = self.size().map(i32::cast_unsigned);
        for y in 0..height {
            let row = &mut canvas.0.row_mut(HEADER as u32 + y)[MARGIN as usize..];
            for (x, pixel) in (0..width).zip(row) {
                *pixel = self.shown(x, y, CHECKER[((x / 8 + y / 8) % 2) as usize]);
            }
        }
    }

    /// The mean of the texels at a pixel, each laid over `grey`.
    fn shown(&self, x: u32, y: u32, grey: u8) -> [u8; 4] {
        let (image, is_straight) = (self.sheet.image(), self.sheet.alpha() == Alpha::Straight);
        let [left, top] = [x, y].map(|pixel| pixel * self.texels / self.pixels);
        let size = Size::new(
            self.texels.min(image.size().width - left),
            self.texels.min(image.size().height - top),
        );
        let mut sums = [0; 3];
        for texel in image.rows_of([left, top], size).flatten() {
            let alpha = u32::from(texel[3]);
            let scale = if is_straight { alpha } else { 255 };
            for (sum, &channel) in sums.iter_mut().zip(texel) {
                *sum += u32::from(channel) * scale + u32::from(grey) * (255 - alpha);
            }
        }
        let [red, green, blue] = sums.map(|sum| (sum / (255 * size.area() as u32)).min(255) as u8);
        [red, green, blue, 255]
    }

    /// Where numbers would hide the frames, only each row's first cell has one, if that.
    fn draw_grid(&self, canvas: &mut Canvas) {
        let grid = self.sheet.grid();
        let room = label_width(&(grid.cells() - 1).to_string()) * 3 / 2;
        for cell in 0..grid.cells() {
            let rect @ [left, top, right, bottom] = self.rect(cell);
            canvas.outline(rect, GRID_LINE);
            let lines = (bottom - top) / Font::BOLD.height();
            if right - left >= room && lines >= 2 || cell % grid.columns == 0 && lines >= 1 {
                canvas.label([left + 1, top + 1], &cell.to_string(), [TEXT, [0, 0, 0, 110]]);
            }
        }
    }

    fn draw_marks(&self, canvas: &mut Canvas, findings: &[Finding]) {
        // How much of each cell's foot its tags have taken.
        let mut taken = vec![0; self.sheet.grid().cells() as usize];
        for finding in findings {
            let (color, name) = (color_of(finding.kind), finding.kind.to_string());
            for cell in finding.frames() {
                let [left, _, right, bottom] = self.rect(cell);
                let taken = &mut taken[cell as usize];
                let (left, top) = (left + 5 + *taken, bottom - 5 - Font::BOLD.height());
                if left + label_width(&name) <= right - 4 && right - left >= 96 {
                    *taken += canvas.label([left, top], &name, [PAPER, color]) - left + 3;
                } else if left + 6 <= right {
                    canvas.fill([left, bottom - 11, left + 6, bottom - 5], color);
                    *taken += 8;
                }
            }
        }
        // The worst go on top.
        for finding in findings.iter().rev() {
            for rect in finding.marks.iter().filter_map(|mark| self.stroke(mark)) {
                canvas.fill(rect, color_of(finding.kind));
            }
        }
    }

    /// A bar just inside the stretch of edge that `mark` has.
    fn stroke(&self, mark: &Mark) -> Option<Rect> {
        const THICKNESS: i32 = 3;
        let (side, span) = mark.edge.as_ref()?;
        let (mut rect, across) = (self.rect(mark.cell), side.axis());
        let along = 1 - across;
        (rect[along], rect[along + 2]) =
            (rect[along] + self.scaled(span.start), rect[along] + self.scaled(span.end));
        match side.outward() {
            ..0 => rect[across + 2] = rect[across] + THICKNESS,
            _ => rect[across] = rect[across + 2] - THICKNESS,
        }
        Some(rect)
    }
}
