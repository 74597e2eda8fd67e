//! The code under test.

pub mod loan;
pub mod recent;
pub mod retry;
pub mod shipping;

/// Someone who has registered.
#[derive(Debug)]
pub struct User {
    /// In whole years.
    pub age: u8,
    /// `admin`, `user` or `guest`.
    pub user_type: String,
}

/// Registers an adult.
pub fn register(age: u8, user_type: &str) -> Result<User, String> {
    if !(18..=120).contains(&age) {
        return Err(format!("age {age} is out of range"));
    }
    if !["admin", "user", "guest"].contains(&user_type) {
        return Err("unknown user type".into());
    }
    Ok(User { age, user_type: user_type.into() })
}

/// Whether the help desk answers. Monday is day 1.
pub fn is_open(hour: u8, weekday: u8) -> bool {
    matches!((hour, weekday), (9..=11 | 14..=17, 1..=5))
}
