//! What the tool sets keep from one call to the next.

use super::runs;
#[cfg(feature = "servers")]
use super::servers;

pub struct State {
    #[cfg(feature = "servers")]
    pub servers: servers::State,
    pub runs: runs::State,
}
