//! An outline round a shape, by Felzenszwalb and Huttenlocher's distance transform.

use crate::bitmap::Bitmap;

const FAR: f32 = 1e9;

/// Makes `rim` the shape grown by `reach` pixels. A pixel that is partly covered is that much nearer to the edge.
pub fn grow(shape: &Bitmap, reach: f32, rim: &mut Bitmap) {
    let (width, height) = (shape.width, shape.height());
    let start = |&coverage: &u8| if coverage == 0 { FAR } else { 1.0 - f32::from(coverage) / 255.0 };
    let mut distances: Vec<f32> = shape.coverage.iter().map(start).collect();
    let downwards = (1..height).map(|y| (y, y - 1));
    for (y, other) in downwards.clone().chain(downwards.rev().map(|(below, y)| (y, below))) {
        let Ok([row, other]) = distances.get_disjoint_mut([y, other].map(|y| y * width..(y + 1) * width)) else {
            continue;
        };
        row.iter_mut().zip(other).for_each(|(own, other)| *own = own.min(*other + 1.0));
    }
    rim.clear(width, height);
    // The parabolas of the lower envelope: each one's column, its height, and where it takes over.
    let mut envelope: Vec<[f32; 3]> = Vec::new();
    for (row, distances) in rim.coverage.chunks_mut(width.max(1)).zip(distances.chunks(width.max(1))) {
        envelope.clear();
        for (x, distance) in distances.iter().enumerate().filter(|&(_, &distance)| distance < reach + 1.0) {
            let (x, lowest) = (x as f32, distance * distance);
            let crossing = |&[other, its_lowest, _]: &[f32; 3]| ((lowest - its_lowest) / (x - other) + x + other) / 2.0;
            while envelope.pop_if(|last| crossing(last) <= last[2]).is_some() {}
            envelope.push([x, lowest, envelope.last().map_or(-FAR, crossing)]);
        }
        let ends = envelope.iter().skip(1).map(|next| next[2]).chain([FAR]);
        for (&[column, lowest, from], to) in envelope.iter().zip(ends) {
            let last = (to.min(column + reach + 1.0).ceil() as usize).min(width);
            for (x, pixel) in row.iter_mut().enumerate().take(last).skip(from.max(column - reach - 1.0).ceil() as usize)
            {
                let distance = ((x as f32 - column) * (x as f32 - column) + lowest).sqrt();
                *pixel = ((reach + 1.0 - distance) * 255.0) as u8;
            }
        }
    }
}
