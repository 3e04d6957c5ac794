//! The marking scheme of an assignment: its highest mark, its deadline and what lateness costs.
//!
//! A submission can be known to be late in two ways. Either its time is known, or the learning
//! platform that it was downloaded from has flagged it as late.

use super::overrides::Override;
use super::rounding::round_points;
use super::rubric::RubricPart;
use crate::moment::{Moment, Zone};
use crate::submission::Arrival;

/// The settings that apply to a whole submission, however many problems it has.
#[derive(Clone, Debug, PartialEq)]
pub struct Scheme {
    pub max_score: f64,
    /// The parts of the highest mark that a marker gives. The cases share the rest.
    pub rubric: Vec<RubricPart>,
    /// The percentage of the earned mark that a late submission loses, however late it is.
    pub late_penalty: f64,
    /// The percentage of the earned mark that is lost for each late day, or part of a day.
    pub late_per_day: f64,
    pub due: Option<Moment>,
    /// The zone of the times that name none, whose wall clock counts the days.
    pub zone: Option<Zone>,
    /// How long after any deadline a submission is not yet late.
    pub grace_minutes: f64,
}

impl Default for Scheme {
    fn default() -> Self {
        Self {
            max_score: 100.0,
            rubric: Vec::new(),
            late_penalty: 0.0,
            late_per_day: 0.0,
            due: None,
            zone: None,
            grace_minutes: 0.0,
        }
    }
}

/// How late one submission is, and what that costs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lateness {
    pub is_late: bool,
    /// How many days late it is, or `None` if its time or the deadline is unknown.
    pub days: Option<u32>,
    /// The percentage of the earned mark that is lost.
    pub penalty_percent: f64,
    /// Whether the penalty could be wrong, because the number of late days is unknown.
    pub is_in_doubt: bool,
}

/// The lateness settings that one command gives. A setting is `None` if the command leaves it out.
#[derive(Clone, Copy, Default)]
pub struct LateTerms {
    pub due: Option<Moment>,
    pub penalty: Option<f64>,
    pub per_day: Option<f64>,
    pub zone: Option<Zone>,
    pub grace_minutes: Option<f64>,
}

impl Scheme {
    /// The highest mark for a problem with `points`, among problems with `all_points` in total.
    pub fn max_score_for(&self, points: f64, all_points: f64) -> f64 {
        round_points(self.max_score_of_cases() * points / all_points)
    }

    pub fn part_named(&self, name: Option<&str>) -> Option<&RubricPart> {
        self.rubric
            .iter()
            .find(|part| Some(part.name.as_str()) == name)
    }

    pub fn max_score_of_cases(&self) -> f64 {
        let rubric_points: f64 = self.rubric.iter().map(|part| part.points).sum();
        (self.max_score - rubric_points).max(0.0)
    }

    /// Takes each lateness setting from the command. A setting that the command leaves out is taken
    /// from the `earlier` scheme.
    pub fn set_lateness(&mut self, given: LateTerms, earlier: &Self) {
        self.due = given.due.or(earlier.due);
        self.late_penalty = given.penalty.unwrap_or(earlier.late_penalty);
        self.late_per_day = given.per_day.unwrap_or(earlier.late_per_day);
        self.zone = given.zone.or(earlier.zone);
        self.grace_minutes = given.grace_minutes.unwrap_or(earlier.grace_minutes);
    }

    /// Works out how late a submission is. The times decide if they are known, and otherwise the
    /// platform's flag does. The teacher's override can change the times or waive the penalty.
    ///
    /// `arrival` is what the platform says about the submission's time.
    /// `platform_flags_lateness` says whether the submission's platform ever sets such a flag.
    pub fn lateness(
        &self,
        arrival: Arrival,
        teacher_override: Option<&Override>,
        platform_flags_lateness: bool,
    ) -> Lateness {
        let no_override = Override::default();
        let teacher_override = teacher_override.unwrap_or(&no_override);

        let mut lateness = match self.days_late(arrival, teacher_override) {
            Some(days) => self.lateness_from_days(days),
            None if arrival.is_flagged_late => self.lateness_from_flag(teacher_override),
            // With no time and no flag, the submission is taken to be on time.
            None => Lateness {
                is_late: false,
                days: None,
                penalty_percent: 0.0,
                // That is only a guess if the platform never flags late submissions.
                is_in_doubt: self.has_late_penalty() && !platform_flags_lateness,
            },
        };
        if teacher_override.waives_late_penalty {
            lateness.penalty_percent = 0.0;
            lateness.is_in_doubt = false;
        }
        lateness
    }

    fn lateness_from_days(&self, days: u32) -> Lateness {
        let is_late = days > 0;
        Lateness {
            is_late,
            days: Some(days),
            penalty_percent: if is_late {
                self.penalty_percent(days)
            } else {
                0.0
            },
            is_in_doubt: false,
        }
    }

    /// The lateness of a submission that the platform flagged as late, by an unknown number of
    /// days.
    fn lateness_from_flag(&self, teacher_override: &Override) -> Lateness {
        // The platform does not know of an extension that the teacher gave, so its flag may be
        // wrong. A student with such an extension is not charged.
        let has_extension = teacher_override.due.is_some();
        let penalty_percent = if has_extension {
            0.0
        } else {
            // The number of days is unknown, so only the fixed penalty is charged.
            let days_to_charge = 0;
            self.penalty_percent(days_to_charge)
        };

        // Knowing the time would settle the daily penalty, and whether an extension or the minutes
        // of grace were met.
        let depends_on_the_time =
            self.late_per_day > 0.0 || has_extension || self.grace_minutes > 0.0;
        Lateness {
            is_late: true,
            days: None,
            penalty_percent,
            is_in_doubt: self.has_late_penalty() && depends_on_the_time,
        }
    }

    pub fn has_late_penalty(&self) -> bool {
        self.late_penalty + self.late_per_day > 0.0
    }

    /// How many days after the student's deadline the submission came, if both times are known.
    fn days_late(&self, arrival: Arrival, teacher_override: &Override) -> Option<u32> {
        let handed_in = teacher_override.handed_in.or(arrival.handed_in)?;
        let days_after = |deadline: Option<Moment>| self.days_between(deadline?, handed_in);
        // The teacher's extension comes first, then the platform's, and then the class's deadline.
        if teacher_override.due.is_some() {
            return days_after(teacher_override.due);
        }
        let days = days_after(arrival.extension.or(self.due));
        // The student's deadline on the platform counts only if it is the later one.
        let days_on_platform = days_after(arrival.platform_due);
        days.into_iter().chain(days_on_platform).min()
    }

    fn days_between(&self, deadline: Moment, handed_in: Moment) -> Option<u32> {
        let zone = self.zone.or(self.due.and_then(Moment::zone));
        let zoned_deadline = deadline
            .with_default_zone(zone)
            .with_default_offset_from(self.due);
        let grace_seconds = (self.grace_minutes * 60.0).round() as i64;
        handed_in
            .with_default_zone(zone)
            .days_after(zoned_deadline, grace_seconds)
    }

    fn penalty_percent(&self, days_late: u32) -> f64 {
        let percent = self.late_penalty + self.late_per_day * f64::from(days_late);
        percent.min(100.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moment(text: &str) -> Option<Moment> {
        Some(text.parse().unwrap())
    }

    fn arrival(is_flagged_late: bool, handed_in: Option<Moment>) -> Arrival {
        Arrival {
            is_flagged_late,
            handed_in,
            ..Arrival::default()
        }
    }

    fn flagged_late(handed_in: Option<Moment>) -> Arrival {
        arrival(true, handed_in)
    }

    fn not_flagged(handed_in: Option<Moment>) -> Arrival {
        arrival(false, handed_in)
    }

    fn extension_to_march_3() -> Override {
        Override {
            due: moment("2026-03-03"),
            ..Override::default()
        }
    }

    /// The lateness if the deadline is 1 March, and being late costs 5% plus 10% for each day.
    fn lateness(arrival: Arrival, teacher_override: &Override) -> Lateness {
        let scheme = Scheme {
            late_penalty: 5.0,
            late_per_day: 10.0,
            due: moment("2026-03-01T23:59+01:00"),
            ..Scheme::default()
        };
        let platform_flags_lateness = true;
        scheme.lateness(arrival, Some(teacher_override), platform_flags_lateness)
    }

    #[track_caller]
    fn assert_certain_penalty(lateness: Lateness, percent: f64) {
        assert_eq!(lateness.penalty_percent, percent);
        assert!(!lateness.is_in_doubt);
    }

    #[test]
    fn the_single_and_the_daily_penalty_add_up() {
        let two_days_late = not_flagged(moment("2026-03-03 09:00"));
        let percent = 5.0 + 2.0 * 10.0;
        assert_certain_penalty(lateness(two_days_late, &Override::default()), percent);
    }

    #[test]
    fn the_penalty_is_at_most_the_whole_mark() {
        let two_months_late = not_flagged(moment("2026-05-01 09:00"));
        assert_certain_penalty(lateness(two_months_late, &Override::default()), 100.0);
    }

    #[test]
    fn an_extension_moves_the_deadline() {
        // The platform flags this submission, because it does not know of the extension.
        let in_time = flagged_late(moment("2026-03-03 09:00"));
        assert_certain_penalty(lateness(in_time, &extension_to_march_3()), 0.0);

        let one_day_late = not_flagged(moment("2026-03-04 09:00Z"));
        assert_certain_penalty(lateness(one_day_late, &extension_to_march_3()), 15.0);
    }

    #[test]
    fn a_waiver_removes_the_penalty() {
        let waiver = Override {
            waives_late_penalty: true,
            ..Override::default()
        };
        let late = flagged_late(moment("2026-03-09 09:00"));
        assert_certain_penalty(lateness(late, &waiver), 0.0);
    }

    #[test]
    fn a_flag_without_a_time_costs_the_single_penalty_and_is_in_doubt() {
        let lateness = lateness(flagged_late(None), &Override::default());
        assert_eq!(lateness.penalty_percent, 5.0);
        assert!(lateness.is_in_doubt);
    }

    #[test]
    fn a_flag_with_an_extension_and_no_time_costs_nothing_and_is_in_doubt() {
        let lateness = lateness(flagged_late(None), &extension_to_march_3());
        assert_eq!(lateness.penalty_percent, 0.0);
        assert!(lateness.is_in_doubt);
    }

    #[test]
    fn a_submission_without_a_flag_or_a_time_is_on_time() {
        assert_certain_penalty(lateness(not_flagged(None), &Override::default()), 0.0);
    }

    #[test]
    fn a_flag_with_an_extension_is_in_doubt_even_without_a_daily_penalty() {
        let scheme = Scheme {
            late_penalty: 5.0,
            ..Scheme::default()
        };
        let platform_flags_lateness = true;
        let extension = extension_to_march_3();
        let lateness = scheme.lateness(
            flagged_late(None),
            Some(&extension),
            platform_flags_lateness,
        );
        assert!(lateness.is_in_doubt);
    }

    #[test]
    fn a_flag_with_an_extension_is_not_in_doubt_if_lateness_costs_nothing() {
        let scheme = Scheme::default();
        let platform_flags_lateness = true;
        let extension = extension_to_march_3();
        let lateness = scheme.lateness(
            flagged_late(None),
            Some(&extension),
            platform_flags_lateness,
        );
        assert_certain_penalty(lateness, 0.0);
    }

    #[test]
    fn an_unknown_time_is_not_in_doubt_if_lateness_costs_nothing() {
        let platform_flags_lateness = false;
        let lateness = Scheme::default().lateness(not_flagged(None), None, platform_flags_lateness);
        assert_certain_penalty(lateness, 0.0);
    }
}
