//! What is remembered about each site while one random input is generated.
//!
//! The input is generated from a teacher's description of its form. These words are used here:
//!
//! - A *site* is a place where the description leaves a value open, such as `{int 1..9}`.
//! - A *style* says how one value is drawn, such as near zero.
//! - A *series* is a list, a text or a repeated block.
//! - A *shape* says how the values of a series are arranged, such as in ascending order.
//! - The *plan* says what this input should be like. It can fix the styles and the shape.
//! - The *size* of an input goes from 1 (tiny) to 100 (large).
//!
//! A site keeps its style and shape throughout an input, since an input with a pattern finds more
//! mistakes than pure noise.

use super::plan::{CountPlan, DrawPlan};
use super::shapes::InputShape;
use super::styles::Style;
use super::tree::Site;
use crate::problem::Rng;

/// The chance that all the numbers of an input are drawn in one style.
const SHARED_STYLE_PERCENT: usize = 70;
/// The size that is assumed when the plan names none.
const DEFAULT_SIZE: u32 = 20;
/// A site that draws a style of its own treats the input as at least this large. A larger size
/// makes styles with large values likelier, so even small inputs often get some large values.
const MIN_SIZE_FOR_SEPARATE_STYLE: u32 = 60;

pub struct SiteState {
    /// How each value is drawn.
    pub style: Style,
    /// How the values of each list, text or repeat are arranged.
    pub shape: InputShape,
    /// The values for a whole series, which are drawn and arranged when the series starts.
    pub arranged_values: Vec<i128>,
    /// The id of the series that `arranged_values` belong to.
    pub arranged_series: Option<usize>,
    /// Whether the values of the latest series have followed the shape so far.
    pub is_in_shape: bool,
    pub last_value: Option<i128>,
    /// How many times in a row the choice was made again because a constraint on it failed.
    pub times_blamed: u32,
}

/// Gives each site its style and shape. The list ends with one extra state, which the numbers
/// outside any series share. That lets a line such as `a b c` have a shape too.
pub fn draw_site_states(sites: &[Site], plan: &DrawPlan, rng: &mut Rng) -> Vec<SiteState> {
    let size = match plan.counts {
        CountPlan::Scaled(size) => size,
        _ => DEFAULT_SIZE,
    };
    let shared_style = if rng.percent_chance(SHARED_STYLE_PERCENT) {
        Some(Style::random(size, rng))
    } else {
        None
    };

    let number_style = plan.number_style.or(shared_style);
    // A plan that is not random tests one named thing, such as `all-negative`. Its characters are
    // drawn uniformly, unless it names a style for them. In a random plan the style stays `None`,
    // so that each site draws a style of its own.
    let character_style = match plan.character_style {
        None if !plan.is_random() => Some(Style::Uniform),
        planned_style => planned_style,
    };

    let mut states = Vec::with_capacity(sites.len() + 1);
    for site in sites {
        let fixed_style = if site.is_character() {
            character_style
        } else {
            number_style
        };
        states.push(draw_state(fixed_style, plan, size, rng));
    }
    // This is the extra state, for the numbers outside any series.
    states.push(draw_state(number_style, plan, size, rng));
    states
}

/// Makes one site's state, and draws the shape and the style unless they are already fixed.
fn draw_state(fixed_style: Option<Style>, plan: &DrawPlan, size: u32, rng: &mut Rng) -> SiteState {
    let shape = match plan.shape {
        Some(shape) => shape,
        None if plan.is_random() => InputShape::random(rng),
        None => InputShape::Any,
    };
    let style = match fixed_style {
        Some(style) => style,
        None => Style::random(size.max(MIN_SIZE_FOR_SEPARATE_STYLE), rng),
    };

    SiteState {
        style,
        shape,
        arranged_values: Vec::new(),
        arranged_series: None,
        is_in_shape: false,
        last_value: None,
        times_blamed: 0,
    }
}
