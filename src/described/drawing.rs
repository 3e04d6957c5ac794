//! Makes the random choices for one generated input, following a plan.
//!
//! A site is a place in the description of the input at which a number is chosen. A series is a
//! list, a text or a repeat. When a constraint fails, the sites that it depends on are blamed, and
//! their numbers are chosen again. A style says how one value is drawn, such as near zero. A shape
//! says how a series is arranged, such as in ascending order.
//!
//! A seed must always give the same input, so never change the number or order of the draws.

use super::chooser::{Chooser, Question, SeriesPosition};
use super::edges::{Edge, GraphShape, draw_edges};
use super::interval::Interval;
use super::plan::{DrawPlan, Focus, SizePlan};
use super::shapes::Shape;
use super::site_state::{SiteState, draw_site_states};
use super::styles::{Style, draw_nudge};
use super::tree::{Description, Site, SiteKind};
use crate::problem::Rng;

/// How many of the latest values a later value may repeat.
const MAX_RECENT_VALUES: usize = 16;
/// The counts of a short input.
const SHORT_COUNTS: Interval = Interval::new(4, 9);
/// The length to which a trial input's series are cut.
const TRIAL_LENGTH_LIMIT: i128 = 12;
/// After so many failed attempts, a value may move twice as far from the end of its range.
const ATTEMPTS_PER_DOUBLING: u32 = 6;
/// More doublings than this could overflow an `i128`.
const MAX_DOUBLINGS: u32 = 120;
/// The middle of the scale of sizes, which goes from 1 to 100.
const MEDIUM_SIZE: u32 = 50;

/// A random input picks one of these as its chance of repeating a value. Half never repeat any.
const REPEAT_PERCENTS: [usize; 4] = [0, 0, 25, 50];
/// The chance that a grid's marker, such as a start `S`, goes into the first or last row or column.
const BORDER_PERCENT: usize = 30;
/// The chance that a site with a shape takes the same branch as last time, which gives runs.
const SAME_BRANCH_PERCENT: usize = 80;
/// The chance that a blamed count still follows the plan.
const KEEP_SIZE_PLAN_PERCENT: usize = 50;
/// The chance that a blamed value is drawn in another style.
const CHANGE_STYLE_PERCENT: usize = 60;
/// The chance that a value goes back to the end of its range after the whole range was tried.
const RETRY_END_PERCENT: usize = 30;

pub struct RandomChooser<'a> {
    sites: &'a [Site],
    plan: DrawPlan,
    rng: &'a mut Rng,
    /// A state for each site, and a last one for the series that the lone sites make together.
    states: Vec<SiteState>,
    /// The sites of the numbers that stand outside any list or repeat.
    lone_sites: Vec<usize>,
    /// The latest values, the newest first.
    recent_values: Vec<i128>,
    /// The chance that a value or a text repeats an earlier one.
    repeat_percent: usize,

    // These record which of the plan's demands the input has met so far.
    has_used_style: bool,
    has_drawn_graph: bool,
    has_met_focus: bool,
}

impl Chooser for RandomChooser<'_> {
    fn choose_number(&mut self, question: &Question) -> i128 {
        let state = &mut self.states[question.site];
        if question.is_blamed {
            state.times_blamed += 1;
        } else {
            state.times_blamed = 0;
        }

        let value = match self.focused_end(question) {
            Some(end) => end,
            None => self.choose_by_kind(question),
        };

        self.states[question.site].last_value = Some(value);
        if self.repeat_percent > 0 && self.sites[question.site].is_value() {
            self.recent_values.truncate(MAX_RECENT_VALUES - 1);
            self.recent_values.insert(0, value);
        }
        value
    }

    fn choose_edges(&mut self, _site: usize, node_count: usize, edge_count: usize) -> Vec<Edge> {
        self.has_drawn_graph = true;
        let shape = match self.plan.graph_shape {
            Some(shape) => shape,
            None => GraphShape::random(self.rng),
        };
        draw_edges(shape, node_count, edge_count, self.rng)
    }

    fn is_random(&self) -> bool {
        true
    }

    fn length_limit(&self) -> i128 {
        match self.plan.sizes {
            SizePlan::Trial => TRIAL_LENGTH_LIMIT,
            _ => i128::MAX,
        }
    }
}

impl<'a> RandomChooser<'a> {
    pub fn new(description: &'a Description, plan: DrawPlan, rng: &'a mut Rng) -> Self {
        let sites = &description.sites;
        let states = draw_site_states(sites, &plan, rng);
        let lone_sites = (0..sites.len())
            .filter(|&site| sites[site].is_value() && !sites[site].is_repeated)
            .collect();
        let repeat_percent = match plan.shape {
            Some(Shape::Equal) => 100,
            Some(Shape::Ties) => 50,
            _ if plan.is_random() => rng.pick(&REPEAT_PERCENTS),
            _ => 0,
        };

        Self {
            sites,
            plan,
            rng,
            states,
            lone_sites,
            recent_values: Vec::new(),
            repeat_percent,
            has_used_style: false,
            has_drawn_graph: false,
            has_met_focus: false,
        }
    }

    /// Whether the finished input has everything that the plan asked for.
    pub fn has_followed_plan(&self) -> bool {
        let has_shape = self.states.iter().any(|state| state.is_in_shape);

        let lacks_style = self.plan.requires_style() && !self.has_used_style;
        let lacks_shape = self.plan.shape.is_some() && !has_shape;
        let lacks_graph = self.plan.graph_shape.is_some() && !self.has_drawn_graph;
        let lacks_focus = self.plan.focus.is_some() && !self.has_met_focus;
        !(lacks_style || lacks_shape || lacks_graph || lacks_focus)
    }

    /// Returns an end of the range, if the plan's focus wants this very number there.
    fn focused_end(&mut self, question: &Question) -> Option<i128> {
        let Some(Focus::AtEnd { site, end }) = self.plan.focus else {
            return None;
        };
        if site != question.site {
            return None;
        }

        // In a series only one item goes to the end, and every item has the same chance.
        let items_left = match question.position {
            Some(_) if self.has_met_focus => return None,
            Some(position) => position.length - position.index,
            None => 1,
        };
        let is_this_item = self.rng.below(items_left) == 0;
        if !is_this_item {
            return None;
        }

        self.has_met_focus = true;
        end.draw(&self.sites[site], question.allowed, self.rng)
    }

    fn choose_by_kind(&mut self, question: &Question) -> i128 {
        let allowed = question.allowed;
        match self.sites[question.site].kind {
            SiteKind::Size => self.choose_size(question),
            SiteKind::Branch { .. } => self.choose_branch(question),
            SiteKind::Value { .. } | SiteKind::Character { .. } => self.choose_value(question),
            SiteKind::Cell | SiteKind::Edges { .. } => {
                let is_on_border = self.rng.percent_chance(BORDER_PERCENT);
                if is_on_border {
                    self.rng.pick(&[allowed.low, allowed.high])
                } else {
                    allowed.draw_uniformly(self.rng)
                }
            }
        }
    }

    fn choose_size(&mut self, question: &Question) -> i128 {
        let mut size_plan = self.plan.sizes;
        if question.is_blamed {
            if let SizePlan::AtEnd(end) = size_plan {
                if let Some(size) = self.move_in_from_end(end, question) {
                    return size;
                }
                size_plan = random_size_plan(self.rng);
            } else if !self.rng.percent_chance(KEEP_SIZE_PLAN_PERCENT) {
                size_plan = random_size_plan(self.rng);
            }
        }

        // A text can only repeat an earlier text if it has the same length.
        if let Some(last_size) = self.states[question.site].last_value
            && self.decide_to_repeat(question)
        {
            return last_size;
        }
        draw_size(size_plan, question.allowed, self.rng)
    }

    fn choose_branch(&mut self, question: &Question) -> i128 {
        if question.is_blamed {
            return question.allowed.draw_uniformly(self.rng);
        }

        // A run of one branch stops near the end, so that the other branches can show its effect.
        if let Some(Focus::Branch { site, branch }) = self.plan.focus
            && site == question.site
            && !question.position.is_some_and(is_in_last_tenth)
        {
            self.has_met_focus = true;
            return branch as i128;
        }

        let state = &self.states[question.site];
        if let Some(last_branch) = state.last_value
            && state.shape != Shape::Any
            && self.rng.percent_chance(SAME_BRANCH_PERCENT)
        {
            return last_branch;
        }
        question.allowed.draw_uniformly(self.rng)
    }

    /// Chooses a number of the input, or the index of a character.
    fn choose_value(&mut self, question: &Question) -> i128 {
        if let Some(value) = self.value_after_failure(question) {
            return value;
        }
        if let Some(value) = self.value_from_shape(question) {
            return value;
        }
        if let Some(value) = self.value_from_recent(question) {
            return value;
        }
        self.draw_in_style(question)
    }

    /// May give a blamed site a value outside its style, if the plan allows that.
    fn value_after_failure(&mut self, question: &Question) -> Option<i128> {
        if !question.is_blamed || !self.plan.is_flexible {
            return None;
        }
        let style = self.states[question.site].style;
        if let Some(value) = self.move_in_from_end(style, question) {
            return Some(value);
        }

        let changes_style = style.is_at_an_end() || self.rng.percent_chance(CHANGE_STYLE_PERCENT);
        if !changes_style {
            return None;
        }
        let other_style = Style::random(MEDIUM_SIZE, self.rng);
        let value = other_style.draw(&self.sites[question.site], question.allowed, self.rng);
        Some(value.unwrap_or_else(|| question.allowed.draw_uniformly(self.rng)))
    }

    /// Draws a value near an end of the range, when a constraint keeps it from the end itself. The
    /// value may move further in with each failed attempt. Returns `None` if the style names no
    /// end. It also usually returns `None` once the whole range has been tried.
    fn move_in_from_end(&mut self, style: Style, question: &Question) -> Option<i128> {
        let doublings = self.states[question.site].times_blamed / ATTEMPTS_PER_DOUBLING;
        let max_distance: i128 = 1 << doublings.min(MAX_DOUBLINGS);
        let has_tried_whole_range = max_distance > 2 * question.allowed.width();

        let distance = if has_tried_whole_range {
            let tries_end_again = self.rng.percent_chance(RETRY_END_PERCENT);
            if !tries_end_again {
                return None;
            }
            0
        } else {
            Interval::new(0, max_distance).draw_uniformly(self.rng)
        };

        match style {
            Style::AboveLeast(offset) => Some(question.allowed.low + offset + distance),
            Style::BelowGreatest(offset) => Some(question.allowed.high - offset - distance),
            _ => None,
        }
    }

    /// Gives the value that was arranged for this position, if its series has a shape.
    fn value_from_shape(&mut self, question: &Question) -> Option<i128> {
        let state_index = match question.position {
            Some(_) => question.site,
            None => self.lone_state_index(),
        };
        let position = match question.position {
            Some(position) => position,
            None => self.position_among_lone_sites(question.site)?,
        };
        let has_shape = self.states[state_index].shape != Shape::Any;
        let may_repeat_text = self.sites[question.site].is_character() && self.repeat_percent > 0;
        if position.length < 2 || !(has_shape || may_repeat_text) {
            return None;
        }

        let is_new_series = self.states[state_index].arranged_series != Some(position.series_id);
        if is_new_series {
            self.states[state_index].arranged_series = Some(position.series_id);
            self.arrange_series(state_index, position.length, question);
        }

        let state = &mut self.states[state_index];
        match state.arranged_values.get(position.index) {
            Some(&value) if question.allowed.contains(value) => Some(value),
            _ => {
                state.is_in_shape = false;
                None
            }
        }
    }

    fn lone_state_index(&self) -> usize {
        self.states.len() - 1
    }

    /// Treats the lone numbers as one series, so that `a b c` can be ascending or all equal too.
    fn position_among_lone_sites(&mut self, site: usize) -> Option<SeriesPosition> {
        let index = self
            .lone_sites
            .iter()
            .position(|&lone_site| lone_site == site)?;
        if index == 0 {
            // A new attempt has begun, so the values must be arranged afresh.
            let state_index = self.lone_state_index();
            self.states[state_index].arranged_series = None;
        }
        Some(SeriesPosition {
            series_id: 0,
            index,
            length: self.lone_sites.len(),
        })
    }

    /// Draws the values of a whole series and puts them into shape. A text may instead keep the
    /// characters of the text before it.
    fn arrange_series(&mut self, state_index: usize, length: usize, question: &Question) {
        let site = &self.sites[question.site];
        let has_same_length = self.states[state_index].arranged_values.len() == length;
        if site.is_character() && has_same_length && self.decide_to_repeat(question) {
            return;
        }

        let mut values: Vec<i128> = (0..length).map(|_| self.draw_in_style(question)).collect();
        let state = &mut self.states[state_index];
        let took_shape = state.shape.arrange(&mut values, question.allowed, self.rng);
        let keeps_shape = site.list.is_none_or(|list| state.shape.survives_in(list));
        state.is_in_shape = took_shape && keeps_shape;
        state.arranged_values = values;
    }

    /// Sometimes repeats a recent number, or gives a neighbour of it.
    fn value_from_recent(&mut self, question: &Question) -> Option<i128> {
        let can_repeat = self.sites[question.site].is_value() && !self.recent_values.is_empty();
        if !can_repeat || !self.decide_to_repeat(question) {
            return None;
        }

        // A plan with a shape, such as all equal, needs exact repeats.
        let nudge = if self.plan.shape.is_some() {
            0
        } else {
            draw_nudge(self.rng)
        };
        let value = self.rng.pick(&self.recent_values) + nudge;
        question.allowed.contains(value).then_some(value)
    }

    /// Decides at random whether this choice repeats an earlier one.
    fn decide_to_repeat(&mut self, question: &Question) -> bool {
        self.repeat_percent > 0
            && !question.is_blamed
            && self.rng.percent_chance(self.repeat_percent)
    }

    /// Draws a value in the site's style, or uniformly if the style gives no allowed value.
    fn draw_in_style(&mut self, question: &Question) -> i128 {
        let site = &self.sites[question.site];
        let style = self.states[question.site].style;
        let Some(value) = style.draw(site, question.allowed, self.rng) else {
            return question.allowed.draw_uniformly(self.rng);
        };

        // Only a character counts for a plan about characters, and only a number for other plans.
        let is_plan_about_characters = self.plan.character_style.is_some();
        if site.is_character() == is_plan_about_characters {
            self.has_used_style = true;
        }
        value
    }
}

fn is_in_last_tenth(position: SeriesPosition) -> bool {
    10 * position.index >= 9 * position.length
}

fn random_size_plan(rng: &mut Rng) -> SizePlan {
    SizePlan::Scaled(rng.between(1..=100) as u32)
}

fn draw_size(size_plan: SizePlan, allowed: Interval, rng: &mut Rng) -> i128 {
    match size_plan {
        SizePlan::AtEnd(Style::BelowGreatest(distance)) => allowed.high - distance,
        SizePlan::AtEnd(Style::AboveLeast(distance)) => allowed.low + distance,
        SizePlan::AtEnd(_) | SizePlan::Short | SizePlan::Trial => {
            let fewest = allowed.clamp(SHORT_COUNTS.low);
            let most = allowed.clamp(SHORT_COUNTS.high);
            Interval::new(fewest, most).draw_uniformly(rng)
        }
        SizePlan::Long => {
            let half_rounded_up = allowed.high - allowed.high / 2;
            Interval::new(allowed.low.max(half_rounded_up), allowed.high).draw_uniformly(rng)
        }
        SizePlan::Scaled(percent) => draw_scaled_size(percent, allowed, rng),
    }
}

/// Draws a count about `percent` of the way through its range, measured in digits and not in value.
/// Halfway from 1 to a million is therefore about a thousand.
fn draw_scaled_size(percent: u32, allowed: Interval, rng: &mut Rng) -> i128 {
    let bits = (allowed.bits_of_width() * percent).div_ceil(100);
    let distance_by_digits: i128 = (1 << bits) - 1;
    // In a narrow range the digits alone would leave nearly every count at its least.
    let distance_by_value = 2 + i128::from(percent) / 3;

    let max_distance = distance_by_digits
        .max(distance_by_value)
        .min(allowed.width());
    allowed.low + Interval::new(max_distance / 4, max_distance).draw_uniformly(rng)
}
