//! Reads a grade reduction, which is what a failed case costs in VPL.

use anyhow::{Context, Result};

use crate::import::exercise::parse_points;
use crate::import::notes::quote;

#[derive(Clone, Copy)]
pub enum Reduction {
    Percent(f64),
    Points(f64),
}

impl Reduction {
    pub fn parse(value: &str) -> Result<Self> {
        let reduction = match value.strip_suffix('%') {
            Some(percent) => parse_points(percent).map(Self::Percent),
            None => parse_points(value).map(Self::Points),
        };
        reduction.with_context(|| {
            format!(
                "{} is no grade reduction; write one such as `2.5` or `25%`",
                quote(value)
            )
        })
    }
}
