//! Images in linear light, EXR among them, and how they become 8-bit sRGB.

use std::fs::File;
use std::io::BufReader;

use exr::meta::MetaData;
use exr::meta::header::Header;
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Vec2};
use kineo_core::{Color, ColorSpace, Error, Image, Result, Size};

use super::image::cut_short;

/// Premultiplied linear light as a straight sRGB texel. Light above 1 is clipped, and NaN is 0.
///
/// Fire gives off more light than it covers, which straight alpha can't say. Alpha is raised as far
/// as it takes to hold the light, so that over black the texel looks as it was rendered.
pub(super) fn tone_mapped(light: [f32; 4]) -> [u8; 4] {
    let [red, green, blue, alpha] =
        light.map(|value| if value > 0.0 { value.min(1.0) } else { 0.0 });
    let alpha = alpha.max(red).max(green).max(blue);
    if alpha == 0.0 {
        return [0; 4];
    }
    let [red, green, blue] =
        [red, green, blue].map(|value| ColorSpace::Linear.encode(value / alpha));
    Color([red, green, blue, alpha]).to_bytes()
}

/// The picture in an EXR file, which may hold other passes too.
pub(super) struct Exr {
    /// The display window's. Data outside it is cut off, and where it has none it is transparent.
    pub size: Size,
    /// Where the data window lies in the display window.
    offset: [i64; 2],
    /// What the picture's channels' names start with, as in `ViewLayer.Combined.`.
    pass: String,
    is_grey: bool,
}

impl Exr {
    pub(super) fn find(file: BufReader<File>) -> Result<Self> {
        let meta = MetaData::read_from_buffered(file, false).map_err(refusal)?;
        let passes = meta.headers.iter().flat_map(|header| {
            let names = header.channels.list.iter().map(|channel| channel.name.to_string());
            names.filter_map(move |name| Self::of_channel(header, &name))
        });
        let picture = passes.min_by_key(|exr| {
            let is_beauty =
                ["combined", "beauty", "rgba"].map(|word| exr.pass.to_lowercase().contains(word));
            (exr.is_grey, !exr.pass.is_empty(), !is_beauty.contains(&true))
        });
        let picture = picture
            .ok_or_else(|| Error::new("it has no R, G and B channels; export the colour pass"))?;
        meta.headers
            .iter()
            .try_for_each(|header| size_of(header.layer_size).checked().map(drop))?;
        picture.size.checked().map(|_| picture)
    }

    /// The picture whose first channel is `name`, if it is the first of one.
    fn of_channel(header: &Header, name: &str) -> Option<Self> {
        let (pass, letter) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
        let (display, data) = (header.shared_attributes.display_window, header.data_window());
        let offset = [
            i64::from(data.position.x()) - i64::from(display.position.x()),
            i64::from(data.position.y()) - i64::from(display.position.y()),
        ];
        let (size, is_grey) = (size_of(display.size), name == "Y");
        (letter == "R" || is_grey).then(|| Self { size, offset, pass: pass.to_owned(), is_grey })
    }

    pub(super) fn decode(&self, file: BufReader<File>) -> Result<Image> {
        let name =
            |letter: &str| exr::meta::attribute::Text::new_or_none(self.pass.clone() + letter);
        let letters = [if self.is_grey { "Y" } else { "R" }, "G", "B", "A"];
        let [Some(red), Some(green), Some(blue), Some(alpha)] = letters.map(name) else {
            return Err(cut_short());
        };
        let Self { size, offset, is_grey, .. } = *self;
        let set = move |image: &mut Image, at: Vec2<usize>, (red, green, blue, alpha)| {
            let light = if is_grey { [red, red, red, alpha] } else { [red, green, blue, alpha] };
            let (x, y) = (at.x() as i64 + offset[0], at.y() as i64 + offset[1]);
            if (0..size.width.into()).contains(&x) && (0..size.height.into()).contains(&y) {
                image.row_mut(y as u32)[x as usize] = tone_mapped(light);
            }
        };
        let channels = exr::prelude::read().no_deep_data().largest_resolution_level();
        let channels = channels.specific_channels().required(red).optional(green, 0.0);
        let channels = channels.optional(blue, 0.0).optional(alpha, 1.0);
        let pixels = channels.collect_pixels(move |_, _| Image::transparent(size), set);
        let read = pixels.first_valid_layer().all_attributes().from_buffered(file);
        Ok(read.map_err(refusal)?.layer_data.channel_data.pixels)
    }
}

fn size_of(sides: Vec2<usize>) -> Size {
    let [width, height] = [sides.x(), sides.y()].map(|side| side.try_into().unwrap_or(u32::MAX));
    Size::new(width, height)
}

fn refusal(cause: exr::error::Error) -> Error {
    match cause {
        exr::error::Error::NotSupported(what) => {
            Error::new(format!("this EXR can't be read ({what}); save it as RGBA with ZIP"))
        }
        _ => cut_short(),
    }
}
