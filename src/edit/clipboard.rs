//! Copying and pasting, as the text of a small scene, so that it also works between windows.

use std::collections::HashMap;

use super::{Edit, Item, naming, placing, snap};
use crate::geometry::{Bounds, Shape, Vec2, perp};
use crate::physics::overlaps;
use crate::scene::{Content, Contents, Document, Editor, Error, Node, Scene, Section, keys};

fn copy_table(editor: &mut Editor, section: &Section, table: &Node) {
    table.entries().iter().for_each(|entry| editor.set(section, &entry.key, &entry.value));
}

/// Whether any formula under `node` uses the name.
fn uses(node: &Node, name: &str) -> bool {
    match &node.content {
        Content::Text(text) => {
            text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name)
        }
        _ => node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)).any(|child| uses(child, name)),
    }
}

/// The items, with the forces, materials and parameters that they need.
pub fn copy(scene: &Scene, items: &[Item]) -> Result<String, Error> {
    let bodies: Vec<usize> = items.iter().filter_map(|item| item.body()).collect();
    let orphans: Vec<usize> = bodies
        .iter()
        .copied()
        .filter(|&body| scene.0.bodies[body].parent.is_some_and(|parent| !bodies.contains(&parent)))
        .collect();
    let detached = scene.edited(|editor| orphans.iter().for_each(|&body| naming::detach(editor, &scene.0, body)))?;
    let source = &detached.0;
    let mut sections: Vec<Section> = bodies.iter().map(|&body| Section::body(body)).collect();
    sections.extend(
        bodies.iter().flat_map(|&body| naming::forces_on(source, body)).map(|force| Section::Item(keys::FORCES, force)),
    );
    sections.extend(
        items.iter().filter_map(|item| {
            if let Item::Mark(mark) = item { Some(Section::Item(keys::MARKS, *mark)) } else { None }
        }),
    );
    let materials = bodies.iter().map(|&body| source.world.bodies[body].material.family).filter(|&family| family > 0);
    sections.extend(materials.map(|family| Section::Material(source.materials[family].name.clone())));
    let mut needed: Vec<&Node> = sections.iter().filter_map(|section| source.tree.section(section)).collect();
    let mut unused: Vec<_> = source.tree.get(keys::PARAMETERS).map_or(&[][..], Node::entries).iter().collect();
    let clip = Document::new("clipboard", "").edited(|editor| {
        while let Some(found) = unused.iter().position(|entry| needed.iter().any(|node| uses(node, &entry.key))) {
            let entry = unused.remove(found);
            editor.set(&Section::Parameters, &entry.key, &entry.value);
            needed.push(&entry.value);
        }
        for (section, table) in sections.iter().filter_map(|section| Some((section, source.tree.section(section)?))) {
            let target = if let Section::Item(list, _) = section { editor.add(list) } else { section.clone() };
            copy_table(editor, &target, table);
        }
    })?;
    Ok(clip.text().to_owned())
}

/// Adds a clip's items under unused names. The scene's own materials and parameters win over the clip's.
fn insert(scene: &Scene, text: &str) -> Result<(Scene, Vec<Item>), Error> {
    let clip = Document::from_bytes("the clipboard", text.as_bytes())?.tree()?;
    let listed = |list: &str| clip.get(list).map_or(&[][..], Node::items);
    if listed(keys::BODIES).is_empty() && listed(keys::MARKS).is_empty() {
        return Err(Error::new("the clipboard", "it holds no bodies or marks"));
    }
    let mut names: HashMap<&str, String> = HashMap::new();
    for name in listed(keys::BODIES).iter().filter_map(|body| body.get(keys::NAME.name)?.text()) {
        names.insert(
            name,
            naming::unused_name(name, |name| {
                scene.0.names.index(name).is_some() || names.values().any(|taken| taken == name)
            }),
        );
    }
    let pasted = scene.edited(|editor| {
        let entries = |table: &str| clip.get(table).map_or(&[][..], Node::entries).iter();
        let is_new = |table: &str, key: &str| scene.0.tree.get(table).and_then(|table| table.get(key)).is_none();
        for entry in entries(keys::PARAMETERS).filter(|entry| is_new(keys::PARAMETERS, &entry.key)) {
            editor.set(&Section::Parameters, &entry.key, &entry.value);
        }
        for entry in entries(keys::MATERIALS).filter(|entry| is_new(keys::MATERIALS, &entry.key)) {
            copy_table(editor, &Section::Material(entry.key.clone()), &entry.value);
        }
        for (list, table) in [keys::BODIES, keys::FORCES, keys::MARKS]
            .into_iter()
            .flat_map(|list| listed(list).iter().map(move |table| (list, table)))
        {
            let section = editor.add(list);
            copy_table(editor, &section, table);
            for key in [keys::NAME.name, keys::RELATIVE_TO.name, keys::BODY.name] {
                table
                    .get(key)
                    .and_then(|name| names.get(name.text()?))
                    .inspect(|name| editor.set(&section, key, name.as_str()));
            }
        }
    })?;
    let (old, new) = (&scene.0, &pasted.0);
    let items = (old.bodies.len()..new.bodies.len())
        .map(Item::Body)
        .chain((old.marks.len()..new.marks.len()).map(Item::Mark))
        .collect();
    Ok((pasted, items))
}

/// The shift that puts a copy of the bodies right beside them, along whatever they lie on.
fn beside(scene: &Contents, bodies: &[usize]) -> Vec2 {
    let touching = snap::touching(scene);
    let supports = bodies
        .iter()
        .flat_map(|&body| &touching[body])
        .filter(|touched| !scene.world.bodies[touched.body].is_dynamic());
    let along =
        supports.map(|touched| touched.normal).find(|normal| normal.y > 0.3).map_or(Vec2::x(), |normal| -perp(normal));
    let ends = bodies.iter().map(|&body| &scene.world.bodies[body]).flat_map(|body| {
        let points = match body.shape {
            Shape::Sphere { radius } => [-radius, radius].map(|reach| body.start.position + along * reach).to_vec(),
            _ => body.shape.outline().into_iter().map(|point| body.start.to_world(point)).collect(),
        };
        points.into_iter().map(move |point| Vec2::x() * point.dot(&along))
    });
    Some(Bounds::around(ends)).filter(Bounds::is_finite).map_or(Vec2::new(0.5, 0.5), |bounds| along * bounds.size().x)
}

/// Pastes in place, or as far along as it takes to find room.
pub fn paste(scene: &Scene, text: &str) -> Result<Edit, Error> {
    let (pasted, items) = insert(scene, text)?;
    let bodies: Vec<usize> = items.iter().filter_map(|item| item.body()).collect();
    let (step, first_new) = (beside(&pasted.0, &bodies), scene.0.bodies.len());
    let frames_at = |count: u32| {
        let mut frames = pasted.0.starting_frames();
        bodies.iter().for_each(|&body| frames[body] = placing::shifted(&frames[body], step * f64::from(count)));
        frames
    };
    let is_taken = |count: &u32| {
        let frames = frames_at(*count);
        let is_twin = bodies.iter().any(|&body| {
            frames[..first_new]
                .iter()
                .any(|old| old.position == frames[body].position && old.angle() == frames[body].angle())
        });
        is_twin
            || overlaps(&pasted.0.world, &frames).iter().any(|overlap| {
                overlap.pair.first < first_new && overlap.pair.second >= first_new && overlap.depth > 1e-9
            })
    };
    let count = (u32::from(bodies.is_empty())..50).find(|count| !is_taken(count)).unwrap_or(1);
    let frames = frames_at(count);
    let placed = placing::place(&pasted, &bodies.iter().map(|&body| (body, frames[body])).collect::<Vec<_>>())?;
    Ok(Edit::selecting(placing::shift_items(&placed, &items[bodies.len()..], step * f64::from(count))?, items))
}
