//! Decides who is in the crowd, and carries its pairs over.

use std::sync::Arc;

use super::pair::{Key, Pair};
use super::search::{self, Search};
use super::settle::let_sleep;
use super::tiles::{self, MOST_TILES, list_of};
use super::{Crowd, Layout, NONE, Workspace};
use crate::physics::groups::Groups;
use crate::physics::{Activity, Contact, Event, EventKind, State, World, threads};

/// Steps between looks for groups that could sleep.
const STEPS_BETWEEN_LOOKS: u64 = 16;

#[derive(Default)]
pub struct Scratch {
    search: Search,
    groups: Groups,
    /// By group: how many members it has, or would have.
    sizes: Vec<u32>,
    members: Vec<u32>,
    /// The keys of each list of pairs.
    lists: Vec<Vec<Key>>,
    /// What the last regrouping replaced.
    spare_layout: Arc<Layout>,
    spare_pairs: Vec<Vec<Pair>>,
}

impl Workspace {
    pub fn regroup_if_due(&mut self, world: &World, state: &mut State, events: &mut Vec<Event>) {
        let (layout, step) = (state.crowd.layout.clone(), world.settings.step);
        if layout.members == 0 {
            return;
        }
        let has_sleepers =
            world.settings.sleep && state.steps.is_multiple_of(STEPS_BETWEEN_LOOKS) && let_sleep(world, state, &layout);
        let has_left = |&body: &usize| layout.rooms[body].is_left_by(&world.summaries[body], &state.frames[body], step);
        let is_due = has_sleepers || world.driven.iter().any(has_left);
        drop(layout);
        if is_due || !search::patch(world, &state.frames, &mut state.crowd) {
            self.regrouping.regroup(world, state, &[], events);
        }
        if has_sleepers {
            state.refile_sleepers(world);
        }
    }

    /// No member leaves, so that asking again and again within a step must come to an end.
    pub fn recruit(&mut self, world: &World, state: &mut State, recruits: &[usize], events: &mut Vec<Event>) {
        self.regrouping.regroup(world, state, recruits, events);
    }
}

impl Scratch {
    fn regroup(&mut self, world: &World, state: &mut State, recruits: &[usize], events: &mut Vec<Event>) {
        let old = std::mem::take(&mut state.crowd);
        let mut layout = Arc::try_unwrap(std::mem::take(&mut self.spare_layout)).unwrap_or_default();
        self.search.find_all(world, &state.frames, &mut layout);
        self.choose_members(world, state, &old, recruits, &mut layout);
        tiles::cut(&self.members, world, &state.frames, &mut layout);

        let mut pairs = std::mem::take(&mut self.spare_pairs);
        let carried = self.make_pairs(world, state, &old, &layout, &mut pairs);
        state.crowd =
            Crowd { layout: Arc::new(layout), pairs, touching: usize::MAX, calm: Vec::new(), strays: Vec::new() };
        if carried < old.touching {
            release(world, state, &old, &self.search.keys, events);
        }
        let (crowd, mut calm, mut has_woken) = (&state.crowd, old.calm, false);
        calm.resize(state.frames.len(), 0.0);
        for body in self.members.iter().map(|&body| body as usize).filter(|&body| !old.layout.has(body)) {
            has_woken |= std::mem::replace(&mut state.activities[body], Activity::Approximate).is_asleep();
            calm[body] = 0.0;
        }
        let is_taken_over = |contact: &Contact| contact.key.bodies.both().iter().any(|&body| crowd.has(body));
        if has_woken {
            Arc::make_mut(&mut state.dormant).contacts.retain(|contact| !is_taken_over(contact));
        }
        state.contacts.retain(|contact| !is_taken_over(contact));
        (state.crowd.calm, self.spare_layout, self.spare_pairs) = (calm, old.layout, old.pairs);
        if has_woken { state.refile_sleepers(world) } else { state.list_awake(world) }
    }

    /// A group is in the crowd if it has a recruit, or has a member and is still large. A small one also stays while its
    /// bodies touch each other: they overlap a little, which the exact solver would take for a jam.
    fn choose_members(&mut self, world: &World, state: &State, old: &Crowd, recruits: &[usize], layout: &mut Layout) {
        let (count, is_dynamic) = (world.bodies.len(), |body: &usize| world.summaries[*body].is_dynamic);
        self.groups.reset(count, 0..count);
        let joined = world.joints.iter().filter_map(|joint| Some([joint.bodies[0]?, joint.bodies[1]?]));
        self.search
            .keys
            .iter()
            .map(|key| key.bodies.map(|body| body as usize))
            .chain(joined)
            .filter(|both| both.iter().all(is_dynamic))
            .for_each(|both| self.groups.link(both));
        layout.groups.clear();
        layout.groups.extend((0..count).map(|body| self.groups.of(body) as u32));
        self.sizes.clear();
        self.sizes.resize(count, 0);
        layout.groups.iter().for_each(|&group| self.sizes[group as usize] += 1);

        let (group_of, mut is_chosen) = (|body: usize| layout.groups[body] as usize, vec![false; count]);
        let stays = |&body: &usize| {
            old.has(body)
                && !state.activities[body].is_asleep()
                && (!recruits.is_empty() || self.sizes[group_of(body)] as usize > world.settings.exact_limit)
        };
        (0..count).filter(stays).chain(recruits.iter().copied()).for_each(|body| is_chosen[group_of(body)] = true);
        for body in (0..count)
            .filter(|&body| old.has(body) && !state.activities[body].is_asleep() && self.sizes[group_of(body)] > 1)
        {
            is_chosen[group_of(body)] = is_chosen[group_of(body)]
                || old.led_by(body).any(|pair| pair.state.is_some() && old.has(pair.key().bodies.second));
        }
        self.members.clear();
        self.members.extend((0..count).filter(|&body| is_chosen[group_of(body)]).map(|body| body as u32));
        layout.members = self.members.len();
        layout.largest_group = self.members.iter().map(|&body| self.sizes[body as usize] as usize).max().unwrap_or(0);
        layout.pushed.clear();
        layout
            .pushed
            .extend(self.members.iter().map(|&body| body as usize).filter(|&body| world.summaries[body].is_pushed));
        layout.joints.clear();
        layout.joints.extend(
            (0..world.joints.len())
                .filter(|&joint| world.joints[joint].bodies.iter().flatten().any(|&body| is_chosen[group_of(body)])),
        );
    }

    /// Returns how many touching pairs were carried over from the `old` crowd.
    fn make_pairs(
        &mut self,
        world: &World,
        state: &State,
        old: &Crowd,
        layout: &Layout,
        pairs: &mut Vec<Vec<Pair>>,
    ) -> usize {
        let (homes, old_homes) = (layout.homes(), old.layout.homes());
        self.lists.resize_with(layout.tiles + 1, Vec::new);
        self.lists.iter_mut().for_each(Vec::clear);
        for key in &self.search.keys {
            list_of(&homes, layout.tiles, key).into_iter().for_each(|list| self.lists[list].push(*key));
        }
        pairs.resize_with(layout.tiles + 1, Vec::new);
        let mut parts: Vec<(&mut Vec<Pair>, usize)> = pairs.iter_mut().map(|pairs| (pairs, 0)).collect();
        threads::each(&mut parts, layout.tiles > 1, |list, (pairs, carried)| {
            let (first_slot, mut cursors) =
                (if list < layout.tiles { (list * layout.stride) as u32 } else { 0 }, [0; MOST_TILES + 1]);
            pairs.clear();
            for key in &self.lists[list] {
                let mut find = |list: usize| seek(&old.pairs[list], &mut cursors[list], key);
                let earlier = list_of(&old_homes, old.layout.tiles, key)
                    .and_then(|list| find(list).or_else(|| find(old.layout.tiles)));
                let contact = || {
                    Contact::find(&state.contacts, key.whole())
                        .or_else(|| Contact::find(&state.dormant.contacts, key.whole()))
                };
                let slots = key.bodies.map(|body| {
                    Some(layout.slots[body as usize]).filter(|&slot| slot != NONE).map_or(0, |slot| slot - first_slot)
                });
                *carried += usize::from(earlier.is_some_and(|pair| pair.state.is_some()));
                pairs.push_mut(earlier.copied().unwrap_or_else(|| Pair::new(world, *key, contact()))).slots = slots;
            }
        });
        parts.iter().map(|(_, carried)| carried).sum()
    }
}

/// Finds a key at or after the cursor, where it mostly is already.
#[inline]
fn seek<'a>(pairs: &'a [Pair], cursor: &mut usize, key: &Key) -> Option<&'a Pair> {
    let mut stride = 1;
    while pairs.get(*cursor)?.key < *key {
        stride = if pairs.get(*cursor + 2 * stride).is_some_and(|pair| pair.key < *key) { 2 * stride } else { 1 };
        *cursor += stride;
    }
    Some(&pairs[*cursor]).filter(|pair| pair.key == *key).inspect(|_| *cursor += 1)
}

/// Hands the touching pairs that the crowd no longer has to the other solvers, unless they have come apart.
fn release(world: &World, state: &mut State, old: &Crowd, keys: &[Key], events: &mut Vec<Event>) {
    let (homes, count) = (state.crowd.layout.homes(), state.contacts.len());
    for pairs in &old.pairs {
        let mut cursor = 0;
        for pair in pairs.iter().filter(|pair| pair.state.is_some()) {
            cursor += keys[cursor..].iter().take_while(|&key| *key < pair.key).count();
            match list_of(&homes, state.crowd.layout.tiles, &pair.key) {
                Some(_) if keys.get(cursor) == Some(&pair.key) => continue,
                Some(_) => events.push(Event {
                    time: state.time,
                    step: state.steps,
                    offset: 0.0,
                    kind: EventKind::Liftoff,
                    pair: pair.key().bodies,
                    impact: None,
                }),
                None => state.contacts.extend(pair.contact(world)),
            }
            pair.slip().into_iter().for_each(|slip| state.count_slip(slip));
        }
    }
    if state.contacts.len() > count {
        state.contacts.sort_by_key(|contact| contact.key);
    }
}
