/// "; did you mean …?" with the nearest of `known`, if any is near.
pub fn near_miss<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let typed = format!("{typed:.60}").to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&typed, name);
    let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    (likeness(nearest) > 0.75).then(|| format!("; did you mean \"{nearest}\"?"))
}

/// The same, or else all of `known`, which should be few.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let all = || (!known.is_empty()).then(|| format!("; the choices are {}", known.join(", ")));
    near_miss(typed, known.iter().copied()).or_else(all).unwrap_or_default()
}
