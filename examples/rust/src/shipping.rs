//! What a parcel costs to send.

const INCLUDED_GRAMS: u32 = 2_000;
const BULKY_SURCHARGE: u32 = 1_200;

/// The fee in cents, for a length in centimetres and a value in cents.
pub fn fee(grams: u32, length: u32, zone: &str, value: i64, express: bool) -> Result<u32, String> {
    if grams == 0 || grams > 30_000 {
        return Err(format!("a weight of {grams} g is out of range"));
    }
    if length == 0 || length > 150 {
        return Err(format!("a length of {length} cm is out of range"));
    }
    if !(0..=500_000).contains(&value) {
        return Err(format!("a value of {value} cents is out of range"));
    }
    let (base, per_kilogram) = match zone {
        "home" => (490, 60),
        "eu" => (990, 150),
        "world" => (1_990, 400),
        _ => return Err(format!("there is no zone {zone:?}")),
    };
    if express && grams > 10_000 {
        return Err("too heavy for express".into());
    }
    if zone == "world" && length > 120 {
        return Err("too long to send overseas".into());
    }

    let is_bulky = length > 100;
    if zone == "home" && value >= 5_000 && !express && !is_bulky {
        return Ok(0);
    }
    let mut fee = base + per_kilogram * grams.saturating_sub(INCLUDED_GRAMS).div_ceil(1_000);
    if express {
        fee += fee / 2;
    }
    if is_bulky {
        fee += BULKY_SURCHARGE;
    }
    Ok(fee)
}
