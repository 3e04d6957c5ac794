//! Parses a date and time as a teacher or a course platform writes it, and counts days of lateness.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use crate::text;

const SECONDS_IN_A_DAY: u64 = 24 * 60 * 60;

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

/// A date, with a time of day and an offset from UTC where those were written.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct Moment {
    date: Date,
    time: Option<Time>,
    offset: Option<Offset>,
}

impl Moment {
    /// How many days late this moment is for a deadline. Any part of a day counts as a whole day.
    ///
    /// A zone is an offset from UTC. A moment with no zone is read in the deadline's zone. Returns
    /// `None` if the moment has a zone and the deadline has none, since the two cannot then be
    /// compared.
    pub fn days_after(self, deadline: Self) -> Option<u32> {
        let zone = match (deadline.offset, self.offset) {
            (Some(deadline_zone), _) => deadline_zone,
            // Neither has a zone, so any zone will do as long as both are read in it.
            (None, None) => Offset::UTC,
            (None, Some(_)) => return None,
        };
        // A submission with no time counts from the start of its day, and a deadline with no time
        // lasts until the end of its day.
        let submission_seconds = self.unix_seconds(Time::MIN, zone)?;
        let deadline_seconds = deadline.unix_seconds(Time::MAX, zone)?;

        // The difference is negative for an early submission, which is 0 seconds late.
        let seconds_late = u64::try_from(submission_seconds - deadline_seconds).unwrap_or(0);
        u32::try_from(seconds_late.div_ceil(SECONDS_IN_A_DAY)).ok()
    }

    /// Returns this moment. If it has no zone, it gets the zone of `zone_source`.
    pub fn with_default_zone_from(self, zone_source: Option<Self>) -> Self {
        let default_zone = zone_source.and_then(|moment| moment.offset);
        Self {
            offset: self.offset.or(default_zone),
            ..self
        }
    }

    /// The date and time without the zone. One platform writes all its times in one zone, so this
    /// is enough to put them in order.
    pub fn local_datetime(self) -> DateTime {
        self.date.to_datetime(self.time.unwrap_or(Time::MIN))
    }

    fn unix_seconds(self, default_time: Time, default_zone: Offset) -> Option<i64> {
        let time = self.time.unwrap_or(default_time);
        let zone = self.offset.unwrap_or(default_zone);
        let timestamp = zone.to_timestamp(self.date.to_datetime(time)).ok()?;
        Some(timestamp.as_second())
    }

    /// Parses a text such as "2026-03-01 23:58:00 +01:00".
    fn parse_numeric_date(text: &str) -> Option<Self> {
        // Gradescope writes a space before the zone, which ISO 8601 does not allow.
        let iso_text = text
            .replace(" Z", "Z")
            .replace(" UTC", "Z")
            .replace(" +", "+")
            .replace(" -", "-");
        let pieces = Pieces::parse(&iso_text).ok()?;
        Some(Self {
            date: pieces.date(),
            time: pieces.time(),
            offset: pieces.to_numeric_offset(),
        })
    }

    /// Parses a text such as "Sunday, 1 March 2026, 11:58 PM" or "1 de març de 2026, 23:58".
    fn parse_date_in_words(text: &str) -> Option<Self> {
        let words = text::plain_words(text);
        let captures = DATE_IN_WORDS.captures(&words)?;
        Some(Self {
            date: captured_date(&captures)?,
            time: Some(captured_time(&captures)?),
            offset: None,
        })
    }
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
        let moment =
            Self::parse_numeric_date(text.trim()).or_else(|| Self::parse_date_in_words(text));
        moment.ok_or_else(|| {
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
                moment.days_after(deadline.parse().unwrap()),
                days,
                "{submitted_at}"
            );
        }
    }
}
