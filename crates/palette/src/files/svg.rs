//! The gradients in an SVG.

use roxmltree::{Document, Node, ParsingOptions};

use super::css::Styles;
use super::found::{Choice, Found, ReadError};
use super::models::Straight;
use crate::{Color, Stop};

pub fn parse_xml(text: &str) -> Result<Document<'_>, ReadError> {
    Document::parse_with_options(text.trim_start(), ParsingOptions { allow_dtd: true, ..Default::default() })
        .map_err(|error| ReadError::new(format!("its XML is damaged or cut off ({error})")))
}

/// Nothing, if the text has no SVG gradient.
pub fn read(text: &str) -> Option<Result<Found, ReadError>> {
    if !text.contains("<stop") || !text.trim_start().starts_with('<') {
        return None;
    }
    // Gradients are often copied without the drawing around them, and XML must have one root.
    let wrapped = format!("<svg xmlns:xlink=\"http://www.w3.org/1999/xlink\">{text}</svg>");
    Some(parse_xml(text).or_else(|error| parse_xml(&wrapped).map_err(|_| error)).and_then(|document| {
        let sheets = document.descendants().filter(|node| node.has_tag_name("style"));
        let styles =
            Styles::new(&sheets.flat_map(|sheet| sheet.children()).filter_map(|part| part.text()).collect::<String>())?;
        // One that borrows another's stops has none of its own, and adds no colours.
        let gradients = document.descendants().filter(|node| stops(*node).next().is_some());
        Found::several(gradients.map(|gradient| {
            Choice::make(gradient.attribute("id").unwrap_or_default(), |_| {
                let stops = stops(gradient).map(|node| stop(node, &styles)).collect::<Result<_, _>>()?;
                Ok(Straight::new(stops)?.palette(None))
            })
        }))
    }))
}

fn stops<'a, 'text>(gradient: Node<'a, 'text>) -> impl Iterator<Item = Node<'a, 'text>> {
    gradient.children().filter(|child| child.has_tag_name("stop"))
}

fn stop(node: Node, styles: &Styles) -> Result<Stop, ReadError> {
    let own = Styles::new(node.attribute("style").unwrap_or_default())?;
    let classes = node.attribute("class").unwrap_or_default().split_whitespace().map(|class| format!(".{class}"));
    let selectors: Vec<_> = node.attribute("id").map(|id| format!("#{id}")).into_iter().chain(classes).collect();
    let property = |name: &str| {
        let from_sheet = || selectors.iter().find_map(|selector| styles.value(selector, name));
        own.value("", name).or_else(from_sheet).or(node.attribute(name))
    };
    let share = |text: &str| {
        let (number, whole) = text.trim().strip_suffix('%').map_or((text.trim(), 1.0), |number| (number, 100.0));
        let number = number.parse::<f64>().ok().filter(|number| number.is_finite());
        number.map(|number| number / whole).ok_or_else(|| ReadError::new(format!("\"{text:.40}\" is not a number")))
    };
    let color: Color = property("stop-color").unwrap_or("black").parse().map_err(ReadError::new)?;
    let alpha = f64::from(color.alpha()) * property("stop-opacity").map_or(Ok(1.0), share)?.min(1.0);
    Ok(Stop::new(node.attribute("offset").map_or(Ok(0.0), share)?, color.with_alpha(alpha.round() as u8)))
}
