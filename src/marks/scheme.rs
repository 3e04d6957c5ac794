//! The scale of the marks, whether a submission is late, and what that costs.

use super::overrides::Override;
use super::rounding::rounded;
use crate::moment::Moment;
use crate::submission::Arrival;

/// The terms that are about a whole submission, whatever its problems.
#[derive(Clone, Debug, PartialEq)]
pub struct Scheme {
    pub max_score: f64,
    /// In percent of the earned mark, taken once.
    pub late_penalty: f64,
    /// In percent of the earned mark, for each day or part of one.
    pub late_per_day: f64,
    pub due: Option<Moment>,
}

impl Default for Scheme {
    fn default() -> Self {
        Self {
            max_score: 100.0,
            late_penalty: 0.0,
            late_per_day: 0.0,
            due: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lateness {
    pub is_late: bool,
    /// `None` unless both the time and the deadline are known.
    pub days: Option<u32>,
    /// Of the earned mark.
    pub percent: f64,
    /// Whether a penalty may be due that cannot be worked out.
    pub is_in_doubt: bool,
}

/// The terms of lateness that one command gives.
#[derive(Clone, Copy, Default)]
pub struct LateTerms {
    pub due: Option<Moment>,
    pub penalty: Option<f64>,
    pub per_day: Option<f64>,
}

impl Scheme {
    /// What a problem with these points is worth, among problems that have `all_points` together.
    pub fn worth_of(&self, points: f64, all_points: f64) -> f64 {
        rounded(self.max_score * points / all_points)
    }

    /// A term that is not `given` stays as it was `earlier`.
    pub fn set_lateness(&mut self, given: LateTerms, earlier: &Self) {
        self.due = given.due.or(earlier.due);
        self.late_penalty = given.penalty.unwrap_or(earlier.late_penalty);
        self.late_per_day = given.per_day.unwrap_or(earlier.late_per_day);
    }

    /// A known time decides before the platform's flag does, and the teacher's word before both.
    pub fn lateness(
        &self,
        arrival: Arrival,
        teacher: Option<&Override>,
        flags_lateness: bool,
    ) -> Lateness {
        let own_due = teacher.and_then(|own| own.due);
        let handed_in = teacher.and_then(|own| own.handed_in).or(arrival.handed_in);
        let days = handed_in
            .zip(own_due.or(arrival.extension).or(self.due))
            .and_then(|(time, due)| time.days_after(due.in_zone_of(self.due)));
        let is_late = days.map_or(arrival.is_flagged_late, |days| days > 0);
        let is_waived = teacher.is_some_and(|own| own.waive_late);
        // The flag knows nothing of an extension that only the overrides grant.
        let is_charged = is_late && !is_waived && (days.is_some() || own_due.is_none());
        let percent =
            (self.late_penalty + self.late_per_day * f64::from(days.unwrap_or(0))).min(100.0);
        let is_unknown = if is_late {
            self.late_per_day > 0.0 || own_due.is_some()
        } else {
            !flags_lateness
        };
        let has_penalty = self.late_penalty + self.late_per_day > 0.0;
        Lateness {
            is_late,
            days,
            percent: if is_charged { percent } else { 0.0 },
            is_in_doubt: has_penalty && days.is_none() && !is_waived && is_unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn penalties_add_up_to_all_of_the_mark_and_one_that_cannot_be_worked_out_is_in_doubt() {
        let at = |text: &str| text.parse().ok();
        let scheme = Scheme {
            late_penalty: 5.0,
            late_per_day: 10.0,
            due: at("2026-03-01T23:59+01:00"),
            ..Scheme::default()
        };
        let [plain, waived] = [false, true].map(|waive_late| Override {
            waive_late,
            ..Override::default()
        });
        let extended = Override {
            due: at("2026-03-03"),
            ..Override::default()
        };
        for (is_flagged_late, time, teacher, percent, is_in_doubt) in [
            (false, "2026-03-03 09:00", &plain, 25.0, false),
            (false, "2026-05-01 09:00", &plain, 100.0, false),
            (true, "2026-03-03 09:00", &extended, 0.0, false),
            (true, "2026-03-09 09:00", &waived, 0.0, false),
            (false, "2026-03-04 09:00Z", &extended, 15.0, false),
            (true, "", &plain, 5.0, true),
            (true, "", &extended, 0.0, true),
            (false, "", &plain, 0.0, false),
        ] {
            let found = scheme.lateness(
                Arrival {
                    is_flagged_late,
                    handed_in: at(time),
                    extension: None,
                },
                Some(teacher),
                true,
            );
            assert_eq!(
                (found.percent, found.is_in_doubt),
                (percent, is_in_doubt),
                "{time}"
            );
        }
    }
}
