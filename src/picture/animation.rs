//! Frames as an animated GIF. One palette serves them all, so that nothing flickers, and each frame
//! holds only what changed.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use tiny_skia::Pixmap;

type Rgb = [u8; 3];

/// The palette's last entry, which leaves a pixel as it was.
const UNCHANGED: u8 = 255;

fn pixels(frame: &Pixmap) -> impl Iterator<Item = Rgb> + '_ {
    frame.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
}

fn distance(a: Rgb, b: Rgb) -> u64 {
    (0..3).map(|channel| u64::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

/// Each next entry is the colour that is worst served so far, by its distance and how common it is.
/// So flat areas keep their very colours, and thin lines still get theirs.
fn palette_for(samples: &[Pixmap]) -> Vec<Rgb> {
    let mut counts: BTreeMap<Rgb, u64> = BTreeMap::new();
    samples.iter().flat_map(pixels).for_each(|color| *counts.entry(color).or_default() += 1);
    let (mut gaps, mut palette) = (vec![1 << 20; counts.len()], Vec::new());
    while palette.len() < counts.len().min(UNCHANGED.into()) {
        let worst = counts
            .iter()
            .zip(&gaps)
            .max_by_key(|((_, count), gap)| *count * *gap)
            .map_or([0; 3], |((color, _), _)| *color);
        counts.keys().zip(&mut gaps).for_each(|(&color, gap)| *gap = distance(color, worst).min(*gap));
        palette.push(worst);
    }
    palette
}

pub struct Animation<W: Write> {
    encoder: gif::Encoder<W>,
    palette: Vec<Rgb>,
    nearest: HashMap<Rgb, u8>,
    shown: Vec<u8>,
}

impl<W: Write> Animation<W> {
    /// `samples` are a few frames from all through it.
    pub fn new(out: W, samples: &[Pixmap]) -> io::Result<Self> {
        let (palette, [width, height]) = (palette_for(samples), [samples[0].width(), samples[0].height()]);
        let mut table = palette.concat();
        table.resize(3 * 256, 0);
        let mut encoder = gif::Encoder::new(out, width as u16, height as u16, &table).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, palette, nearest: HashMap::new(), shown: vec![UNCHANGED; (width * height) as usize] })
    }

    /// `delay` is in hundredths of a second.
    pub fn add(&mut self, frame: &Pixmap, delay: u16) -> io::Result<()> {
        let (palette, mut latest) = (&self.palette, None);
        let closest =
            |color: Rgb| (0..palette.len()).min_by_key(|&entry| distance(palette[entry], color)).unwrap_or(0) as u8;
        let change = |(color, shown): (Rgb, &mut u8)| {
            let entry = match latest {
                Some((same, entry)) if same == color => entry,
                _ => *self.nearest.entry(color).or_insert_with(|| closest(color)),
            };
            latest = Some((color, entry));
            if std::mem::replace(shown, entry) == entry { UNCHANGED } else { entry }
        };
        let buffer: Vec<u8> = pixels(frame).zip(&mut self.shown).map(change).collect();
        let frame = gif::Frame {
            delay,
            width: frame.width() as u16,
            height: frame.height() as u16,
            transparent: Some(UNCHANGED),
            buffer: buffer.into(),
            ..Default::default()
        };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}
