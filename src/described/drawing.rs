//! Makes the random choices for one generated input, following a plan such as "all negative".
//!
//! The input is generated from a teacher's description of its form. These words are used here:
//!
//! - A site is a place where the description leaves a choice open, such as `{int 1..9}`.
//! - A series is a list, a text or a repeat. A lone site is a number outside any series.
//! - A style says how one value is drawn, such as near zero.
//! - A shape says how the values of a series are arranged, such as in ascending order.
//! - A plan's focus is one site that gets special treatment, as in "`n` at its greatest".
//! - A count is a number that decides how long a series is.
//! - A site is blamed when a constraint that depends on it fails. Its choice is then made again.
//!
//! A seed must always give the same input, so never change the number or order of the draws.

use super::chooser::{Chooser, Question, SeriesPosition};
use super::counts::{draw_count, random_count_plan};
use super::edges::{Edge, GraphShape, draw_edges};
use super::interval::Interval;
use super::plan::{CountPlan, DrawPlan, Focus};
use super::shapes::InputShape;
use super::site_state::{SiteState, draw_site_states};
use super::styles::{Style, draw_nudge};
use super::tree::{Description, Site, SiteIndex, SiteKind};
use crate::problem::Rng;

/// How many of the latest numbers a later number may repeat.
const MAX_RECENT_NUMBERS: usize = 16;
/// The length to which a trial input's series are cut. A trial input only serves to find out
/// quickly whether a plan can be followed.
const TRIAL_LENGTH_LIMIT: i128 = 12;
/// After this many failed attempts, a value may move twice as far from the end of its range.
const ATTEMPTS_PER_DOUBLING: u32 = 6;
/// More doublings than this could overflow an `i128`.
const MAX_DOUBLINGS: u32 = 120;
/// The middle of the scale of sizes, which goes from 1 to 100.
const MEDIUM_SIZE: u32 = 50;

/// A random input picks one of these as its chance of repeating a value. So half of all random
/// inputs repeat nothing on purpose.
const REPEAT_PERCENTS: [usize; 4] = [0, 0, 25, 50];
/// The chance of repeating a value if the plan wants all values to be equal.
const REPEAT_PERCENT_FOR_EQUAL: usize = 100;
/// The chance of repeating a value if the plan wants some values to be equal.
const REPEAT_PERCENT_FOR_TIES: usize = 50;
/// The chance that a grid's marker, such as a start `S`, goes into the first or last row or column.
const BORDER_PERCENT: usize = 30;
/// The chance that a choice among branches (`@either`) takes the same branch as last time, unless
/// its shape is `Any`. This gives runs of one branch, such as several `add` commands in a row.
const SAME_BRANCH_PERCENT: usize = 80;
/// The chance that a blamed count still follows the plan.
const KEEP_COUNT_PLAN_PERCENT: usize = 50;
/// The chance that a blamed value is drawn in another style.
const CHANGE_STYLE_PERCENT: usize = 60;
/// The chance that a blamed value tries the end of its range again, once moving ever farther from
/// that end has not helped.
const RETRY_END_PERCENT: usize = 30;
/// The lone sites are treated as one series, which has this id.
const LONE_SERIES_ID: usize = 0;

pub struct RandomChooser<'a> {
    sites: &'a [Site],
    plan: DrawPlan,
    rng: &'a mut Rng,
    /// A state for each site. One more state follows at the end, which all the lone sites share.
    states: Vec<SiteState>,
    /// The sites of the numbers that stand outside any list or repeat.
    lone_sites: Vec<SiteIndex>,
    /// The latest numbers, the newest first.
    recent_numbers: Vec<i128>,
    /// The chance that a value or a text repeats an earlier one.
    repeat_percent: usize,

    // These record which of the plan's demands the input has met so far.
    has_used_style: bool,
    has_drawn_graph: bool,
    has_met_focus: bool,
}

impl Chooser for RandomChooser<'_> {
    /// Makes one choice. The `question` names the site and the range of values that it allows.
    fn choose(&mut self, question: &Question) -> i128 {
        let state = &mut self.states[question.site];
        if question.is_blamed {
            state.times_blamed += 1;
        } else {
            state.times_blamed = 0;
        }

        let value = match self.extreme_for_focus(question) {
            Some(extreme_value) => extreme_value,
            None => self.choose_by_kind(question),
        };

        self.states[question.site].last_value = Some(value);
        if self.repeat_percent > 0 && self.sites[question.site].is_number() {
            self.recent_numbers.truncate(MAX_RECENT_NUMBERS - 1);
            self.recent_numbers.insert(0, value);
        }
        value
    }

    fn choose_edges(
        &mut self,
        _site: SiteIndex,
        node_count: usize,
        edge_count: usize,
    ) -> Vec<Edge> {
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
        match self.plan.counts {
            CountPlan::Trial => TRIAL_LENGTH_LIMIT,
            _ => i128::MAX,
        }
    }
}

impl<'a> RandomChooser<'a> {
    pub fn new(description: &'a Description, plan: DrawPlan, rng: &'a mut Rng) -> Self {
        let sites = &description.sites;
        let states = draw_site_states(sites, &plan, rng);
        let lone_sites = (0..sites.len())
            .filter(|&site| sites[site].is_number() && !sites[site].is_repeated)
            .collect();
        let repeat_percent = match plan.shape {
            Some(InputShape::Equal) => REPEAT_PERCENT_FOR_EQUAL,
            Some(InputShape::Ties) => REPEAT_PERCENT_FOR_TIES,
            _ if plan.is_random() => rng.pick(&REPEAT_PERCENTS),
            _ => 0,
        };

        Self {
            sites,
            plan,
            rng,
            states,
            lone_sites,
            recent_numbers: Vec::new(),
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
        let lacks_something = lacks_style || lacks_shape || lacks_graph || lacks_focus;
        !lacks_something
    }

    /// Returns the least or the greatest allowed value, if the plan's focus asks for that at this
    /// choice.
    fn extreme_for_focus(&mut self, question: &Question) -> Option<i128> {
        let Some(Focus::AtEnd {
            site,
            end: end_style,
        }) = self.plan.focus
        else {
            return None;
        };
        if site != question.site {
            return None;
        }

        // Only one item of a series gets the extreme value. Each item is chosen with a chance of
        // one in `items_left`, which makes all positions equally likely.
        let items_left = match question.position {
            Some(_) if self.has_met_focus => return None,
            Some(position) => position.length - position.index,
            None => 1,
        };
        let is_chosen_item = self.rng.below(items_left) == 0;
        if !is_chosen_item {
            return None;
        }

        self.has_met_focus = true;
        end_style.draw(&self.sites[site], question.allowed, self.rng)
    }

    fn choose_by_kind(&mut self, question: &Question) -> i128 {
        let allowed = question.allowed;
        match self.sites[question.site].kind {
            SiteKind::Count => self.choose_count(question),
            SiteKind::Branch { .. } => self.choose_branch(question),
            SiteKind::Number { .. } | SiteKind::Character { .. } => self.choose_value(question),
            // This chooses a row or a column of a grid. `Edges` is listed only to complete the
            // match, since a graph's edges are drawn by `choose_edges`.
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

    fn choose_count(&mut self, question: &Question) -> i128 {
        // If the planned count broke a constraint, a nearby count or a random plan is tried
        // instead.
        let mut count_plan = self.plan.counts;
        if question.is_blamed {
            if let CountPlan::AtEnd(end_style) = count_plan {
                if let Some(count) = self.draw_near_end(end_style, question) {
                    return count;
                }
                count_plan = random_count_plan(self.rng);
            } else if !self.rng.percent_chance(KEEP_COUNT_PLAN_PERCENT) {
                count_plan = random_count_plan(self.rng);
            }
        }

        // The last count is sometimes repeated, since two texts can only be equal if their lengths
        // are.
        if let Some(last_count) = self.states[question.site].last_value
            && self.decide_to_repeat(question)
        {
            return last_count;
        }
        draw_count(count_plan, question.allowed, self.rng)
    }

    fn choose_branch(&mut self, question: &Question) -> i128 {
        if question.is_blamed {
            return question.allowed.draw_uniformly(self.rng);
        }

        // A plan may focus on one branch, which is then taken in all but the last tenth of the
        // series. That tenth is left to chance. After many `add` commands, for example, a few
        // `find` commands must follow to show what was added.
        if let Some(Focus::Branch { site, branch }) = self.plan.focus
            && site == question.site
            && !question.position.is_some_and(is_in_last_tenth)
        {
            self.has_met_focus = true;
            return branch as i128;
        }

        let state = &self.states[question.site];
        if let Some(last_branch) = state.last_value
            && state.shape != InputShape::Any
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

    /// Returns a value outside the planned style, if the site is blamed and the plan allows that.
    /// `None` means that the value should be drawn as usual.
    fn value_after_failure(&mut self, question: &Question) -> Option<i128> {
        if !question.is_blamed || !self.plan.is_flexible {
            return None;
        }
        let style = self.states[question.site].style;
        if let Some(value) = self.draw_near_end(style, question) {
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

    /// Draws a value near an end of the range, because a constraint forbids the end itself. With
    /// `a != b`, for example, both cannot be at their least. The distance from the end grows as
    /// more attempts fail.
    ///
    /// Returns `None` if `style` does not aim at an end of the range. Once the distance has grown
    /// to twice the width of the range, this mostly gives up and returns `None` too.
    fn draw_near_end(&mut self, style: Style, question: &Question) -> Option<i128> {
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

        // The style is only looked at after the draws. Returning earlier would skip those draws,
        // and so change every later number that the seed gives.
        match style {
            Style::AboveLeast(offset) => Some(question.allowed.low + offset + distance),
            Style::BelowGreatest(offset) => Some(question.allowed.high - offset - distance),
            _ => None,
        }
    }

    /// Gives the value that was arranged for this position, if its series has a shape.
    fn value_from_shape(&mut self, question: &Question) -> Option<i128> {
        let is_in_series = question.position.is_some();
        let state_index = if is_in_series {
            question.site
        } else {
            self.lone_state_index()
        };
        let position = match question.position {
            Some(position) => position,
            None => self.position_among_lone_sites(question.site)?,
        };

        // The whole series is drawn in advance if it has a shape. So is a text that a later text
        // may repeat, since its characters must be remembered.
        let has_shape = self.states[state_index].shape != InputShape::Any;
        let may_repeat_text = self.sites[question.site].is_character() && self.repeat_percent > 0;
        let is_drawn_in_advance = position.length > 1 && (has_shape || may_repeat_text);
        if !is_drawn_in_advance {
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
            // The range may have changed since the series was arranged, as with `{int a..9}`.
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
    fn position_among_lone_sites(&mut self, site: SiteIndex) -> Option<SeriesPosition> {
        let index = self
            .lone_sites
            .iter()
            .position(|&lone_site| lone_site == site)?;
        if index == 0 {
            // The first lone site is only reached at the start of an attempt to write the input.
            // Each attempt needs newly arranged values.
            let state_index = self.lone_state_index();
            self.states[state_index].arranged_series = None;
        }
        Some(SeriesPosition {
            series_id: LONE_SERIES_ID,
            index,
            length: self.lone_sites.len(),
        })
    }

    /// Draws the values of a whole series and puts them into shape. A text sometimes keeps the
    /// values of the previous text instead, so that the two texts are equal.
    fn arrange_series(&mut self, state_index: usize, length: usize, question: &Question) {
        let site = &self.sites[question.site];
        let has_same_length = self.states[state_index].arranged_values.len() == length;
        if site.is_character() && has_same_length && self.decide_to_repeat(question) {
            return;
        }

        let mut values: Vec<i128> = (0..length).map(|_| self.draw_in_style(question)).collect();
        let state = &mut self.states[state_index];
        let took_shape = state.shape.arrange(&mut values, question.allowed, self.rng);
        // A list that is declared `sorted` or `distinct` is rearranged later, which may undo the
        // shape.
        let keeps_shape = site.list.is_none_or(|list| state.shape.survives_in(list));
        state.is_in_shape = took_shape && keeps_shape;
        state.arranged_values = values;
    }

    /// Sometimes repeats a recent number, or gives a neighbour of it.
    fn value_from_recent(&mut self, question: &Question) -> Option<i128> {
        let can_repeat = self.sites[question.site].is_number() && !self.recent_numbers.is_empty();
        if !can_repeat || !self.decide_to_repeat(question) {
            return None;
        }

        // The nudge is -1, 0 or 1. A plan with a shape, such as all equal, needs exact repeats.
        let nudge = if self.plan.shape.is_some() {
            0
        } else {
            draw_nudge(self.rng)
        };
        let value = self.rng.pick(&self.recent_numbers) + nudge;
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

        // The value counts towards the plan only if it is of the kind that the plan is about. A
        // plan with a style for characters is about characters. Any other plan is about numbers.
        let is_plan_about_characters = self.plan.character_style.is_some();
        let meets_plan = if is_plan_about_characters {
            site.is_character()
        } else {
            !site.is_character()
        };
        if meets_plan {
            self.has_used_style = true;
        }
        value
    }
}

fn is_in_last_tenth(position: SeriesPosition) -> bool {
    10 * position.index >= 9 * position.length
}
