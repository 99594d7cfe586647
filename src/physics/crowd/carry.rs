//! Carries a crowd's pairs over to a new layout. Most stay in their lists, so that no second copy of them is needed.

use super::pair::{Key, Pair};
use super::tiles::{MOST_TILES, list_of};
use super::{Layout, NONE};
use crate::physics::{Contact, Event, EventKind, State, World, threads};

#[derive(Default)]
pub struct Carrier {
    /// By list: the keys that it is to have, and of those, the ones that it lacks.
    wanted: Vec<Vec<Key>>,
    /// By list: the pairs that it had and no longer has.
    leavers: Vec<Vec<Pair>>,
}

impl Layout {
    /// As the pairs of one list number them.
    #[inline]
    pub fn slots_of(&self, key: &Key, list: usize) -> [u32; 2] {
        let first = if list < self.tiles { (list * self.stride) as u32 } else { 0 };
        key.bodies
            .map(|body| Some(self.slots[body as usize]).filter(|&slot| slot != NONE).map_or(0, |slot| slot - first))
    }
}

impl Carrier {
    pub fn carry(
        &mut self,
        world: &World,
        state: &State,
        [old, new]: [&Layout; 2],
        keys: &[Key],
        pairs: &mut Vec<Vec<Pair>>,
    ) {
        let (homes, old_homes, count) = (new.homes(), old.homes(), old.tiles.max(new.tiles) + 1);
        self.wanted.resize_with(count, Vec::new);
        self.leavers.resize_with(count, Vec::new);
        pairs.resize_with(count, Vec::new);
        self.wanted.iter_mut().for_each(Vec::clear);
        for key in keys {
            list_of(&homes, new.tiles, key).into_iter().for_each(|list| self.wanted[list].push(*key));
        }

        let mut lists: Vec<_> = pairs.iter_mut().zip(&mut self.wanted).zip(&mut self.leavers).collect();
        threads::each(&mut lists, new.tiles > 1, |list, ((pairs, wanted), leavers)| {
            let (mut next, mut lacking) = (0, 0);
            leavers.clear();
            pairs.retain_mut(|pair| {
                while wanted.get(next).is_some_and(|key| *key < pair.key) {
                    wanted[lacking] = wanted[next];
                    (next, lacking) = (next + 1, lacking + 1);
                }
                let stays = wanted.get(next) == Some(&pair.key);
                if stays {
                    (pair.slots, next) = (new.slots_of(&pair.key, list), next + 1);
                } else {
                    leavers.push(*pair);
                }
                stays
            });
            wanted.drain(lacking..next);
        });

        pairs.truncate(new.tiles + 1);
        threads::each(pairs, new.tiles > 1, |list, pairs| {
            let mut ends: [usize; MOST_TILES + 1] =
                std::array::from_fn(|list| self.leavers.get(list).map_or(0, Vec::len));
            merge(pairs, &self.wanted[list], |key| {
                let mut find = |list: usize| seek_back(&self.leavers[list], &mut ends[list], key);
                let earlier =
                    list_of(&old_homes, old.tiles, key).and_then(|list| find(list).or_else(|| find(old.tiles)));
                let contact = || {
                    Contact::find(&state.contacts, key.whole())
                        .or_else(|| Contact::find(&state.dormant.contacts, key.whole()))
                };
                let mut pair = earlier.copied().unwrap_or_else(|| Pair::new(world, *key, contact()));
                pair.slots = new.slots_of(key, list);
                pair
            });
        });
    }

    /// Hands the touching pairs that the crowd no longer has to the other solvers, unless they have come apart.
    pub fn release(&self, world: &World, state: &mut State, keys: &[Key], events: &mut Vec<Event>) {
        let (layout, count) = (state.crowd.layout.clone(), state.contacts.len());
        for pair in self.leavers.iter().flatten().filter(|pair| pair.state.is_some()) {
            if !pair.key.bodies.iter().any(|&body| layout.has(body as usize)) {
                state.contacts.extend(pair.contact(world));
            } else if keys.binary_search(&pair.key).is_ok() {
                continue;
            } else {
                events.push(Event {
                    time: state.time,
                    step: state.steps,
                    offset: 0.0,
                    kind: EventKind::Liftoff,
                    pair: pair.key().bodies,
                    impact: None,
                });
            }
            pair.slip().into_iter().for_each(|slip| state.count_slip(slip));
        }
        if state.contacts.len() > count {
            state.contacts.sort_by_key(|contact| contact.key);
        }
    }
}

/// Adds a pair for each of the sorted `keys`, from the last to the first, which moves each of the others once.
pub fn merge(pairs: &mut Vec<Pair>, keys: &[Key], mut make: impl FnMut(&Key) -> Pair) {
    let Some((last, others)) = keys.split_last() else { return };
    let (mut kept, mut pair) = (pairs.len(), make(last));
    pairs.resize(kept + keys.len(), pair);
    for place in (0..keys.len()).rev() {
        let from = pairs[..kept].iter().rposition(|own| own.key < pair.key).map_or(0, |before| before + 1);
        pairs.copy_within(from..kept, from + place + 1);
        (pairs[from + place], kept) = (pair, from);
        pair = others[..place].last().map_or(pair, &mut make);
    }
}

/// Finds a key before `end`, which it moves back, for keys that are asked for in falling order.
#[inline]
fn seek_back<'a>(pairs: &'a [Pair], end: &mut usize, key: &Key) -> Option<&'a Pair> {
    *end = pairs[..*end].iter().rposition(|pair| pair.key <= *key).map_or(0, |at| at + 1);
    pairs[..*end].last().filter(|pair| pair.key == *key)
}
