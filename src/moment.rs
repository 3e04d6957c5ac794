//! A date and time, as a teacher or a course platform writes it.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::text;

const SECONDS_IN_A_DAY: i64 = 24 * 60 * 60;

/// How the months start in the languages whose worksheets we read.
const MONTHS: [&str; 12] = [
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct Moment {
    date: Date,
    time: Option<Time>,
    offset: Option<Offset>,
}

impl Moment {
    /// The days or parts of one by which it is after a deadline. A time with no zone is read in the
    /// deadline's. `None` if it has a zone and the deadline has none.
    pub fn days_after(self, due: Self) -> Option<u32> {
        let zone = due
            .offset
            .or(self.offset.is_none().then_some(Offset::UTC))?;
        let second = |own: Self, usual: Time| {
            let stamp = own
                .offset
                .unwrap_or(zone)
                .to_timestamp(own.date.to_datetime(own.time.unwrap_or(usual)));
            stamp.ok().map(jiff::Timestamp::as_second)
        };
        // A deadline with no time lasts all of its day.
        let late = second(self, Time::MIN)? - second(due, Time::MAX)?;
        u32::try_from((late.max(0) + SECONDS_IN_A_DAY - 1) / SECONDS_IN_A_DAY).ok()
    }

    /// The same, in the other's zone if it has none of its own.
    pub fn in_zone_of(self, other: Option<Self>) -> Self {
        Self {
            offset: self.offset.or(other.and_then(|own| own.offset)),
            ..self
        }
    }

    /// For putting one platform's times in order.
    pub fn on_the_clock(self) -> DateTime {
        self.date.to_datetime(self.time.unwrap_or(Time::MIN))
    }

    fn in_digits(text: &str) -> Option<Self> {
        // Ruby writes a space before the zone.
        let text = text
            .replace(" Z", "Z")
            .replace(" UTC", "Z")
            .replace(" +", "+")
            .replace(" -", "-");
        let pieces = Pieces::parse(&text).ok()?;
        Some(Self {
            date: pieces.date(),
            time: pieces.time(),
            offset: pieces.to_numeric_offset(),
        })
    }

    /// "Sunday, 1 March 2026, 11:58 PM", "1 de març de 2026, 23:58" or "Sep 3, 2026 1159 PM".
    fn in_words(text: &str) -> Option<Self> {
        static FORM: LazyLock<Regex> = LazyLock::new(|| {
            text::pattern(
                r"(?:(?<day>\d{1,2}) (?:de |d )?(?<month>\pL{3,})|(?<first>\pL{3,}) (?<second>\d{1,2})) (?:del? )?(?<year>\d{4}) (?:\pL+ )*(?<hour>\d{1,2}) ?(?<minute>\d\d)(?: \d\d)?(?: ?(?<half>[ap]) ?m)?$",
            )
        });
        let folded = text::folded(text);
        let found = FORM.captures(&folded)?;
        let word = found.name("month").or(found.name("first"))?.as_str();
        let month = MONTHS
            .iter()
            .position(|starts| starts.split(' ').any(|start| word.starts_with(start)))?;
        let day = found
            .name("day")
            .or(found.name("second"))?
            .as_str()
            .parse()
            .ok()?;
        let hour: i8 = found["hour"].parse().ok()?;
        let hour = found.name("half").map_or(hour, |half| {
            hour % 12 + if half.as_str() == "p" { 12 } else { 0 }
        });
        let date = Date::new(found["year"].parse().ok()?, month as i8 + 1, day).ok()?;
        Some(Self {
            date,
            time: Some(Time::new(hour, found["minute"].parse().ok()?, 0, 0).ok()?),
            offset: None,
        })
    }
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = Self::in_digits(text.trim()).or_else(|| Self::in_words(text));
        read.ok_or_else(|| {
            "expected a date with the year first, as in 2026-03-01T23:59:00+01:00 or 2026-03-01 23:59"
                .to_owned()
        })
    }
}

impl TryFrom<toml::Value> for Moment {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        value
            .as_str()
            .map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.date)?;
        if let Some(time) = self.time {
            write!(formatter, "T{time:.0}")?;
        }
        let Some(minutes) = self.offset.map(|offset| offset.seconds() / 60) else {
            return Ok(());
        };
        write!(
            formatter,
            "{}{:02}:{:02}",
            if minutes < 0 { '-' } else { '+' },
            minutes.abs() / 60,
            minutes.abs() % 60
        )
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
    fn each_platforms_times_are_read_and_one_that_could_mean_two_days_is_not() {
        for (text, meant) in [
            ("Sunday, 1 March 2026, 11:58 PM", "2026-03-01T23:58:00"),
            ("dimarts, 7 d’abril 2026, 09:05", "2026-04-07T09:05:00"),
            (
                "martes, 1 de diciembre de 2026, 23:58",
                "2026-12-01T23:58:00",
            ),
            ("Sonntag, 1. März 2026, 23:58", "2026-03-01T23:58:00"),
            ("Tuesday, July 7, 2026, 12:05 AM", "2026-07-07T00:05:00"),
            ("Sep 3, 2026 159 PM", "2026-09-03T13:59:00"),
            (
                "2026-03-01 10:00:00.123456000 Z",
                "2026-03-01T10:00:00+00:00",
            ),
            ("2026-03-01 10:00:00 -08:00", "2026-03-01T10:00:00-08:00"),
            ("2026-03-01", "2026-03-01"),
        ] {
            assert_eq!(
                text.parse::<Moment>().map(String::from),
                Ok(meant.to_owned()),
                "{text}"
            );
        }
        assert!(
            ["01/03/2026 10:00", "-", "2026-02-30"]
                .iter()
                .all(|text| text.parse::<Moment>().is_err())
        );
    }

    #[test]
    fn each_part_of_a_day_counts_in_the_deadlines_zone() {
        for (handed_in, due, days) in [
            ("2026-03-01 23:59", "2026-03-01T23:59:00+01:00", Some(0)),
            ("2026-03-01 23:59:01", "2026-03-01T23:59:00+01:00", Some(1)),
            ("2026-03-02T22:59:00Z", "2026-03-01T23:59:00+01:00", Some(1)),
            ("2026-03-02T23:00:00Z", "2026-03-01T23:59:00+01:00", Some(2)),
            ("2026-03-01 23:59:59", "2026-03-01", Some(0)),
            ("2026-03-09T00:00:00Z", "2026-03-01 23:59", None),
        ] {
            assert_eq!(
                handed_in
                    .parse::<Moment>()
                    .unwrap()
                    .days_after(due.parse().unwrap()),
                days,
                "{handed_in}"
            );
        }
    }
}
