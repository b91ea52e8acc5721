//! The source of the generator's choices: a seed, or a fuzzer's bytes.

pub struct Choices<'a> {
    rng: fastrand::Rng,
    /// Used up first, one for each choice, so that a small change of input is a small change of scenario.
    bytes: &'a [u8],
}

impl<'a> Choices<'a> {
    /// Independent for each list of numbers.
    pub fn seeded(parts: &[u64]) -> Self {
        let mix = |state: u64, part: &u64| fastrand::Rng::with_seed(state ^ part).u64(..);
        Self { rng: fastrand::Rng::with_seed(parts.iter().fold(0, mix)), bytes: &[] }
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Self { bytes, ..Self::seeded(&[]) }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        match self.bytes.split_off_first() {
            Some(byte) => usize::from(*byte) % limit.max(1),
            // The same on 32-bit machines.
            None => self.rng.u32(..limit.max(1) as u32) as usize,
        }
    }

    pub fn within(&mut self, range: std::ops::RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// `None` if there are no items.
    pub fn any<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
