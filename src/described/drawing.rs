//! Makes the choices for one generated input, by a plan.

use super::edges::{self, Edge, GraphShape};
use super::styles::{Shape, Style, uniform};
use super::tree::{Description, Role};
use super::writer::{Choice, Chooser, Place};
use crate::problem::Rng;

/// How many of the latest values a later one may repeat.
const REMEMBERED: usize = 16;

#[derive(Clone, Copy)]
pub struct Plan {
    pub sizes: Sizes,
    /// `None` leaves it to chance, for each site.
    pub values: Option<Style>,
    pub characters: Option<Style>,
    pub shape: Option<Shape>,
    pub outline: Option<GraphShape>,
    pub focus: Option<Focus>,
    /// Whether a constraint may move values away from their style. If not, the plan gives no input.
    pub yields: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    End(Style),
    Short,
    /// Short even where the description is not, which gives no valid input.
    Trial,
    Long,
    /// From 1, tiny, to 100, large.
    Scaled(u32),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    /// One of a site's values is at an end.
    End { site: usize, end: Style },
    /// One branch is taken nearly always.
    Branch { site: usize, branch: usize },
}

/// How one site is drawn throughout an input.
struct Habit {
    style: Style,
    shape: Shape,
    /// The series that `values` were arranged for.
    series: Option<usize>,
    values: Vec<i128>,
    last: Option<i128>,
    /// Whether every value so far is as the shape has it. `None` before the first series.
    is_in_shape: Option<bool>,
    /// How many attempts in a row have blamed it.
    strain: u32,
}

pub struct Drawing<'a> {
    description: &'a Description,
    plan: Plan,
    rng: &'a mut Rng,
    /// One for each site, and one more for the series that the lone values make together.
    habits: Vec<Habit>,
    lone_sites: Vec<usize>,
    recent: Vec<i128>,
    /// The chance, in percent, that a value or a text repeats an earlier one.
    echo: usize,
    has_style: bool,
    has_outline: bool,
    has_focus: bool,
}

impl Plan {
    pub const fn random(size: u32) -> Self {
        let sizes = Sizes::Scaled(size);
        Self {
            sizes,
            values: None,
            characters: None,
            shape: None,
            outline: None,
            focus: None,
            yields: true,
        }
    }
}

impl<'a> Drawing<'a> {
    pub fn new(description: &'a Description, plan: Plan, rng: &'a mut Rng) -> Self {
        let size = if let Sizes::Scaled(size) = plan.sizes {
            size
        } else {
            20
        };
        let is_free = matches!(plan.sizes, Sizes::Scaled(_));
        let shared = rng.percent(70).then(|| Style::any(size, rng));
        let roles = description
            .sites
            .iter()
            .map(|site| &site.role)
            .chain([&Role::Cell]);
        let habit = |role: &Role| {
            let style = match role {
                Role::Character { .. } => plan.characters.or((!is_free).then_some(Style::Uniform)),
                _ => plan.values.or(shared),
            };
            let shape = plan
                .shape
                .unwrap_or_else(|| if is_free { Shape::any(rng) } else { Shape::Any });
            let style = style.unwrap_or_else(|| Style::any(size.max(60), rng));
            Habit {
                style,
                shape,
                series: None,
                values: Vec::new(),
                last: None,
                is_in_shape: None,
                strain: 0,
            }
        };
        let habits = roles.map(habit).collect();
        let is_lone = |site: &usize| {
            !description.sites[*site].is_repeated
                && matches!(description.sites[*site].role, Role::Value { .. })
        };
        let lone_sites = (0..description.sites.len()).filter(is_lone).collect();
        let echo = match plan.shape {
            Some(Shape::Equal) => 100,
            Some(Shape::Ties) => 50,
            _ if is_free => rng.pick(&[0, 0, 25, 50]),
            _ => 0,
        };
        Self {
            description,
            plan,
            rng,
            habits,
            lone_sites,
            recent: Vec::new(),
            echo,
            has_style: false,
            has_outline: false,
            has_focus: false,
        }
    }

    /// Whether the input is what the plan's name says.
    pub fn has_kept_to_the_plan(&self) -> bool {
        let Plan {
            values,
            characters,
            shape,
            outline,
            focus,
            sizes,
            ..
        } = self.plan;
        let styles = values
            .xor(characters)
            .filter(|_| shape.is_none() && focus.is_none());
        let is_styled = styles.is_some() && (!matches!(sizes, Sizes::End(_)) || !self.plan.yields);
        let has_shape = self
            .habits
            .iter()
            .any(|habit| habit.is_in_shape == Some(true));
        (self.has_style || !is_styled)
            && (has_shape || shape.is_none())
            && (self.has_outline || outline.is_none())
            && (self.has_focus || focus.is_none())
    }

    /// Where a constraint keeps a value from the end of its range, it moves in a little further at each attempt.
    fn eased(&mut self, end: Style, choice: &Choice) -> Option<i128> {
        let reach = 1 << (self.habits[choice.site].strain / 6).min(120);
        let inward = match reach > 2 * (choice.high - choice.low) {
            true => self.rng.percent(30).then_some(0)?,
            false => uniform(0, reach, self.rng),
        };
        match end {
            Style::Least(above) => Some(choice.low + above + inward),
            Style::Most(below) => Some(choice.high - below - inward),
            _ => None,
        }
    }

    fn size(&mut self, choice: &Choice) -> i128 {
        let Choice {
            site, low, high, ..
        } = *choice;
        let planned = self.plan.sizes;
        let sizes = match planned {
            _ if !choice.is_blamed => planned,
            Sizes::End(end) if let Some(size) = self.eased(end, choice) => return size,
            _ if !matches!(planned, Sizes::End(_)) && self.rng.percent(50) => planned,
            _ => Sizes::Scaled(self.rng.between(1..=100) as u32),
        };
        match sizes {
            // Equal words have equal lengths.
            _ if let Some(last) = self.habits[site].last.filter(|_| self.echoes(choice)) => last,
            Sizes::End(Style::Most(below)) => high - below,
            Sizes::End(Style::Least(above)) => low + above,
            Sizes::End(_) | Sizes::Short | Sizes::Trial => {
                uniform(4.clamp(low, high), 9.clamp(low, high), self.rng)
            }
            Sizes::Long => uniform(low.max(high - high / 2), high, self.rng),
            Sizes::Scaled(size) => {
                let bits = ((high - low).max(1).ilog2() + 1) * size;
                let reach = ((1 << bits.div_ceil(100)) - 1)
                    .max(2 + i128::from(size) / 3)
                    .min(high - low);
                low + uniform(reach / 4, reach, self.rng)
            }
        }
    }

    fn branch(&mut self, choice: &Choice) -> i128 {
        let is_near_the_end = choice
            .place
            .is_some_and(|place| 10 * place.index >= 9 * place.length);
        let Habit { shape, last, .. } = self.habits[choice.site];
        match (self.plan.focus, last) {
            (Some(Focus::Branch { site, branch }), _)
                if site == choice.site && !is_near_the_end && !choice.is_blamed =>
            {
                self.has_focus = true;
                branch as i128
            }
            (_, Some(last)) if shape != Shape::Any && !choice.is_blamed && self.rng.percent(80) => {
                last
            }
            _ => uniform(choice.low, choice.high, self.rng),
        }
    }

    fn value(&mut self, choice: &Choice) -> i128 {
        let (site, range) = (
            &self.description.sites[choice.site],
            (choice.low, choice.high),
        );
        if choice.is_blamed && self.plan.yields {
            let style = self.habits[choice.site].style;
            if let Some(value) = self.eased(style, choice) {
                return value;
            }
            if matches!(style, Style::Least(_) | Style::Most(_)) || self.rng.percent(60) {
                let drawn = Style::any(50, self.rng).draw(site, range, self.rng);
                return drawn.unwrap_or_else(|| uniform(range.0, range.1, self.rng));
            }
        }
        if let Some(value) = self.in_series(choice) {
            return value;
        }
        if matches!(site.role, Role::Value { .. }) && !self.recent.is_empty() && self.echoes(choice)
        {
            let nudge = if self.plan.shape.is_some() {
                0
            } else {
                self.rng.pick(&[0, 0, 0, 0, 1, -1])
            };
            let earlier = self.rng.pick(&self.recent) + nudge;
            if (range.0..=range.1).contains(&earlier) {
                return earlier;
            }
        }
        self.styled(choice)
    }

    fn echoes(&mut self, choice: &Choice) -> bool {
        self.echo > 0 && !choice.is_blamed && self.rng.percent(self.echo)
    }

    fn styled(&mut self, choice: &Choice) -> i128 {
        let (site, range) = (
            &self.description.sites[choice.site],
            (choice.low, choice.high),
        );
        let drawn = self.habits[choice.site].style.draw(site, range, self.rng);
        let is_character = matches!(site.role, Role::Character { .. });
        self.has_style |= drawn.is_some() && is_character == self.plan.characters.is_some();
        drawn.unwrap_or_else(|| uniform(range.0, range.1, self.rng))
    }

    /// The value that the shape of its series has for it, if the series has one.
    fn in_series(&mut self, choice: &Choice) -> Option<i128> {
        let (
            at,
            Place {
                series,
                index,
                length,
            },
        ) = match choice.place {
            Some(place) => (choice.site, place),
            None => {
                let index = self
                    .lone_sites
                    .iter()
                    .position(|&site| site == choice.site)?;
                let together = self.habits.len() - 1;
                self.habits[together].series.take_if(|_| index == 0);
                (
                    together,
                    Place {
                        series: 0,
                        index,
                        length: self.lone_sites.len(),
                    },
                )
            }
        };
        let is_text = matches!(
            self.description.sites[choice.site].role,
            Role::Character { .. }
        );
        if length < 2 || (self.habits[at].shape == Shape::Any && !(is_text && self.echo > 0)) {
            return None;
        }
        if self.habits[at].series.replace(series) != Some(series) {
            let is_repeated =
                is_text && self.habits[at].values.len() == length && self.echoes(choice);
            if !is_repeated {
                let mut values: Vec<i128> = (0..length).map(|_| self.styled(choice)).collect();
                let habit = &mut self.habits[at];
                let survives = self.description.sites[choice.site]
                    .list
                    .is_none_or(|list| habit.shape.survives(list));
                habit.is_in_shape = Some(
                    habit
                        .shape
                        .arrange(&mut values, (choice.low, choice.high), self.rng)
                        && survives,
                );
                habit.values = values;
            }
        }
        let value = self.habits[at]
            .values
            .get(index)
            .copied()
            .filter(|own| (choice.low..=choice.high).contains(own));
        if value.is_none() {
            self.habits[at].is_in_shape = Some(false);
        }
        value
    }

    /// The end of the range, if this is the choice that the plan puts there.
    fn focused(&mut self, choice: &Choice) -> Option<i128> {
        let Some(Focus::End { site, end }) = self.plan.focus else {
            return None;
        };
        let left = choice.place.map_or(1, |place| place.length - place.index);
        let is_due = choice.place.is_none() || !self.has_focus;
        if site != choice.site || !is_due || self.rng.below(left) > 0 {
            return None;
        }
        self.has_focus = true;
        end.draw(
            &self.description.sites[site],
            (choice.low, choice.high),
            self.rng,
        )
    }
}

impl Chooser for Drawing<'_> {
    fn number(&mut self, choice: &Choice) -> i128 {
        let role = &self.description.sites[choice.site].role;
        let strain = &mut self.habits[choice.site].strain;
        *strain = if choice.is_blamed { *strain + 1 } else { 0 };
        let value = match role {
            _ if let Some(end) = self.focused(choice) => end,
            Role::Size => self.size(choice),
            Role::Branch { .. } => self.branch(choice),
            Role::Value { .. } | Role::Character { .. } => self.value(choice),
            Role::Cell | Role::Edges { .. } if self.rng.percent(30) => {
                self.rng.pick(&[choice.low, choice.high])
            }
            Role::Cell | Role::Edges { .. } => uniform(choice.low, choice.high, self.rng),
        };
        self.habits[choice.site].last = Some(value);
        if self.echo > 0 && matches!(role, Role::Value { .. }) {
            self.recent.truncate(REMEMBERED - 1);
            self.recent.insert(0, value);
        }
        value
    }

    fn edges(&mut self, _: usize, nodes: usize, count: usize) -> Vec<Edge> {
        self.has_outline = true;
        let any = [
            GraphShape::Any,
            GraphShape::Any,
            GraphShape::Any,
            GraphShape::Any,
            GraphShape::Path,
            GraphShape::Star,
        ];
        edges::drawn(
            self.plan.outline.unwrap_or_else(|| self.rng.pick(&any)),
            nodes,
            count,
            self.rng,
        )
    }

    fn varies(&self) -> bool {
        true
    }

    fn longest(&self) -> i128 {
        if self.plan.sizes == Sizes::Trial {
            12
        } else {
            i128::MAX
        }
    }
}
