//! The window's look, from the same palette as the canvas.

use egui::{Color32, CornerRadius, FontFamily, FontId, Stroke, TextStyle, Theme, ThemePreference, vec2};

use crate::picture::Palette;
use crate::scene::Color;

pub fn color(color: Color) -> Color32 {
    Color32::from_rgba_unmultiplied(color.rgb[0], color.rgb[1], color.rgb[2], color.alpha)
}

pub fn panel(palette: &Palette) -> Color {
    if palette.is_dark { Color::hex(0x1d2128) } else { Color::hex(0xf0f1f3) }
}

/// The panel's colour, a share of the way to the ink's.
pub fn shade(palette: &Palette, share: f64) -> Color32 {
    color(panel(palette).mixed(palette.ink, share))
}

pub fn install(context: &egui::Context, preference: ThemePreference) {
    // The monospaced font has arrows and Greek that the proportional one lacks.
    let mut fonts = egui::FontDefinitions::default();
    let fallback = fonts.families.get(&FontFamily::Monospace).and_then(|family| family.first()).cloned();
    fonts.families.entry(FontFamily::Proportional).or_default().extend(fallback);
    context.set_fonts(fonts);
    context.set_theme(preference);
    for (theme, palette) in [(Theme::Light, &Palette::LIGHT), (Theme::Dark, &Palette::DARK)] {
        context.style_mut_of(theme, |style| restyle(style, palette));
    }
}

fn restyle(style: &mut egui::Style, palette: &Palette) {
    for (text, size) in
        [(TextStyle::Small, 11.5), (TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Heading, 16.0)]
    {
        style.text_styles.insert(text, FontId::proportional(size));
    }
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(7.0, 3.0);
    style.spacing.interact_size = vec2(22.0, 21.0);
    style.spacing.indent = 14.0;
    style.spacing.slider_rail_height = 4.0;
    style.interaction.selectable_labels = false;
    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill) =
        (shade(palette, 0.0), shade(palette, if palette.is_dark { 0.03 } else { 0.0 }));
    visuals.extreme_bg_color = color(palette.paper);
    visuals.weak_text_color = Some(color(palette.muted));
    visuals.error_fg_color = color(palette.warning);
    visuals.selection.bg_fill = color(panel(palette).mixed(palette.accent, 0.26));
    visuals.selection.stroke = Stroke::new(1.0, color(palette.accent.mixed(palette.ink, 0.35)));
    visuals.window_stroke = Stroke::new(1.0, shade(palette, 0.16));
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    let states = [
        &mut widgets.noninteractive,
        &mut widgets.inactive,
        &mut widgets.hovered,
        &mut widgets.active,
        &mut widgets.open,
    ];
    for (state, share) in states.into_iter().zip([0.0, 0.08, 0.14, 0.2, 0.12]) {
        (state.weak_bg_fill, state.bg_fill) = (shade(palette, share), shade(palette, 1.8 * share));
        (state.corner_radius, state.expansion) = (CornerRadius::same(4), 0.0);
        state.fg_stroke.color = color(palette.ink);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, shade(palette, 0.13));
    widgets.inactive.bg_stroke = Stroke::new(1.0, shade(palette, 0.11));
    widgets.hovered.bg_stroke = Stroke::new(1.0, shade(palette, 0.3));
    widgets.active.bg_stroke = Stroke::new(1.0, color(palette.accent));
}
