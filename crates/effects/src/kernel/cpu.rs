use std::sync::OnceLock;

use fearless_simd::Level;
use rayon::prelude::*;

static CHOSEN: OnceLock<Cpu> = OnceLock::new();

/// The vector instructions in use. The default is the widest that this processor has, unless it is limited.
#[derive(Clone, Copy, Debug)]
pub struct Cpu(pub Level);

impl Default for Cpu {
    fn default() -> Self {
        *CHOSEN.get_or_init(|| Self(Level::new()))
    }
}

impl Cpu {
    /// Makes the default no wider than the width of this name. Call it before anything is drawn.
    pub fn limit_default(name: &str) -> Result<(), String> {
        const WIDTHS: [&str; 4] = ["avx512", "avx2", "sse4.2", "baseline"];
        let limit = WIDTHS.iter().position(|width| width.eq_ignore_ascii_case(name.trim()));
        let limit = limit.ok_or_else(|| format!("\"{name:.40}\" is not one of {}", WIDTHS.join(", ")))?;
        if let Some((_, cpu)) = Self::available().into_iter().find(|(width, _)| WIDTHS[limit..].contains(width)) {
            _ = CHOSEN.set(cpu);
        }
        Ok(())
    }

    /// Every width that this processor can run, widest first, for tests and benchmarks.
    pub fn available() -> Vec<(&'static str, Self)> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Level::Avx512)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [("native", Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some((name, Self(level?)))).collect()
    }
}

/// The rows in one piece of shared work.
pub const BAND_ROWS: usize = 32;

/// Waking other threads takes tens of microseconds, so shorter jobs stay on this one.
fn is_worth_sharing(nanoseconds: f32) -> bool {
    nanoseconds > 250_000.0 && rayon::current_num_threads() > 1
}

/// Calls `work` with each band's first row number and its cells. `cost` is roughly nanoseconds a cell.
pub fn each_band<T: Send>(cells: &mut [T], stride: usize, cost: f32, work: impl Fn(usize, &mut [T]) + Sync) {
    if is_worth_sharing(cells.len() as f32 * cost) {
        cells.par_chunks_mut(stride * BAND_ROWS).enumerate().for_each(|(band, cells)| work(band * BAND_ROWS, cells));
    } else {
        work(0, cells);
    }
}

/// Does two jobs, side by side if together they take long enough.
pub fn both(nanoseconds: f32, one: impl FnOnce() + Send, other: impl FnOnce() + Send) {
    if is_worth_sharing(nanoseconds) {
        rayon::join(one, other);
    } else {
        one();
        other();
    }
}
