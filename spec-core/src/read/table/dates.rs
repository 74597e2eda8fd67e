//! Dates and times as spreadsheets write them.

use jiff::civil::{Date, Time};

use super::ambiguity::Ambiguity;
use crate::value::{Scale, Value};

const FIX: &str = "write dates as year-month-day, such as 2024-01-31";
const YEAR_FIRST: [&str; 3] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"];
const UNMISTAKABLE: [&str; 7] =
    ["%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y"];
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d-%m-%Y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m-%d-%Y"];
const TIMES: [&str; 4] = ["%H:%M", "%H:%M:%S%.f", "%I:%M %p", "%I:%M:%S %p"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DayOrder {
    DayFirst,
    MonthFirst,
}

/// The order that this text can only have been written in.
pub(super) fn shown_order(text: &str) -> Option<DayOrder> {
    let (date, _) = split(text);
    match (parse_date(date, &DAY_FIRST), parse_date(date, &MONTH_FIRST)) {
        (Some(_), None) => Some(DayOrder::DayFirst),
        (None, Some(_)) => Some(DayOrder::MonthFirst),
        _ => None,
    }
}

/// The moment as the column writes it, if the text is one of its kind.
pub(super) fn read(
    text: &str,
    scale: Scale,
    order: Option<DayOrder>,
) -> Result<Option<Value>, Ambiguity> {
    let (date, time) = split(text);
    let time = match time {
        "" => Some(Time::MIN),
        _ => TIMES.iter().find_map(|format| Time::strptime(format, time).ok()),
    };
    let Some(time) = time.filter(|_| !text.is_empty()) else { return Ok(None) };
    // A cell without an offset is in the column's.
    let sample = scale.value(0.into());
    let sample = sample.as_ref().and_then(Value::as_str).unwrap_or_default();
    let clock = &sample[sample.find(':').unwrap_or(sample.len())..];
    let offset = &clock[clock.find(['Z', '+', '-']).unwrap_or(clock.len())..];
    let iso = match (scale, date) {
        (Scale::Time(_), "") => Some(format!("{time}{offset}")),
        (Scale::Date, _) if time == Time::MIN => read_date(date, order)?.map(|day| day.to_string()),
        (Scale::DateTime(_), _) => read_date(date, order)?.map(|d| format!("{d}T{time}{offset}")),
        _ => None,
    };
    Ok(iso.and_then(|iso| scale.value(Scale::of_text(&iso)?.1)))
}

/// The date and the time, either of which may be empty.
fn split(text: &str) -> (&str, &str) {
    let Some(colon) = text.find(':') else { return (text, "") };
    let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    (date.trim_end_matches([' ', ',', 'T']), &text[date.len()..])
}

fn read_date(text: &str, order: Option<DayOrder>) -> Result<Option<Date>, Ambiguity> {
    let ambiguous = |readings: String| Err(Ambiguity { readings, fix: FIX });
    if text.len() == 5 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return ambiguous("a number, or a spreadsheet's count of days".into());
    }
    let has_year_first = text.bytes().take_while(u8::is_ascii_digit).count() == 4;
    let certain = parse_date(text, if has_year_first { &YEAR_FIRST } else { &UNMISTAKABLE });
    let date = match (certain, parse_date(text, &DAY_FIRST), parse_date(text, &MONTH_FIRST)) {
        (None, Some(day_first), Some(month_first)) if day_first != month_first => match order {
            Some(DayOrder::DayFirst) => Some(day_first),
            Some(DayOrder::MonthFirst) => Some(month_first),
            None if day_first.year() < 100 => Some(day_first),
            None => return ambiguous(format!("{day_first} or {month_first}")),
        },
        (certain, day_first, month_first) => certain.or(day_first).or(month_first),
    };
    if !has_year_first && date.is_some_and(|date| date.year() < 100) {
        return ambiguous("a date in any century".into());
    }
    Ok(date)
}

fn parse_date(text: &str, formats: &[&str]) -> Option<Date> {
    formats.iter().find_map(|format| Date::strptime(format, text).ok())
}
