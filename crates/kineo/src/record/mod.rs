//! Plays a flipbook or a scene into frames, each made when a writer asks for it.

mod alone;
mod cutout;
mod fading;
mod framing;
mod streamed;
mod timeline;

use kineo_core::{Color, Image, Rate, Renderer, Result, Scene, Size, Time, View};

use crate::Failure;
use crate::read::{Content, Input};
use crate::write::{Format, Frames, SourceError, Timing};
use cutout::Cutouts;
use framing::Framing;
use streamed::Streamed;

/// How an input is recorded. What is `None` is the input's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settings {
    /// The moment of the first frame, which is the only one of a still.
    pub time: Time,
    /// How long to record: by default one cycle, or a scene's duration.
    pub duration: Option<Time>,
    /// Frames a second. By default a stepped flipbook has its own frames, and anything else has 50
    /// a second in a GIF and 60 elsewhere.
    pub rate: Option<Rate>,
    /// The size of the frames.
    pub resize: Option<Resize>,
    /// What lies behind the picture. A flipbook's own is transparent.
    pub background: Option<Color>,
}

/// The size of a recording's frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resize {
    /// Exactly this, with the picture fitted and centred.
    To(Size),
    /// So many times the cell's or the scene's.
    By(f64),
}

/// The frames of an input, for [`write`](crate::write).
pub struct Recording<'a> {
    picture: Picture,
    renderer: &'a mut dyn Renderer,
    framing: Framing,
    timing: Timing,
    start: Time,
    /// What the last frame shows in place of its own moment.
    resting_time: Option<Time>,
    /// A written frame, whose bars are already painted.
    spare_canvas: Option<Image>,
}

/// How a frame is made.
enum Picture {
    /// From the sheet's own texels, with no renderer.
    Copied(Cutouts),
    Drawn(Scene),
    Streamed(Box<Streamed>),
}

impl<'a> Recording<'a> {
    /// Records `input` on `renderer`, for an output in `format`. A PNG gets one frame.
    ///
    /// It refuses a flipbook whose grid is in doubt.
    pub fn new(
        input: &Input,
        settings: &Settings,
        format: Format,
        renderer: &'a mut dyn Renderer,
    ) -> Result<Self, Failure> {
        if let Content::Flipbook(opened) = &input.content {
            let sure = opened.grid.require_confident(|grid| format!("--grid {grid}"));
            sure.map_err(|error| Failure::in_file(&input.path, error))?;
        }
        let unsuited = |error| Failure::unsuited(&input.path, error);
        let timing = timeline::of(&input.content, settings, format).map_err(unsuited)?;
        let (picture, framing) = Picture::of(&input.content, settings).map_err(unsuited)?;
        let resting_time = timeline::resting_time(&input.content, settings, format);
        Ok(Self {
            picture,
            renderer,
            framing,
            timing,
            start: settings.time,
            resting_time,
            spare_canvas: None,
        })
    }

    fn time_of(&self, index: u64) -> Time {
        let resting_time = self.resting_time.filter(|_| index + 1 == self.timing.frames());
        self.start + resting_time.unwrap_or_else(|| self.timing.start(index))
    }
}

impl Picture {
    fn of(content: &Content, settings: &Settings) -> Result<(Self, Framing)> {
        match content {
            Content::Flipbook(opened) => {
                let background = settings.background.unwrap_or(Color::TRANSPARENT);
                let cell = opened.flipbook.sheet().cell_size();
                let framing = Framing::new(cell, settings.resize, background)?;
                let picture = match Cutouts::new(&opened.flipbook, &framing) {
                    Some(cutouts) => Self::Copied(cutouts),
                    None => Self::Drawn(alone::scene(&opened.flipbook, &framing)?),
                };
                Ok((picture, framing))
            }
            Content::Sequence(opened) => {
                let background = settings.background.unwrap_or(Color::TRANSPARENT);
                let framing = Framing::new(opened.footage.size(), settings.resize, background)?;
                Ok((Self::Streamed(Streamed::new(opened, framing).into()), framing))
            }
            Content::Scene(opened) => {
                let (mut scene, view) = (opened.scene.clone(), *opened.scene.view());
                let background = settings.background.unwrap_or(view.background);
                let framing = Framing::new(view.size, settings.resize, background)?;
                scene.set_view(View { size: framing.picture, background, ..view })?;
                Ok((Self::Drawn(scene), framing))
            }
        }
    }
}

impl Frames for Recording<'_> {
    fn size(&self) -> Size {
        self.framing.canvas
    }

    fn timing(&self) -> &Timing {
        &self.timing
    }

    fn is_opaque(&self) -> bool {
        let is_opaque_copy = || match &self.picture {
            Picture::Copied(cutouts) => cutouts.is_opaque(),
            Picture::Streamed(streamed) => streamed.is_opaque(),
            Picture::Drawn(_) => false,
        };
        self.framing.is_opaque() || self.framing.picture == self.size() && is_opaque_copy()
    }

    fn frame(&mut self, index: u64) -> Result<Image, SourceError> {
        let [time, next] = [index, (index + 1) % self.timing.frames()].map(|at| self.time_of(at));
        let picture = match &mut self.picture {
            Picture::Copied(cutouts) => cutouts.at(time),
            Picture::Drawn(scene) => self.renderer.render(scene, time)?,
            Picture::Streamed(streamed) => streamed.at([time, next], self.renderer)?,
        };
        if self.framing.picture == self.size() {
            return Ok(picture);
        }
        let mut canvas = self.spare_canvas.take().unwrap_or_else(|| self.framing.blank());
        self.framing.centre(&picture, &mut canvas);
        self.renderer.recycle(picture);
        Ok(canvas)
    }

    fn recycle(&mut self, frame: Image) {
        if self.framing.picture == self.size() {
            self.renderer.recycle(frame);
        } else if frame.size() == self.size() {
            self.spare_canvas = Some(frame);
        }
    }
}
