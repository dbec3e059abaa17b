//! A tab for each pass of a shader, and the menus for its channels.

use egui::{Button, RichText, Ui};
use scene::code::{CHANNELS, Channel, Feed, Filtering, Language, Pass, Section, sections};

use crate::ui::theme;
use crate::ui::widgets::{add_button_ui, menu, opener_ui, popover};

const BUFFER: &str = "
void mainImage(out vec4 color, in vec2 at) {
    color = texture(iChannel0, at / iResolution.xy) * 0.98;
}
";

/// The section of the `shown` pass, or else the image's. Any after it with a wrong heading belong to it, to be mended.
pub fn section(code: &str, shown: Pass) -> Section {
    let all = sections(code);
    let place = all.iter().position(|section| section.pass == Some(shown)).unwrap_or(0);
    let last = all[place + 1..].iter().take_while(|section| section.pass.is_none()).last().unwrap_or(&all[place]);
    Section { range: all[place].range.start..last.range.end, ..all[place].clone() }
}

/// `error_at` is the byte at fault.
pub fn tabs_ui(ui: &mut Ui, code: &mut String, language: Language, shown: &mut Pass, error_at: Option<usize>) {
    let all = sections(code);
    if language != Language::Shadertoy && all.len() == 1 {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 8.0);
        for (pass, Section { range, .. }) in all.iter().filter_map(|section| Some((section.pass?, section))) {
            let color = if error_at.is_some_and(|at| (range.start..=range.end).contains(&at)) {
                theme::ERROR
            } else {
                theme::TEXT
            };
            let tab = Button::new(RichText::new(pass.name()).color(color)).selected(*shown == pass);
            if ui.add(tab).accessible_name(format!("Pass {}", pass.name())).clicked() {
                *shown = pass;
            }
        }
        menu(&add_button_ui(ui, "", "Add or remove a pass"), |ui| {
            let is_new = |pass: Pass| {
                pass != Pass::Vertex && language == Language::Shadertoy && all.iter().all(|own| own.pass != Some(pass))
            };
            for (pass, name) in Pass::OTHERS.into_iter().filter(|&(pass, _)| is_new(pass)) {
                if ui
                    .button(if pass.is_drawn() { format!("Add buffer {name}") } else { format!("Add {name}") })
                    .clicked()
                {
                    let start = if pass.is_drawn() {
                        format!("#pragma channel 0 {name} linear clamp\n{BUFFER}")
                    } else {
                        String::new()
                    };
                    (*code, *shown) = (format!("{code}{}{start}", pass.heading()), pass);
                }
            }
            if *shown != Pass::Image && ui.button(format!("Remove {}", shown.name())).clicked() {
                let Section { heading, range, .. } = section(code, std::mem::replace(shown, Pass::Image));
                code.replace_range(heading.start..range.end, "");
            }
        });
    });
}

pub fn channels_ui(ui: &mut Ui, code: &mut String, shown: Pass) {
    let channels = section(code, shown).channels(code).unwrap_or_default();
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 6.0);
        ui.weak("iChannel");
        for (number, set) in channels.into_iter().enumerate() {
            let mut channel = set.unwrap_or(Feed::Noise.into());
            let (before, name) = (
                channel,
                Feed::CHOICES.into_iter().find(|&(feed, _)| feed == channel.feed).map_or("", |(_, name)| name),
            );
            popover(&opener_ui(ui, &format!("{number} {name}")).accessible_name(CHANNELS[number]), 270.0, |ui| {
                ui.horizontal_wrapped(|ui| {
                    for (feed, name) in Feed::CHOICES {
                        if ui.selectable_label(channel.feed == feed, name).clicked() {
                            channel = Channel::from(feed);
                        }
                    }
                });
                ui.separator();
                ui.horizontal(|ui| {
                    Filtering::ALL
                        .into_iter()
                        .for_each(|(filtering, name)| _ = ui.selectable_value(&mut channel.filtering, filtering, name))
                });
                ui.checkbox(&mut channel.repeats, "Repeat at the edges");
            });
            if channel != before {
                *code = section(code, shown).with_channel(code, number, channel);
            }
        }
    });
}
