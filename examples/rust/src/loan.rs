//! Whether to lend, and at what rate.

/// The yearly rate in hundredths of a percentage point, or why the loan is declined.
pub fn rate(
    age: u32,
    income: u32,
    score: u32,
    amount: u32,
    years: u32,
    homeowner: bool,
) -> Result<u32, String> {
    check("age", age, 18, 74)?;
    check("income", income, 12_000, 300_000)?;
    check("score", score, 580, 850)?;
    check("amount", amount, 1_000, 50_000)?;
    check("term", years, 1, 10)?;
    if age + years > 75 {
        return Err("the applicant would be too old at the last payment".into());
    }
    if amount * 5 > income * years {
        return Err("the applicant cannot afford the payments".into());
    }

    let mut rate = base_rate(score);
    if years > 5 {
        rate += 25 * (years - 5);
    }
    if homeowner && amount >= 15_000 {
        rate -= 100;
    }
    Ok(rate)
}

fn check(name: &str, value: u32, min: u32, max: u32) -> Result<(), String> {
    if value < min || value > max {
        return Err(format!("the {name} must be from {min} to {max}"));
    }
    Ok(())
}

fn base_rate(score: u32) -> u32 {
    match score {
        740.. => 590,
        670.. => 890,
        _ => 1_490,
    }
}
