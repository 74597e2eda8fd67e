//! Numbers, dates and times as points on a line, so that one boundary analysis serves them all.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use rust_decimal::Decimal;

use super::Value;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
/// In seconds.
pub(crate) const DAY: i64 = 86_400;

/// How a value maps to a point, and how a point is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scale {
    Number,
    /// Days since 1970.
    Date,
    /// Seconds since midnight.
    Time(Clock),
    /// Seconds since 1970, in UTC where there is an offset.
    DateTime(Clock),
}

/// How the time of day is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Clock {
    /// The digits after the seconds. `None` leaves the seconds out.
    places: Option<u32>,
    zone: Zone,
    separator: char,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Zone {
    Local,
    Utc,
    /// Seconds east.
    Offset(i64),
}

impl Scale {
    /// The scale that an ISO date, time or date-time is written in, and its point.
    pub fn of_text(text: &str) -> Option<(Scale, Decimal)> {
        if let Some((clock, seconds)) = read_clock(text, 'T') {
            return Some((Scale::Time(clock), seconds));
        }
        let (date, rest) = text.split_at_checked(10)?;
        if !has_shape(date, "0000-00-00") {
            return None;
        }
        let midnight = date.parse::<Date>().ok()?.to_datetime(Time::MIN);
        let start = midnight.duration_since(EPOCH).as_secs();
        let Some(separator) = rest.chars().next() else {
            return Some((Scale::Date, (start / DAY).into()));
        };
        let (clock, seconds) = read_clock(rest.strip_prefix(['T', ' '])?, separator)?;
        Some((Scale::DateTime(clock), seconds + Decimal::from(start - clock.zone.seconds())))
    }

    /// Whether points of the two can be compared.
    pub fn is_like(self, other: Scale) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }

    pub fn point(self, value: &Value) -> Option<Decimal> {
        match value {
            Value::Number(number) if self == Scale::Number => number.decimal(),
            Value::String(text) if self != Scale::Number => {
                Scale::of_text(text).filter(|(scale, _)| scale.is_like(self)).map(|(_, at)| at)
            }
            _ => None,
        }
    }

    /// The value at a point, if the calendar or the day reaches it.
    pub fn value(self, point: Decimal) -> Option<Value> {
        let moment = |seconds: Decimal| {
            let nanoseconds = seconds.checked_mul(1_000_000_000.into())?.floor().normalize();
            let since = SignedDuration::try_from_nanos_i128(nanoseconds.mantissa())?;
            EPOCH.checked_add(since).ok().filter(|moment| moment.year() >= 1)
        };
        Some(Value::String(match self {
            Scale::Number => return Some(Value::number(point)),
            Scale::Date => moment(point.checked_mul(DAY.into())?)?.date().to_string(),
            Scale::Time(clock) => clock.write(moment(point).filter(|m| m.date() == EPOCH.date())?),
            Scale::DateTime(clock) => {
                let local = moment(point.checked_add(clock.zone.seconds().into())?)?;
                format!("{}{}{}", local.date(), clock.separator, clock.write(local))
            }
        }))
    }

    /// The finest unit that this scale writes.
    pub fn unit(self) -> Decimal {
        match self {
            Scale::Number | Scale::Date => Decimal::ONE,
            Scale::Time(clock) | Scale::DateTime(clock) => {
                clock.places.map_or(60.into(), |places| Decimal::new(1, places))
            }
        }
    }

    /// The seconds in a distance of 1.
    pub fn seconds(self) -> i64 {
        if self == Scale::Date { DAY } else { 1 }
    }

    /// The seconds by which its clock is ahead of UTC.
    pub fn offset(self) -> i64 {
        if let Scale::DateTime(clock) = self { clock.zone.seconds() } else { 0 }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Scale::Number => "a number",
            Scale::Date => "a date",
            Scale::Time(_) => "a time",
            Scale::DateTime(_) => "a date and time",
        }
    }
}

impl Zone {
    fn seconds(self) -> i64 {
        if let Zone::Offset(seconds) = self { seconds } else { 0 }
    }
}

impl Clock {
    /// Writes more digits than usual where the moment needs them.
    fn write(self, moment: DateTime) -> String {
        let mut text = format!("{:02}:{:02}", moment.hour(), moment.minute());
        let fraction = format!("{:09}", moment.subsec_nanosecond());
        let places = fraction.trim_end_matches('0').len().max(self.places.unwrap_or(0) as usize);
        if self.places.is_some() || places > 0 || moment.second() > 0 {
            text += &format!(":{:02}", moment.second());
        }
        if places > 0 {
            text += &format!(".{}", &fraction[..places]);
        }
        match self.zone {
            Zone::Local => text,
            Zone::Utc => text + "Z",
            Zone::Offset(seconds) => {
                let (sign, minutes) = (if seconds < 0 { '-' } else { '+' }, seconds.abs() / 60);
                format!("{text}{sign}{:02}:{:02}", minutes / 60, minutes % 60)
            }
        }
    }
}

/// jiff also reads compact and annotated forms, which subjects seldom do.
fn has_shape(text: &str, shape: &str) -> bool {
    let fits =
        |(got, want): (u8, u8)| if want == b'0' { got.is_ascii_digit() } else { got == want };
    text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(fits)
}

fn read_clock(text: &str, separator: char) -> Option<(Clock, Decimal)> {
    let (time, zone) = text.split_at(text.find(['Z', '+', '-']).unwrap_or(text.len()));
    if time.len() < 5 || !has_shape(time, "00:00:00.000000000".get(..time.len())?) {
        return None;
    }
    let zone = match zone {
        "" => Zone::Local,
        "Z" => Zone::Utc,
        _ if has_shape(zone, "+00:00") || has_shape(zone, "-00:00") => {
            let seconds = zone[1..].parse::<Time>().ok()?.duration_since(Time::MIN).as_secs();
            Zone::Offset(if zone.starts_with('-') { -seconds } else { seconds })
        }
        _ => return None,
    };
    let places = (time.len() > 5).then(|| time.len().saturating_sub(9) as u32);
    let since_midnight = time.parse::<Time>().ok()?.duration_since(Time::MIN);
    let seconds = Decimal::from_i128_with_scale(since_midnight.as_nanos(), 9).normalize();
    Some((Clock { places, zone, separator }, seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next(text: &str) -> Option<String> {
        let (scale, point) = Scale::of_text(text).unwrap();
        assert_eq!(scale.value(point), Some(Value::text(text)));
        scale.value(point + scale.unit()).map(|value| value.as_str().unwrap().to_owned())
    }

    #[test]
    fn the_next_point_is_written_like_the_last() {
        for (text, expected) in [
            ("2024-02-29", "2024-03-01"),
            ("1969-12-31", "1970-01-01"),
            ("09:59", "10:00"),
            ("09:59:59.999", "10:00:00.000"),
            ("2023-12-31T23:59:59Z", "2024-01-01T00:00:00Z"),
            ("2023-12-31 23:59-05:30", "2024-01-01 00:00-05:30"),
        ] {
            assert_eq!(next(text).as_deref(), Some(expected));
        }
    }

    #[test]
    fn the_day_and_the_calendar_end() {
        assert_eq!(next("23:59"), None);
        assert_eq!(next("9999-12-31"), None);
    }

    #[test]
    fn other_texts_are_not_moments() {
        for text in ["2023-02-29", "20240101", "24:00", "9:00", "12:00:", "2024-01-01T", "名前名前"]
        {
            assert_eq!(Scale::of_text(text), None, "{text}");
        }
    }
}
