//! How a live request differs from the recorded ones.

use casewise::error::wording::{counted, excerpt, printable_line};

use super::call::{Call, Request};
use super::scrubber::Scrubber;
use super::template;
use super::variables::Variables;

/// How much of a URL or body a message shows.
const SHOWN: usize = 300;

/// The parts of a request, in the order in which they are compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Url,
    Method,
    Headers,
    Body,
}

/// The first part in which a live request does not fit a stored one.
pub fn difference(stored: &Request, live: &Request, variables: &Variables) -> Option<Part> {
    let fits =
        |stored: &[u8], live: &[u8], ends: &[u8]| template::fits(stored, live, ends, variables);
    let mut values = stored.headers.values().zip(live.headers.values());
    if !fits(stored.url.as_bytes(), live.url.as_bytes(), b"/?&") {
        Some(Part::Url)
    } else if stored.method != live.method {
        Some(Part::Method)
    } else if !stored.headers.keys().eq(live.headers.keys())
        || !values.all(|(stored, live)| fits(stored.as_bytes(), live.as_bytes(), b""))
    {
        Some(Part::Headers)
    } else {
        (!fits(&stored.body.0, &live.body.0, b"\"&\n")).then_some(Part::Body)
    }
}

/// Says why no call was left to answer `live`, without its secrets.
pub fn describe(
    live: &Request,
    calls: &[Call],
    variables: &Variables,
    scrubber: &Scrubber,
) -> String {
    let mut shown = live.clone();
    scrubber.request(&mut shown);
    let title = |request: &Request| format!("{} {}", request.method, cut(request.url.as_bytes()));
    let miss = format!("REPLAY_MISS: {}", title(&shown));

    let recorded = || calls.iter().map(|call| &call.request);
    let differs = |stored| difference(stored, live, variables);
    let times = recorded().filter(|stored| differs(stored).is_none()).count();
    if times > 0 {
        return format!("{miss} was made more often than the {} recorded", counted(times, "call"));
    }
    let nearest = recorded().max_by_key(|stored| {
        let url = likeness(stored.url.as_bytes(), shown.url.as_bytes());
        (differs(stored), url, likeness(&stored.body.0, &shown.body.0))
    });
    let Some(nearest) = nearest else {
        return format!("{miss} was not recorded\n  the session has no calls");
    };
    let detail = match differs(nearest) {
        Some(Part::Headers) => {
            format!(", with the headers {:?} in place of {:?}", nearest.headers, shown.headers)
        }
        Some(Part::Body) => {
            let (then, now) = (&nearest.body.0, &shown.body.0);
            let from = shared(then.iter(), now.iter()).saturating_sub(SHOWN / 4);
            let (then, now) = (cut(&then[from..]), cut(&now[from..]));
            format!(", with another body\n    recorded: {then}\n    now:      {now}")
        }
        _ => String::new(),
    };
    let nearest = scrubber.text(&title(nearest));
    format!("{miss} was not recorded\n  nearest recorded call: {nearest}{detail}")
}

fn shared<'a>(one: impl Iterator<Item = &'a u8>, other: impl Iterator<Item = &'a u8>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).count()
}

/// How many bytes two texts share at their starts, and then at their ends.
fn likeness(one: &[u8], other: &[u8]) -> (usize, usize) {
    (shared(one.iter(), other.iter()), shared(one.iter().rev(), other.iter().rev()))
}

fn cut(text: &[u8]) -> String {
    printable_line(&excerpt(text, SHOWN))
}

#[cfg(test)]
mod tests {
    use super::likeness;

    #[test]
    fn a_call_that_gained_a_parameter_is_nearest_to_its_old_self() {
        let near = |recorded: &str| likeness(recorded.as_bytes(), b"/v2?days=3&v=2");
        assert!(near("/v2?days=3") > near("/v2?days=2"));
        assert!(near("/v1?days=3&v=2") > near("/v1?days=4&v=2"));
    }
}
