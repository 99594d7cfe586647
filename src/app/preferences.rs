//! What the editor remembers between launches.

use std::path::{Path, PathBuf};

use egui::ThemePreference;
use serde_json::json;

use crate::lab::files;

const MOST_RECENT: usize = 8;

#[derive(Default)]
pub struct Preferences {
    /// None keeps them for this launch only.
    file: Option<PathBuf>,
    pub theme: ThemePreference,
    pub recent: Vec<PathBuf>,
}

impl Preferences {
    /// A missing or damaged file gives the defaults.
    pub fn load() -> Self {
        let file = dirs::config_dir().map(|folder| folder.join("pivotlab").join("preferences.json"));
        let saved: serde_json::Value =
            file.as_ref().and_then(|file| serde_json::from_slice(&std::fs::read(file).ok()?).ok()).unwrap_or_default();
        let theme = match saved["dark"].as_bool() {
            Some(true) => ThemePreference::Dark,
            Some(false) => ThemePreference::Light,
            None => ThemePreference::System,
        };
        let recent =
            saved["recent"].as_array().into_iter().flatten().filter_map(|path| path.as_str()).map(PathBuf::from);
        Self { file, theme, recent: recent.take(MOST_RECENT).collect() }
    }

    /// Failing to keep a preference is not worth interrupting anyone for.
    pub fn save(&self) {
        let Some(file) = &self.file else { return };
        let is_dark = (self.theme != ThemePreference::System).then_some(self.theme == ThemePreference::Dark);
        let recent: Vec<&str> = self.recent.iter().filter_map(|path| path.to_str()).collect();
        let _ = file.parent().map(std::fs::create_dir_all);
        let _ = files::save(file, json!({ "dark": is_dark, "recent": recent }).to_string().as_bytes());
    }

    pub fn remember(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.recent.retain(|other| *other != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
        self.save();
    }
}
