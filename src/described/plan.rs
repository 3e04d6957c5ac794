//! Says what kind of input to generate: how long, and with what sort of values.
//!
//! The input is generated from a teacher's description of its form. A site is a place where the
//! description leaves a choice open, such as the `1..9` of `{int 1..9}`. A style says how one value
//! is drawn, such as negative or near zero.

use super::edges::GraphShape;
use super::shapes::InputShape;
use super::styles::Style;
use super::tree::SiteIndex;

/// What one generated input should be like. Whatever is `None` is left to chance.
#[derive(Clone, Copy)]
pub struct DrawPlan {
    pub counts: CountPlan,
    pub number_style: Option<Style>,
    pub character_style: Option<Style>,
    /// How the values of each list or text are arranged, for example in ascending order.
    pub shape: Option<InputShape>,
    pub graph_shape: Option<GraphShape>,
    pub focus: Option<Focus>,
    /// Whether a value is allowed to ignore its style, where a constraint such as `@require a != b`
    /// demands that. A plan that is not flexible gives no input at all in such a conflict.
    pub is_flexible: bool,
}

/// How the counts are chosen, which decide how long the input is.
#[derive(Clone, Copy, PartialEq)]
pub enum CountPlan {
    /// Every count is at or near one end of its range. The style says which end.
    AtEnd(Style),
    /// Every count is small, about 4 to 9, as far as its range allows.
    Short,
    /// Every count is small, even if its range does not allow that. Such an input is never used as
    /// a case. It is only a quick test of whether the rest of the plan can be followed.
    Trial,
    /// Every count is at least half of its maximum.
    Long,
    /// The counts are random, on a scale from 1, which is tiny, to 100, which is large.
    Scaled(u32),
}

/// One site that gets special treatment while the rest of the input is ordinary.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    /// One of the site's values is at an end of its range. The style says which end.
    AtEnd { site: SiteIndex, end: Style },
    /// The site is an `@either`, which has several branches. It nearly always takes this branch.
    Branch { site: SiteIndex, branch: usize },
}

impl DrawPlan {
    /// A plan that leaves everything to chance but the size, which goes from 1 to 100.
    pub const fn random(size: u32) -> Self {
        Self {
            counts: CountPlan::Scaled(size),
            number_style: None,
            character_style: None,
            shape: None,
            graph_shape: None,
            focus: None,
            is_flexible: true,
        }
    }

    /// Whether the plan is for a random case. Only such a plan has `Scaled` counts. Any other plan
    /// tests one named thing, as `all-negative` does.
    pub fn is_random(&self) -> bool {
        matches!(self.counts, CountPlan::Scaled(_))
    }

    /// Whether the plan exists to test one style, as `all-negative` does. An input in which no
    /// choice has that style is then thrown away.
    pub fn requires_style(&self) -> bool {
        // Such a plan exists to test its shape or its focus. Any style is only a preference.
        if self.shape.is_some() || self.focus.is_some() {
            return false;
        }
        // Such a plan exists to test extreme counts, and lets its values ignore their style.
        if matches!(self.counts, CountPlan::AtEnd(_)) && self.is_flexible {
            return false;
        }

        match (self.number_style, self.character_style) {
            (Some(_), None) | (None, Some(_)) => true,
            // A plan with both styles, such as `all-at-most`, is about the input as a whole.
            (Some(_), Some(_)) => false,
            (None, None) => false,
        }
    }
}
