//! A look's tracks as one list of cubic pieces. Linear, smooth and stepped keys are all cubics, and
//! so is any blend of two lists, which lets a live edit cross-fade exactly.

use std::{
    ops::{Add, Mul, Range, Sub},
    sync::Arc,
};

use super::{Hues, Piece};
use crate::effect::{Color, Interpolation, Look, Track, validate::is_one};

/// Keeps the inverse of a piece's length finite.
const SHORTEST_PIECE: f32 = 1e-12;

#[derive(Clone, Debug, PartialEq)]
pub struct Curves {
    /// In order, the first from 0.
    pub pieces: Vec<Piece>,
    pub hues: Option<Hues>,
    /// Bounds on the size factor.
    pub size: Range<f32>,
}

/// Factors over life and over speed, each `None` where it is always 1.
#[derive(Clone, Debug, Default)]
pub struct Modulation {
    pub over_life: Option<Arc<Curves>>,
    pub over_speed: Option<Arc<Curves>>,
}

impl Modulation {
    pub fn new(over_life: &Track<f32>, over_speed: &Track<f32>) -> Self {
        Self { over_life: Curves::of_factor(over_life), over_speed: Curves::of_factor(over_speed) }
    }
}

impl Curves {
    pub fn over_life(look: &Look) -> Self {
        Self::new(&look.color, &look.alpha, &look.size_over_life)
    }

    pub fn over_speed(look: &Look) -> Self {
        Self::new(&look.color_over_speed, &look.alpha_over_speed, &look.size_over_speed)
    }

    /// A track of factors, in the place of size. `None` where it is always 1.
    pub fn of_factor(track: &Track<f32>) -> Option<Arc<Self>> {
        (!is_one(track)).then(|| Arc::new(Self::new(&Color::WHITE.into(), &1.0.into(), track)))
    }

    /// `earlier` itself, if that is equal.
    pub fn shared(self, earlier: Option<&Arc<Self>>) -> Arc<Self> {
        earlier.filter(|earlier| ***earlier == self).cloned().unwrap_or_else(|| Arc::new(self))
    }

    /// The mean of a track of factors over a span of positions, which must not be empty.
    pub fn mean_factor_over(&self, span: Range<f32>) -> f32 {
        let ends = self.pieces.iter().skip(1).map(|piece| piece.start).chain([1.0]);
        let parts = self
            .pieces
            .iter()
            .zip(ends)
            .map(|(piece, end)| piece.start.max(span.start)..end.min(span.end));
        let areas = parts.filter(|part| !part.is_empty()).map(|part| {
            let [a, b, c, d] = self.over(&part).size;
            (a + b / 2.0 + c / 3.0 + d / 4.0) * (part.end - part.start)
        });
        areas.sum::<f32>() / (span.end - span.start)
    }

    fn new(color: &Track<Color>, alpha: &Track<f32>, size: &Track<f32>) -> Self {
        let color = Keys::new(color, |color| color.0);
        let alpha = Keys::new(alpha, |alpha| alpha);
        let size = Keys::new(size, |size| size);
        let positions = color.positions().chain(alpha.positions()).chain(size.positions());
        let pieces = pieces_between(positions, |span| {
            let (rgb, alpha) = (color.over(&span), alpha.over(&span));
            Piece {
                size: size.over(&span),
                color: [0, 1, 2, 3].map(|i| rgb[i].extend(alpha[i])),
                ..Piece::default()
            }
        });

        let mut blends = color.values().zip(color.values().skip(1).chain(color.values().last()));
        let stepped = color.interpolation == Interpolation::Step;
        Self {
            pieces,
            hues: blends.try_fold(Hues::default(), |hues, (a, b)| {
                hues.with_blend([a, if stepped { a } else { b }])
            }),
            size: size.values().fold(f32::MAX, f32::min)..size.values().fold(0.0, f32::max),
        }
    }

    /// A share of the way to `to`, at every position.
    pub fn toward(&self, to: &Self, share: f32) -> Self {
        let positions = self.pieces.iter().chain(&to.pieces).map(|piece| piece.start);
        let pieces = pieces_between(positions, |span| {
            let (a, b) = (self.over(&span), to.over(&span));
            Piece {
                size: blend(a.size, b.size, share),
                color: blend(a.color, b.color, share),
                ..Piece::default()
            }
        });
        let [smallest, largest] =
            blend([self.size.start, self.size.end], [to.size.start, to.size.end], share);
        Self {
            pieces,
            hues: self
                .hues
                .zip(to.hues)
                .and_then(|(a, b)| a.union(b))
                .filter(|hues| hues.count() <= 1),
            size: smallest..largest,
        }
    }

    /// The cubics over a span that lies within one piece.
    fn over(&self, span: &Range<f32>) -> Piece {
        let piece = self.pieces[self.pieces.partition_point(|piece| piece.start <= span.start) - 1];
        let part = |position: f32| (position - piece.start) * piece.inverse_length;
        let part = part(span.start)..part(span.end);
        Piece { size: restrict(piece.size, &part), color: restrict(piece.color, &part), ..piece }
    }
}

/// Cuts 0 to 1 at `positions`, and asks for the cubics over each span.
fn pieces_between(
    positions: impl Iterator<Item = f32>,
    cubics: impl Fn(Range<f32>) -> Piece,
) -> Vec<Piece> {
    let mut cuts: Vec<f32> = positions.chain([0.0, 1.0]).collect();
    cuts.sort_by(f32::total_cmp);
    cuts.dedup();
    let piece = |ends: &[f32]| Piece {
        start: ends[0],
        inverse_length: (ends[1] - ends[0]).max(SHORTEST_PIECE).recip(),
        ..cubics(ends[0]..ends[1])
    };
    cuts.windows(2).map(piece).collect()
}

trait Linear: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> {}
impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Linear for T {}

fn blend<T: Linear, const N: usize>(a: [T; N], b: [T; N], share: f32) -> [T; N] {
    std::array::from_fn(|i| a[i] + (b[i] - a[i]) * share)
}

/// The cubic that traces `part` of another as its own parameter goes from 0 to 1.
fn restrict<T: Linear>([a, b, c, d]: [T; 4], part: &Range<f32>) -> [T; 4] {
    let (t, length) = (part.start, part.end - part.start);
    [
        a + (b + (c + d * t) * t) * t,
        (b + (c * 2.0 + d * (3.0 * t)) * t) * length,
        (c + d * (3.0 * t)) * length.powi(2),
        d * length.powi(3),
    ]
}

/// One track's keys, in order.
struct Keys<T> {
    keys: Vec<(f32, T)>,
    interpolation: Interpolation,
}

impl<T: Linear> Keys<T> {
    fn new<V: Copy>(track: &Track<V>, convert: impl Fn(V) -> T) -> Self {
        // `abs` folds -0, which would sort apart from 0.
        let mut keys: Vec<_> =
            track.keys.iter().map(|&(at, value)| (at.abs(), convert(value))).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { keys, interpolation: track.interpolation }
    }

    fn positions(&self) -> impl Iterator<Item = f32> {
        self.keys.iter().map(|key| key.0)
    }

    fn values(&self) -> impl Iterator<Item = T> {
        self.keys.iter().map(|key| key.1)
    }

    /// The cubic over a span that has no key inside it.
    fn over(&self, span: &Range<f32>) -> [T; 4] {
        let next = self.keys.partition_point(|key| key.0 <= span.start);
        let (from, value) = self.keys[next.saturating_sub(1)];
        let (to, next_value) = self.keys[next.min(self.keys.len() - 1)];
        let (rise, flat) = (next_value - value, value * 0.0);
        let cubic = match self.interpolation {
            Interpolation::Linear if to > from => [value, rise, flat, flat],
            Interpolation::Smooth if to > from => [value, flat, rise * 3.0, rise * -2.0],
            _ => return [value, flat, flat, flat],
        };
        restrict(cubic, &((span.start - from) / (to - from)..(span.end - from) / (to - from)))
    }
}
