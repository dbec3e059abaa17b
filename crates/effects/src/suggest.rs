/// "; did you mean …?" with the nearest of `known`, or all of them if none is near.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = format!("{typed:.60}").to_lowercase();
    let known: Vec<_> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&typed, name);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.75 => format!("; did you mean \"{nearest}\"?"),
        Some(_) => format!("; the choices are {}", known.join(", ")),
        None => String::new(),
    }
}
