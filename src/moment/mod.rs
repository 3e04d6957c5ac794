//! Parses a date and time as a teacher or a course platform writes it, and counts days of lateness.

mod zone;

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::{Pieces, TimeZoneAnnotationKind};
use jiff::tz::{Offset, TimeZone};
use jiff::{Span, Timestamp};
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use crate::text;
pub use zone::Zone;

const SECONDS_IN_A_DAY: i64 = 24 * 60 * 60;

/// For each month, the first letters of its name in the languages that course platforms use.
const MONTH_PREFIXES: [&str; 12] = [
    "jan ene gen",
    "feb fev",
    "mar",
    "apr abr avr",
    "may mai mag",
    "jun juin giu",
    "jul juil lug",
    "aug ago aou",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dic des dez",
];

/// Matches a date in words with a time. The text must be in lower case, without accents or
/// punctuation. Examples are `1 march 2026 11 58 pm`, `sep 3 2026 1159 pm` and the Catalan
/// `1 de marc de 2026 23 58`.
static DATE_IN_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(concat!(
        // The day and the month come in either order. `\pL` matches a letter. The words `de`, `d`
        // and `del` mean "of" in Spanish and Catalan.
        r"(?:(?<day>\d{1,2}) (?:de |d )?(?<month>\pL{3,})",
        r"|(?<month_first>\pL{3,}) (?<day_second>\d{1,2}))",
        // Words such as "at" may follow the year.
        r" (?:del? )?(?<year>\d{4}) (?:\pL+ )*",
        // Seconds are allowed, and ignored.
        r"(?<hour>\d{1,2}) ?(?<minute>\d\d)(?: \d\d)?",
        r"(?: ?(?<am_or_pm>[ap]) ?m)?$",
    ))
});

/// Matches the start of a date with the year first, as a spreadsheet may write it: `2026/3/4 9:05`.
static LOOSE_DATE: LazyLock<Regex> = LazyLock::new(|| {
    text::regex(r"^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?:[ T](?<hour>\d\d?):)?")
});

/// A date, with a time of day, an offset from UTC and a named zone where those were written.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct Moment {
    date: Date,
    time: Option<Time>,
    offset: Option<Offset>,
    zone: Option<Zone>,
}

impl Moment {
    /// How many days late this moment is for a deadline. Any part of a day counts as a whole day.
    /// Each day ends when the deadline's wall clock shows the deadline's time again, and
    /// `grace_seconds` later.
    ///
    /// A moment with no zone is read in the deadline's. Returns `None` if the moment has a zone and
    /// the deadline has none, since the two cannot then be compared.
    pub fn days_after(self, deadline: Self, grace_seconds: i64) -> Option<u32> {
        let clock = match (deadline.wall_clock(), self.wall_clock()) {
            (Some(deadline_clock), _) => deadline_clock,
            // Neither has a zone, so any zone will do as long as both are read in it.
            (None, None) => TimeZone::UTC,
            (None, Some(_)) => return None,
        };
        let handed_in = self.earliest_instant(&clock)?.as_second() - grace_seconds;
        let due = deadline.latest_instant(&clock)?;
        if handed_in <= due.as_second() {
            return Some(0);
        }

        // A day on which the clocks change is longer or shorter, so the count starts too low.
        let due_on_clock = clock.to_datetime(due);
        let mut days = ((handed_in - due.as_second()) / SECONDS_IN_A_DAY - 1).max(1);
        loop {
            let span = Span::new().try_days(days).ok()?;
            let end_on_clock = due_on_clock.checked_add(span).ok()?;
            let end = clock.to_ambiguous_timestamp(end_on_clock).later().ok()?;
            if handed_in <= end.as_second() {
                return u32::try_from(days).ok();
            }
            days += 1;
        }
    }

    pub fn zone(self) -> Option<Zone> {
        self.zone
    }

    /// Returns this moment. If it names no zone, it gets this one.
    pub fn with_default_zone(self, zone: Option<Zone>) -> Self {
        Self {
            zone: self.zone.or(zone),
            ..self
        }
    }

    /// Returns this moment. If it has neither a zone nor an offset, it gets the offset of `source`.
    pub fn with_default_offset_from(self, source: Option<Self>) -> Self {
        if self.zone.is_some() || self.offset.is_some() {
            return self;
        }
        Self {
            offset: source.and_then(|moment| moment.offset),
            ..self
        }
    }

    /// The date and time without the zone. One platform writes all its times in one zone, so this
    /// is enough to put them in order.
    pub fn local_datetime(self) -> DateTime {
        self.date.to_datetime(self.time.unwrap_or(Time::MIN))
    }

    fn wall_clock(self) -> Option<TimeZone> {
        match self.zone {
            Some(zone) => zone.rules(),
            None => self.offset.map(TimeZone::fixed),
        }
    }

    /// An offset says exactly when a moment is, even if a zone is named too.
    fn reading_clock(self, default_clock: &TimeZone) -> TimeZone {
        let written_clock = self.offset.map(TimeZone::fixed).or(self.wall_clock());
        written_clock.unwrap_or_else(|| default_clock.clone())
    }

    /// A date alone is a whole day, and an hour comes twice when the clocks go back. A submission
    /// gets the earliest reading, and a deadline the latest.
    fn earliest_instant(self, default_clock: &TimeZone) -> Option<Timestamp> {
        let clock = self.reading_clock(default_clock);
        let readings = clock.to_ambiguous_timestamp(self.local_datetime());
        readings.earlier().ok()
    }

    fn latest_instant(self, default_clock: &TimeZone) -> Option<Timestamp> {
        let clock = self.reading_clock(default_clock);
        let on_clock = self.date.to_datetime(self.time.unwrap_or(Time::MAX));
        clock.to_ambiguous_timestamp(on_clock).later().ok()
    }

    fn from_pieces(pieces: &Pieces) -> Result<Self, String> {
        let mut moment = Self {
            date: pieces.date(),
            time: pieces.time(),
            offset: pieces.to_numeric_offset(),
            zone: None,
        };
        match pieces
            .time_zone_annotation()
            .map(|brackets| brackets.kind())
        {
            Some(TimeZoneAnnotationKind::Named(name)) => moment.zone = Some(name.as_str().parse()?),
            Some(TimeZoneAnnotationKind::Offset(offset)) => {
                moment.offset.get_or_insert(*offset);
            }
            _ => {}
        }
        Ok(moment)
    }

    /// Parses a text such as "Sunday, 1 March 2026, 11:58 PM" or "1 de març de 2026, 23:58".
    fn parse_date_in_words(text: &str) -> Option<Self> {
        let words = text::plain_words(text);
        let captures = DATE_IN_WORDS.captures(&words)?;
        Some(Self {
            date: captured_date(&captures)?,
            time: Some(captured_time(&captures)?),
            offset: None,
            zone: None,
        })
    }
}

/// Rewrites a date with the year first in the strict form of ISO 8601.
fn in_iso_form(text: &str) -> String {
    let with_full_digits = LOOSE_DATE.replace(text, |parts: &Captures| {
        let date = format!(
            "{}-{:0>2}-{:0>2}",
            &parts["year"], &parts["month"], &parts["day"]
        );
        match parts.name("hour") {
            Some(hour) => format!("{date}T{:0>2}:", hour.as_str()),
            None => date,
        }
    });
    // Gradescope writes a space before the zone.
    with_full_digits
        .replace(" Z", "Z")
        .replace(" UTC", "Z")
        .replace(" +", "+")
        .replace(" -", "-")
        .replace(" [", "[")
}

fn captured_date(captures: &Captures) -> Option<Date> {
    let month_name = captures.name("month").or(captures.name("month_first"))?;
    let day_digits = captures.name("day").or(captures.name("day_second"))?;

    let year = captures["year"].parse().ok()?;
    let month = month_number(month_name.as_str())?;
    let day = day_digits.as_str().parse().ok()?;
    Date::new(year, month, day).ok()
}

/// Gives 1 for "january", "enero" or "gener", and so on.
fn month_number(name: &str) -> Option<i8> {
    for (number, prefixes) in (1..).zip(MONTH_PREFIXES) {
        if prefixes.split(' ').any(|prefix| name.starts_with(prefix)) {
            return Some(number);
        }
    }
    None
}

fn captured_time(captures: &Captures) -> Option<Time> {
    let written_hour: i8 = captures["hour"].parse().ok()?;
    let hour = match captures.name("am_or_pm").map(|letter| letter.as_str()) {
        None => written_hour,
        // 12 PM is hour 12, and 1 PM is hour 13.
        Some("p") => written_hour % 12 + 12,
        // 12 AM is hour 0.
        Some(_) => written_hour % 12,
    };
    let minute = captures["minute"].parse().ok()?;
    let second = 0;
    let nanosecond = 0;
    Time::new(hour, minute, second, nanosecond).ok()
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let iso_text = in_iso_form(text.trim());
        if let Ok(pieces) = Pieces::parse(&iso_text) {
            return Self::from_pieces(&pieces);
        }
        Self::parse_date_in_words(text).ok_or_else(|| {
            "expected a date with the year first, as in 2026-03-01T23:59:00+01:00 or \
             2026-03-01 23:59"
                .to_owned()
        })
    }
}

impl TryFrom<toml::Value> for Moment {
    type Error = String;

    /// TOML lets a date stand with quotes or without them.
    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value.as_str() {
            Some(quoted_date) => quoted_date.parse(),
            None => value.to_string().parse(),
        }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.date)?;
        if let Some(time) = self.time {
            // The precision `.0` leaves out fractions of a second.
            write!(formatter, "T{time:.0}")?;
        }
        if let Some(offset) = self.offset {
            let total_minutes = offset.seconds() / 60;
            let sign = if total_minutes < 0 { '-' } else { '+' };
            let hours = total_minutes.abs() / 60;
            let minutes = total_minutes.abs() % 60;
            write!(formatter, "{sign}{hours:02}:{minutes:02}")?;
        }
        if let Some(zone) = self.zone {
            write!(formatter, "[{}]", zone.name())?;
        }
        Ok(())
    }
}

impl From<Moment> for String {
    fn from(moment: Moment) -> Self {
        moment.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_times_of_each_platform_are_read() {
        for (text, iso_text) in [
            ("Sunday, 1 March 2026, 11:58 PM", "2026-03-01T23:58:00"),
            ("dimarts, 7 d’abril 2026, 09:05", "2026-04-07T09:05:00"),
            (
                "martes, 1 de diciembre de 2026, 23:58",
                "2026-12-01T23:58:00",
            ),
            ("Sonntag, 1. März 2026, 23:58", "2026-03-01T23:58:00"),
            ("Tuesday, July 7, 2026, 12:05 AM", "2026-07-07T00:05:00"),
            // Brightspace writes 1:59 without its colon.
            ("Sep 3, 2026 159 PM", "2026-09-03T13:59:00"),
            (
                "2026-03-01 10:00:00.123456000 Z",
                "2026-03-01T10:00:00+00:00",
            ),
            ("2026-03-01 10:00:00 -08:00", "2026-03-01T10:00:00-08:00"),
            ("2026-03-01", "2026-03-01"),
        ] {
            let moment: Moment = text.parse().unwrap();
            assert_eq!(moment.to_string(), iso_text, "{text}");
        }
    }

    #[test]
    fn each_late_day_ends_at_the_deadlines_time_on_the_wall_clock() {
        let first_day = Date::new(2026, 1, 1).unwrap();
        for zone in ["Europe/Madrid", "America/Santiago", "Australia/Lord_Howe"] {
            for due_day in first_day.series(Span::new().days(11)).take(34) {
                let deadline: Moment = format!("{due_day}T18:00[{zone}]").parse().unwrap();
                assert_eq!(deadline.to_string().parse(), Ok(deadline));
                for (days, day) in (0..).zip(due_day.series(Span::new().days(1)).take(30)) {
                    let days_late_at = |time: &str| {
                        let moment: Moment = format!("{day} {time}").parse().unwrap();
                        moment.days_after(deadline, 60)
                    };
                    assert_eq!(days_late_at("18:01:00"), Some(days));
                    assert_eq!(days_late_at("18:01:01"), Some(days + 1));
                }
            }
        }
    }

    #[test]
    fn an_ambiguous_or_impossible_date_is_refused() {
        for text in ["01/03/2026 10:00", "-", "2026-02-30"] {
            assert!(text.parse::<Moment>().is_err(), "{text}");
        }
    }

    #[test]
    fn any_part_of_a_day_after_the_deadline_counts_as_a_whole_day() {
        for (submitted_at, deadline, days) in [
            ("2026-03-01 23:59", "2026-03-01T23:59:00+01:00", Some(0)),
            ("2026-03-01 23:59:01", "2026-03-01T23:59:00+01:00", Some(1)),
            // The deadline is 22:59 in UTC, so this is exactly one day late.
            ("2026-03-02T22:59:00Z", "2026-03-01T23:59:00+01:00", Some(1)),
            ("2026-03-02T23:00:00Z", "2026-03-01T23:59:00+01:00", Some(2)),
            // A deadline without a time lasts until the end of its day.
            ("2026-03-01 23:59:59", "2026-03-01", Some(0)),
            // A time with a zone cannot be compared with a deadline that has none.
            ("2026-03-09T00:00:00Z", "2026-03-01 23:59", None),
        ] {
            let moment: Moment = submitted_at.parse().unwrap();
            assert_eq!(
                moment.days_after(deadline.parse().unwrap(), 0),
                days,
                "{submitted_at}"
            );
        }
    }
}
