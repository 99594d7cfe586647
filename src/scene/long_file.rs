//! Reads a long run of `[[bodies]]` a part at a time. Parsed whole, it would take several times the memory of its run.

use super::node::Origin;
use super::{Content, Node, keys};

const HEADER: &str = "\n[[bodies]]\n";
const BODIES_IN_A_PART: usize = 500;

impl Node {
    fn move_origins(&mut self, moved: &impl Fn(usize) -> usize) {
        let change = |origin: &mut Origin| {
            if let Origin::File(offset) = origin {
                *offset = moved(*offset);
            }
        };
        change(&mut self.origin);
        match &mut self.content {
            Content::List(items) => items.iter_mut().for_each(|item| item.move_origins(moved)),
            Content::Table(entries) => entries.iter_mut().for_each(|entry| {
                change(&mut entry.label);
                entry.value.move_origins(moved);
            }),
            _ => {}
        }
    }

    fn bodies_mut(&mut self) -> Option<&mut Vec<Self>> {
        let Content::Table(entries) = &mut self.content else { return None };
        let bodies = entries.iter_mut().find(|entry| entry.key == keys::BODIES)?;
        if let Content::List(items) = &mut bodies.value.content { Some(items) } else { None }
    }
}

fn parse(text: &str, moved: impl Fn(usize) -> usize) -> Option<Node> {
    let mut tree = Node::from_table(toml_edit::Document::parse(text).ok()?.as_table(), Origin::File(0));
    tree.move_origins(&moved);
    Some(tree)
}

/// `None` if the text is short, wrong, or not laid out so simply. It must then be parsed whole.
pub fn tree(text: &str) -> Option<Node> {
    let cuts: Vec<usize> =
        text.match_indices(HEADER).map(|(newline, _)| newline + 1).step_by(BODIES_IN_A_PART).skip(1).collect();
    let [first, .., last] = cuts[..] else { return None };
    let mut middle = Vec::new();
    for ends in cuts.windows(2) {
        let mut part =
            parse(&text[ends[0]..ends[1]], |offset| offset + ends[0]).filter(|part| part.entries().len() == 1)?;
        middle.append(part.bodies_mut()?);
    }
    let mut tree =
        parse(
            &[&text[..first], &text[last..]].concat(),
            |offset| if offset < first { offset } else { offset + last - first },
        )?;
    let bodies = tree.bodies_mut()?;
    // If no body begins at the join, the cuts were inside a text.
    let join = bodies.iter().position(|body| body.origin == Origin::File(last))?;
    bodies.splice(join..join, middle);
    Some(tree)
}
