//! Sorts bodies into groups that are linked, directly or through others.

/// Each group goes by its lowest member.
#[derive(Clone, Debug, Default)]
pub struct Groups(Vec<u32>);

impl Groups {
    /// Parts these members from all others. Any that are left out must not be used until they are reset too.
    pub fn reset(&mut self, count: usize, members: impl Iterator<Item = usize>) {
        self.0.resize(count, 0);
        members.for_each(|member| self.0[member] = member as u32);
    }

    #[inline]
    pub fn of(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    #[inline]
    pub fn link(&mut self, both: [usize; 2]) {
        let [a, b] = both.map(|member| self.of(member));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}
