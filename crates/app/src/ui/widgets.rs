//! Small pieces that several panels use.

use egui::{
    Align, Button, Color32, EventFilter, Frame, Layout, Margin, Painter, Popup, PopupCloseBehavior, Rect, RectAlign,
    Response, RichText, Role, ScrollArea, Sense, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use palette::{Color, Table};

use super::icons::Icon;
use super::theme::{self, ROW};
use super::{Action, Command};

/// A panel's margins. It has no fill, since the window is cleared to that colour anyway.
pub fn padded(across: i8, down: i8) -> Frame {
    Frame::NONE.inner_margin(Margin::symmetric(across, down))
}

pub fn caption_ui(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text.to_uppercase()).font(theme::bold(10.5)).extra_letter_spacing(0.9).color(theme::QUIET))
}

pub fn warning_ui(ui: &mut Ui, warning: String) {
    ui.add_space(4.0);
    ui.label(RichText::new(warning).small().color(theme::ACCENT));
}

/// Lays out the rest of a row from its right end.
pub fn from_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

pub fn primary(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).font(theme::bold(13.0)).color(theme::WELL)).fill(theme::ACCENT)
}

/// A click, but not the second of a double click, which would undo the first or do it twice.
pub fn clicked_once(response: &Response) -> bool {
    response.clicked() && !response.double_clicked() && !response.triple_clicked()
}

/// Scrolls to a control that the keyboard has reached.
pub fn reveal(response: &Response) {
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
}

/// Keeps the arrow keys along one axis from moving the focus away. Returns whether it has the focus.
pub fn hold_arrows(response: &Response, is_across: bool) -> bool {
    let filter = EventFilter { horizontal_arrows: is_across, vertical_arrows: !is_across, ..EventFilter::default() };
    response.ctx.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    response.has_focus()
}

pub fn icon_button_ui(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    icon_ui(ui, icon, name, vec2(32.0, ROW), theme::TEXT, theme::CONTROL)
}

/// An icon that lights up in `color` while it is on. Returns whether it was clicked.
pub fn switch_ui(ui: &mut Ui, icon: Icon, [name, tip]: [&str; 2], is_on: bool, color: Color32) -> bool {
    let (color, fill) = if is_on { (color, ui.visuals().selection.bg_fill) } else { (theme::QUIET, theme::CONTROL) };
    let response = icon_ui(ui, icon, name, vec2(30.0, ROW), color, fill);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_on, name));
    response.on_hover_text(format!("{name}{tip}")).clicked()
}

/// A plus, with words behind it if there are any.
pub fn add_button_ui(ui: &mut Ui, words: &str, name: &str) -> Response {
    if words.is_empty() {
        return icon_ui(ui, Icon::Plus, name, vec2(28.0, ROW), theme::TEXT, theme::CONTROL).on_hover_text(name);
    }
    let response = ui.button(format!("     {words}")).accessible_name(name);
    Icon::Plus.paint(ui.painter(), response.rect.left_center() + vec2(15.0, 0.0), theme::TEXT);
    response
}

/// An icon with no button around it until it is pointed at.
pub fn bare_icon_ui(ui: &mut Ui, icon: Icon, name: &str, color: Color32) -> Response {
    icon_ui(ui, icon, name, vec2(22.0, 22.0), color, Color32::TRANSPARENT)
}

fn icon_ui(ui: &mut Ui, icon: Icon, name: &str, size: Vec2, color: Color32, fill: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    let fill = if response.hovered() || response.has_focus() { theme::RAISED } else { fill };
    ui.painter().rect(rect, theme::RADIUS, fill, ui.style().interact(&response).bg_stroke, StrokeKind::Inside);
    icon.paint(ui.painter(), rect.center(), color);
    reveal(&response);
    response
}

/// Sends the action if its button was clicked, and gives the button its key as a tip.
pub fn send(response: Response, action: Action, commands: &mut Vec<Command>) {
    let is_clicked = if action.is_repeatable() { response.clicked() } else { clicked_once(&response) };
    commands.extend(is_clicked.then_some(Command::Do(action)));
    let tip = format!("{}   {}", action.title(), action.keys(&response.ctx));
    response.on_hover_text(tip.trim());
}

pub fn menu_item_ui(ui: &mut Ui, action: Action, commands: &mut Vec<Command>) {
    if ui.add(Button::new(action.title()).shortcut_text(action.keys(ui.ctx()))).clicked() {
        commands.push(Command::Do(action));
        ui.close();
    }
}

/// A button with an arrow that says something opens from it.
pub fn opener_ui(ui: &mut Ui, text: &str) -> Response {
    let response = ui.add(Button::new(text).right_text("  ")).accessible_name(text);
    Icon::Down.paint(ui.painter(), response.rect.right_center() - vec2(13.0, 0.0), theme::QUIET);
    response
}

/// A list that closes on any choice.
pub fn menu(opener: &Response, contents: impl FnOnce(&mut Ui)) {
    Popup::menu(opener)
        .gap(4.0)
        .style(|style: &mut egui::Style| {
            egui::containers::menu::menu_style(style);
            (style.spacing.button_padding, style.spacing.item_spacing.y) = (vec2(8.0, 3.0), 1.0);
        })
        .show(|ui| within_window_ui(ui, opener, contents));
}

/// Scrolls what is too tall for the room above or below its opener.
fn within_window_ui(ui: &mut Ui, opener: &Response, contents: impl FnOnce(&mut Ui)) {
    let window = ui.ctx().content_rect();
    let room = (opener.rect.top() - window.top()).max(window.bottom() - opener.rect.bottom()) - 36.0;
    ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, contents);
}

/// A small panel that stays open while it is used.
pub fn popover(opener: &Response, width: f32, contents: impl FnOnce(&mut Ui)) {
    let width = width.min(opener.ctx.content_rect().width() - 32.0);
    let frame = Frame::popup(&opener.ctx.global_style()).inner_margin(12);
    // Upwards from the lower half, so that it leaves the gradient in view.
    let is_low = opener.rect.top() > opener.ctx.content_rect().center().y;
    let align = if is_low { RectAlign::TOP_END } else { RectAlign::BOTTOM_END };
    Popup::from_toggle_button_response(opener)
        .align(align)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .gap(4.0)
        .frame(frame)
        .show(|ui| {
            ui.set_width(width);
            within_window_ui(ui, opener, contents);
        });
}

/// A menu of named values, which shows the present one.
pub fn choice_ui<T: PartialEq + Copy>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) -> Response {
    let present = choices.iter().find(|(choice, _)| choice == value).map_or("Other", |(_, name)| name);
    let opener = opener_ui(ui, present);
    menu(&opener, |ui| choices.iter().for_each(|&(choice, name)| _ = ui.selectable_value(value, choice, name)));
    opener
}

/// Tabs that share the row's width.
pub fn tabs_ui<T: PartialEq + Copy>(ui: &mut Ui, value: &mut T, tabs: &[(T, &str)]) {
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 0.0);
        let letters = |name: &str| name.len() as f32 + 3.0;
        let room = (ui.available_width() - 3.0 * (tabs.len() - 1) as f32)
            / tabs.iter().map(|(_, name)| letters(name)).sum::<f32>();
        for &(tab, name) in tabs {
            if ui.add_sized([(room * letters(name)).floor(), ROW], Button::new(name).selected(*value == tab)).clicked()
            {
                *value = tab;
            }
        }
    });
}

pub fn color32(color: Color) -> Color32 {
    let [r, g, b, a] = color.premultiplied();
    Color32::from_rgba_premultiplied(r, g, b, a)
}

/// Fills `rect` with a small picture, over a checkerboard where that is clear.
pub fn paint_thumbnail(ui: &Ui, rect: Rect, texture: &egui::TextureHandle, radius: u8) {
    paint_checkerboard(ui.painter(), rect.shrink(f32::from(radius) / 3.0), 6.0);
    egui::Image::new(texture).corner_radius(radius).paint_at(ui, rect);
}

pub fn paint_checkerboard(painter: &Painter, rect: Rect, side: f32) {
    let texture =
        painter.ctx().data(|data| data.get_temp::<egui::TextureHandle>(egui::Id::NULL)).unwrap_or_else(|| {
            let image = egui::ColorImage::from_gray([2, 2], &[0x3c, 0x58, 0x58, 0x3c]);
            let texture = painter.ctx().load_texture("checkerboard", image, egui::TextureOptions::NEAREST_REPEAT);
            painter.ctx().data_mut(|data| data.insert_temp(egui::Id::NULL, texture.clone()));
            texture
        });
    painter.image(texture.id(), rect, Rect::from_min_size(pos2(0.0, 0.0), rect.size() / (2.0 * side)), Color32::WHITE);
}

/// A table's entries from left to right, as flat bands about a point wide or more.
pub fn paint_table(painter: &Painter, rect: Rect, table: &Table) {
    if !table.is_opaque() {
        paint_checkerboard(painter, rect, 6.0);
    }
    let (mut mesh, bands) = (egui::Mesh::default(), (rect.width() as usize).clamp(2, 256));
    let edge = |band: usize| rect.left() + rect.width() * band as f32 / bands as f32;
    for band in 0..bands {
        mesh.add_colored_rect(
            Rect::from_x_y_ranges(edge(band)..=edge(band + 1), rect.y_range()),
            color32(table[band * 255 / (bands - 1)]),
        );
    }
    painter.add(mesh);
}
