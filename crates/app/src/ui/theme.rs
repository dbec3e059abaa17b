//! Colours, type and spacing. The window stays dark and quiet, so that the picture is the brightest thing.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Color32, Context, CornerRadius, FontData, FontFamily, FontId, Margin, Stroke, TextStyle, Theme, vec2};

pub const PANEL: Color32 = Color32::from_rgb(0x17, 0x18, 0x1d);
pub const WELL: Color32 = Color32::from_rgb(0x0d, 0x0e, 0x12);
pub const POPUP: Color32 = Color32::from_rgb(0x1d, 0x1f, 0x26);
pub const CONTROL: Color32 = Color32::from_rgb(0x28, 0x2a, 0x33);
pub const RAISED: Color32 = Color32::from_rgb(0x3a, 0x3e, 0x4c);
pub const TEXT: Color32 = Color32::from_rgb(0xdf, 0xe1, 0xe8);
pub const QUIET: Color32 = Color32::from_rgb(0x8e, 0x93, 0xa3);
pub const ACCENT: Color32 = Color32::from_rgb(0xff, 0x9b, 0x42);
pub const MOTION: Color32 = Color32::from_rgb(0x55, 0xc8, 0xf5);
pub const GOOD: Color32 = Color32::from_rgb(0x6e, 0xe7, 0xa0);
pub const VIOLET: Color32 = Color32::from_rgb(0xc5, 0x92, 0xf0);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x70, 0x70);

pub const ROW: f32 = 26.0;
pub const RADIUS: u8 = 5;

/// Ties a layer in the list to its line in the time plot.
pub fn layer_color(place: usize) -> Color32 {
    const OTHERS: [[u8; 3]; 5] =
        [[0xf2, 0xd9, 0x5c], [0xf5, 0x7f, 0xb0], [0x9b, 0xd9, 0x62], [0x4f, 0xd6, 0xc0], [0xff, 0x78, 0x60]];
    (place % 6)
        .checked_sub(1)
        .map_or(ACCENT, |other| Color32::from_rgb(OTHERS[other][0], OTHERS[other][1], OTHERS[other][2]))
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn install(ctx: &Context) {
    let add = |name: &str, bytes, family| {
        let family = InsertFontFamily { family, priority: FontPriority::Highest };
        ctx.add_font(FontInsert::new(name, FontData::from_static(bytes), vec![family]));
    };
    add("Inter", include_bytes!("../../../../assets/Inter-Regular.otf"), FontFamily::Proportional);
    add("Inter SemiBold", include_bytes!("../../../../assets/Inter-SemiBold.otf"), bold(0.0).family);

    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, |style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(13.0)),
            (TextStyle::Button, FontId::proportional(13.0)),
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Heading, bold(16.0)),
            (TextStyle::Monospace, FontId::monospace(12.5)),
        ]);
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
            (vec2(6.0, 6.0), vec2(10.0, 4.0), vec2(ROW, ROW));
        (spacing.window_margin, spacing.menu_margin, spacing.tooltip_width) =
            (Margin::same(16), Margin::same(8), 300.0);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, POPUP, WELL);
        (visuals.text_edit_bg_color, visuals.weak_text_color) = (Some(CONTROL), Some(QUIET));
        (visuals.error_fg_color, visuals.warn_fg_color) = (ERROR, ACCENT);
        (visuals.window_corner_radius, visuals.menu_corner_radius) = (CornerRadius::same(10), CornerRadius::same(8));
        visuals.window_stroke = Stroke::new(1.0, RAISED);
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (Color32::from_rgb(0x46, 0x4d, 0x63), Stroke::new(1.0, Color32::WHITE));
        let widgets = &mut visuals.widgets;
        for (look, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, CONTROL, TEXT),
            (&mut widgets.hovered, RAISED, Color32::WHITE),
            (&mut widgets.active, RAISED, Color32::WHITE),
            (&mut widgets.open, RAISED, TEXT),
        ] {
            (look.bg_fill, look.weak_bg_fill, look.fg_stroke.color, look.bg_stroke) = (fill, fill, text, Stroke::NONE);
            (look.corner_radius, look.expansion) = (CornerRadius::same(RADIUS), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, CONTROL);
        // Buttons take the weak fill. This one is for check boxes.
        widgets.inactive.bg_fill = RAISED;
        widgets.active.bg_stroke = Stroke::new(1.0, ACCENT);
    });
}
