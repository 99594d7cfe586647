//! The JSON Schema, and the files that pin format 1.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::program::pivotlab;

fn json_of(item: &toml_edit::Item) -> Value {
    match item.clone().into_value().unwrap() {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Boolean(flag) => (*flag.value()).into(),
        toml_edit::Value::Array(items) => items.into_iter().map(|item| json_of(&item.into())).collect(),
        toml_edit::Value::InlineTable(table) => {
            table.into_iter().map(|(key, value)| (key.to_string(), json_of(&value.into()))).collect()
        }
        number => number.as_float().or(number.as_integer().map(|whole| whole as f64)).into(),
    }
}

fn parsed(text: &str) -> Value {
    json_of(text.parse::<toml_edit::DocumentMut>().unwrap().as_item())
}

fn scenes_in(folder: &str) -> impl Iterator<Item = Value> {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.path().extension().is_some_and(|ending| ending == "toml"));
    files.map(|entry| parsed(&std::fs::read_to_string(entry.path()).unwrap()))
}

#[test]
fn the_schema_accepts_every_scene_and_refuses_what_the_reader_does() {
    let printed = pivotlab(&["schema"]);
    assert!(
        printed.out == std::fs::read_to_string("assets/scene.schema.json").unwrap(),
        "remake it: pivotlab schema > assets/scene.schema.json"
    );
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:scene", printed.json()).unwrap();
    let schema = compiler.compile("urn:scene", &mut schemas).unwrap();
    for scene in ["scenes", "tests/cases", "tests/format-1"]
        .into_iter()
        .flat_map(scenes_in)
        .chain([parsed("bodies = [{ name = 'a', shape = 'PLANE' }]")])
    {
        schemas.validate(&scene, schema).unwrap_or_else(|error| panic!("{error:#}"));
    }
    for wrong in [
        "titel = 'a'",
        "world.gravity = [1]",
        "world.model = 'rough'",
        "bodies = [{ name = 'a' }]",
        "materials.a.bounce = 1",
        "parameters.a.min = 1",
    ] {
        assert!(schemas.validate(&parsed(wrong), schema).is_err() && pivotlab::Scene::parse(wrong).is_err(), "{wrong}");
    }
}

/// Adds the path of every key that `schema` knows and, if there is a `value`, only those that it has.
fn add_keys(schema: &Value, value: Option<&Value>, path: &str, keys: &mut BTreeSet<String>) {
    for (key, inner) in schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| value.is_none_or(|value| value.get(key).is_some()))
    {
        keys.insert(format!("{path}.{key}"));
        add_keys(inner, value.map(|value| &value[key]), &format!("{path}.{key}"), keys);
    }
    schema["anyOf"].as_array().into_iter().flatten().for_each(|option| add_keys(option, value, path, keys));
    for each in [&schema["items"], &schema["additionalProperties"]].into_iter().filter(|each| each.is_object()) {
        match value {
            None => add_keys(each, None, path, keys),
            Some(Value::Array(items)) => items.iter().for_each(|item| add_keys(each, Some(item), path, keys)),
            Some(table) => {
                table.as_object().into_iter().flatten().for_each(|(_, item)| add_keys(each, Some(item), path, keys))
            }
        }
    }
}

#[test]
fn the_format_1_files_use_every_key() {
    let (schema, mut known, mut used) = (pivotlab(&["schema"]).json(), BTreeSet::new(), BTreeSet::new());
    add_keys(&schema, None, "", &mut known);
    scenes_in("tests/format-1").for_each(|scene| add_keys(&schema, Some(&scene), "", &mut used));
    assert!(known.len() > 140 && known == used, "unused: {:?}", known.difference(&used).collect::<Vec<_>>());
}
