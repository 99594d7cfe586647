//! The letters of labels, from the fonts that the editor uses.

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};

use super::TEXT_SIZE;
use crate::geometry::Vec2;

const SIZE: f32 = TEXT_SIZE as f32;

/// Each letter's font, glyph and width. One that neither font has is the first font's empty box.
fn glyphs(text: &str) -> impl Iterator<Item = (FontRef<'static>, GlyphId, f32)> {
    let fonts: Vec<FontRef> = [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::HACK_REGULAR]
        .into_iter()
        .flat_map(FontRef::new)
        .collect();
    let maps: Vec<_> = fonts
        .iter()
        .map(|font| (font.charmap(), font.glyph_metrics(Size::new(SIZE), LocationRef::default())))
        .collect();
    text.chars().map(move |letter| {
        let (font, glyph) = maps
            .iter()
            .enumerate()
            .find_map(|(font, (map, _))| Some((font, map.map(letter)?)))
            .unwrap_or((0, GlyphId::NOTDEF));
        (fonts[font].clone(), glyph, maps[font].1.advance_width(glyph).unwrap_or(0.0))
    })
}

/// The size of a label with its margin.
pub fn plate_size(text: &str) -> Vec2 {
    Vec2::new(glyphs(text).map(|(_, _, width)| f64::from(width)).sum::<f64>() + 6.0, TEXT_SIZE + 4.0)
}

struct Tracer {
    path: tiny_skia::PathBuilder,
    /// Where the present letter stands on its baseline.
    origin: [f32; 2],
}

impl OutlinePen for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.origin[0] + x, self.origin[1] - y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.origin[0] + x, self.origin[1] - y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let [left, base] = self.origin;
        self.path.quad_to(left + x1, base - y1, left + x, base - y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let [left, base] = self.origin;
        self.path.cubic_to(left + x1, base - y1, left + x2, base - y2, left + x, base - y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

pub fn outline(text: &str, centre: Vec2) -> Option<tiny_skia::Path> {
    let origin = Vec2::new(centre.x - (plate_size(text).x - 6.0) / 2.0, centre.y + 0.35 * TEXT_SIZE)
        .map(|part| part.round() as f32);
    let mut tracer = Tracer { path: tiny_skia::PathBuilder::new(), origin: origin.into() };
    for (font, glyph, width) in glyphs(text) {
        font.outline_glyphs()
            .get(glyph)?
            .draw(DrawSettings::unhinted(Size::new(SIZE), LocationRef::default()), &mut tracer)
            .ok()?;
        tracer.origin[0] += width;
    }
    tracer.path.finish()
}
