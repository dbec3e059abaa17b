pub fn workbench(_: Option<&std::path::Path>, _: &super::args::Changes) -> anyhow::Result<()> {
    anyhow::bail!("render")
}
pub fn play(_: &super::args::Play) -> anyhow::Result<()> {
    anyhow::bail!("render")
}
