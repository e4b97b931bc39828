use glam::{Mat3, Vec3};

/// Three hues that span less volume than this cannot be told apart by their sums.
const LEAST_VOLUME: f32 = 0.01;

/// Up to three hues, such that every colour of a set is a multiple of one or a sum of two. A splat
/// of such a colour takes one atomic add a pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hues {
    /// The largest channel of each is 1.
    list: [Vec3; 3],
    count: usize,
    /// For each, whether the other two are ever summed. That is never so for all three.
    others_mix: [bool; 3],
}

impl Hues {
    /// With every blend of two colours, or `None` if that takes too many hues.
    pub fn with_blend(mut self, ends: [Vec3; 2]) -> Option<Self> {
        let mut indices = [None; 2];
        for (index, end) in indices.iter_mut().zip(ends).filter(|(_, end)| end.max_element() > 0.0)
        {
            let hue = end / end.max_element();
            let found = self.list[..self.count].iter().position(|held| held.abs_diff_eq(hue, 1e-5));
            *index = found.or(Some(self.count));
            if found.is_none() {
                *self.list.get_mut(self.count)? = hue;
                self.count += 1;
            }
        }
        if let [Some(a), Some(b)] = indices
            && a != b
        {
            self.others_mix[3 - a - b] = true;
        }
        self.others_mix.contains(&false).then_some(self)
    }

    pub fn union(self, other: Self) -> Option<Self> {
        if self == other { Some(self) } else { other.blends().try_fold(self, Self::with_blend) }
    }

    /// Of every product of a colour from each, if one of them has a single hue.
    pub fn times(self, other: Self) -> Option<Self> {
        let (one, many) = if self.count <= other.count { (self, other) } else { (other, self) };
        if one.count == 1 { many.tinted(one.list[0]) } else { (one.count == 0).then_some(one) }
    }

    pub fn tinted(self, tint: Vec3) -> Option<Self> {
        if tint == Vec3::ONE {
            return Some(self);
        }
        self.blends()
            .try_fold(Self::default(), |hues, ends| hues.with_blend(ends.map(|end| end * tint)))
    }

    pub fn count(self) -> usize {
        self.count
    }

    /// Its hues as columns, with one that may mix with both others in the middle. Columns that it
    /// lacks are at right angles to the rest. `None` if they are too nearly in one plane.
    pub fn basis(self) -> Option<Mat3> {
        let [a, b, c] = self.list;
        let basis = match self.count {
            0 | 1 => Mat3::from_cols(a, Vec3::ZERO, Vec3::ZERO),
            2 => Mat3::from_cols(a, b, a.cross(b).normalize_or_zero()),
            _ if !self.others_mix[1] => Mat3::from_cols(a, b, c),
            _ if !self.others_mix[0] => Mat3::from_cols(b, a, c),
            _ => Mat3::from_cols(a, c, b),
        };
        (self.count < 2 || basis.determinant().abs() > LEAST_VOLUME).then_some(basis)
    }

    fn blends(self) -> impl Iterator<Item = [Vec3; 2]> {
        let pairs = (0..3).filter(move |&i| self.others_mix[i]).map(|i| [(i + 1) % 3, (i + 2) % 3]);
        (0..self.count).map(|i| [i, i]).chain(pairs).map(move |ends| ends.map(|i| self.list[i]))
    }
}
