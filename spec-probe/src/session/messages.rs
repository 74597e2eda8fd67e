//! Distinct messages in order of arrival, up to a limit.

/// The most that one run lists.
pub const MAX_LISTED: usize = 20;

#[derive(Default)]
pub struct DistinctMessages {
    listed: Vec<String>,
    overflowed: bool,
}

impl DistinctMessages {
    pub fn add(&mut self, note: String) {
        if self.listed.contains(&note) {
            return;
        }
        if self.listed.len() < MAX_LISTED {
            self.listed.push(note);
        } else {
            self.overflowed = true;
        }
    }

    pub fn into_text(self) -> Option<String> {
        let more = if self.overflowed { "\nand more" } else { "" };
        (!self.listed.is_empty()).then(|| self.listed.join("\n") + more)
    }
}
