//! The string formats of JSON Schema.
//!
//! Validators disagree at the edges of every format. So each has two definitions: the RFC's, to
//! label any text, and a cautious one, inside which all generated valid strings stay.

mod cautious;
mod examples;
mod rfc;

keywords! {
    /// A value of `format` that Casewise can generate.
    pub(crate) enum TextFormat("a format") {
        Email = "email",
        Uri = "uri",
        Uuid = "uuid",
        Date = "date",
        DateTime = "date-time",
        Time = "time",
        Ipv4 = "ipv4",
        Ipv6 = "ipv6",
        Hostname = "hostname",
    }
}
