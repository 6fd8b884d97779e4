//! Charts as inline SVG. They hold numbers alone: names go in the page's own legends.

use std::{collections::BTreeMap, ops::Range};

use maud::{Markup, PreEscaped};
use plotters::{coord::types::RangedCoordf64, prelude::*};

use super::Histogram;

/// The style sheet's `.c0` to `.c7` are the same.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0x3b, 0x76, 0xd9),
    RGBColor(0xe0, 0x7b, 0x28),
    RGBColor(0x23, 0x9a, 0x74),
    RGBColor(0xc8, 0x4c, 0x8c),
    RGBColor(0x85, 0x63, 0xd2),
    RGBColor(0xb5, 0x96, 0x12),
    RGBColor(0x2a, 0xa3, 0xbf),
    RGBColor(0x80, 0x86, 0x93),
];
pub(super) const MAX_SERIES: usize = COLOURS.len();
const GREY: RGBColor = COLOURS[7];

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A point of a curve, and half of its interval.
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
    pub error: f64,
}

fn tick(number: f64) -> String {
    match number.abs() {
        1e15.. => format!("{number:.1e}"),
        1e6.. => format!("{}M", (number / 1e3).round() / 1e3),
        1e4.. => format!("{}k", number.round() / 1e3),
        _ => ((number * 1e6).round() / 1e6 + 0.0).to_string(),
    }
}

/// From the lowest to the highest, with a margin. It is never empty, on which an axis could not be divided.
fn extent(numbers: impl Iterator<Item = f64> + Clone, margin: f64) -> Range<f64> {
    let low = numbers.clone().reduce(f64::min).unwrap_or(0.0);
    let high = numbers.reduce(f64::max).unwrap_or(0.0);
    let is_flat = high - low <= 1e-6 * high.abs().max(1e-3);
    let margin = if is_flat { 0.1 * high.abs().max(1.0) } else { margin * (high - low) };
    low - margin..high + margin
}

/// Axes and a grid around what `draw` adds. Ranges that cannot be drawn give nothing.
fn chart(
    x: Range<f64>,
    y: Range<f64>,
    is_share: bool,
    draw: impl FnOnce(&mut Chart<'_, '_>) -> Drawn,
) -> Markup {
    let mut svg = String::new();
    let fits = |range: &Range<f64>| range.start < range.end && (range.end - range.start) < 1e100;
    let render = |svg: &mut String| -> Drawn {
        let area = SVGBackend::with_string(svg, (480, 250)).into_drawing_area();
        let mut builder = ChartBuilder::on(&area);
        builder.margin(8).margin_right(18).x_label_area_size(24).y_label_area_size(44);
        let mut chart = builder.build_cartesian_2d(x.clone(), y.clone())?;
        let y_label = |y: &f64| if is_share { tick(y * 100.0) + "%" } else { tick(*y) };
        (chart.configure_mesh().disable_x_mesh().max_light_lines(0).x_labels(8).y_labels(6))
            .bold_line_style(GREY.mix(0.2))
            .axis_style(GREY.mix(0.5))
            .x_label_formatter(&|x| tick(*x))
            .y_label_formatter(&y_label)
            .draw()?;
        draw(&mut chart)?;
        area.present()
    };
    let is_drawn = fits(&x) && fits(&y) && render(&mut svg).is_ok();
    PreEscaped(if is_drawn { svg } else { String::new() })
}

/// The share of the runs in each bin, with a line at the mean.
pub(super) fn histogram(histogram: &Histogram, mean: f64) -> Markup {
    let Histogram { from, width, ref counts } = *histogram;
    let total = f64::from(counts.iter().sum::<u32>());
    let top = 1.08 * f64::from(counts.iter().copied().max().unwrap_or(1)) / total;
    chart(extent([from, from + width * counts.len() as f64].into_iter(), 0.02), 0.0..top, true, |chart| {
        chart.draw_series(counts.iter().zip(0_u32..).filter(|(count, _)| **count > 0).map(
            |(&count, bin)| {
                let left = from + width * f64::from(bin);
                let corners = [(left + 0.06 * width, 0.0), (left + 0.94 * width, f64::from(count) / total)];
                Rectangle::new(corners, COLOURS[0].filled())
            },
        ))?;
        chart.draw_series(LineSeries::new([(mean, 0.0), (mean, top)], COLOURS[1].stroke_width(2))).map(drop)
    })
}

/// A line for each series, within the band of its intervals.
pub(super) fn curves(series: &[Vec<Point>], is_share: bool) -> Markup {
    let points = series.iter().flatten();
    let y = extent(points.clone().flat_map(|it| [it.y - it.error, it.y + it.error]), 0.06);
    let y = if is_share { y.start.max(-0.02)..y.end.min(1.02) } else { y };
    chart(extent(points.map(|it| it.x), 0.02), y, is_share, |chart| {
        for (points, colour) in series.iter().zip(COLOURS) {
            let above = points.iter().map(|it| (it.x, it.y + it.error));
            let band: Vec<_> = above.chain(points.iter().rev().map(|it| (it.x, it.y - it.error))).collect();
            chart.draw_series([Polygon::new(band, colour.mix(0.2))])?;
            let line = LineSeries::new(points.iter().map(|it| (it.x, it.y)), colour.filled().stroke_width(2));
            chart.draw_series(line.point_size(if points.len() <= 30 { 3 } else { 0 }))?;
        }
        Ok(())
    })
}

/// Shares that hold from one change to the next, until `end`.
pub(super) fn steps(by_colour: &BTreeMap<usize, Vec<[f64; 2]>>, end: f64) -> Markup {
    chart(0.0..end, 0.0..1.03, true, |chart| {
        for (points, colour) in
            by_colour.iter().filter_map(|(&place, points)| Some((points, COLOURS.get(place)?)))
        {
            let ends = points.iter().skip(1).map(|point| point[0]).chain([end]);
            let corners =
                points.iter().zip(ends).flat_map(|(&[start, share], end)| [(start, share), (end, share)]);
            chart.draw_series(LineSeries::new(corners, colour.stroke_width(2)))?;
        }
        Ok(())
    })
}
