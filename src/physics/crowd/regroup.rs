//! Decides who is in the crowd.

use std::sync::Arc;

use super::carry::Carrier;
use super::search::{self, Search};
use super::settle::let_sleep;
use super::tiles;
use super::{Crowd, Layout, Workspace};
use crate::physics::groups::Groups;
use crate::physics::{Activity, Contact, Event, State, World};

/// Steps between looks for groups that could sleep.
const STEPS_BETWEEN_LOOKS: u64 = 16;

#[derive(Default)]
pub struct Scratch {
    search: Search,
    groups: Groups,
    /// By group: how many members it has, or would have.
    sizes: Vec<u32>,
    members: Vec<u32>,
    carrier: Carrier,
    /// What the last regrouping replaced.
    spare_layout: Arc<Layout>,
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
        let mut old = std::mem::take(&mut state.crowd);
        let mut layout = Arc::try_unwrap(std::mem::take(&mut self.spare_layout)).unwrap_or_default();
        self.search.find_all(world, &state.frames, &mut layout);
        self.choose_members(world, state, &old, recruits, &mut layout);
        tiles::cut(&self.members, world, &state.frames, &mut layout);

        let mut pairs = std::mem::take(&mut old.pairs);
        self.carrier.carry(world, state, [&old.layout, &layout], &self.search.keys, &mut pairs);
        state.crowd = Crowd { layout: Arc::new(layout), pairs, calm: Vec::new(), strays: Vec::new() };
        self.carrier.release(world, state, &self.search.keys, events);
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
        (state.crowd.calm, self.spare_layout) = (calm, old.layout);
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
}
