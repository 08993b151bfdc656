//! The least coverage with which a run passes.

use result::coverage::Criterion;
use serde::Deserialize;
use std::str::FromStr;

/// `90`, or `statement=100,branch=90`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Minimums(pub Vec<Minimum>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Minimum {
    /// `None` for all goals together.
    pub criterion: Option<Criterion>,
    pub hundredths_of_percent: u16,
}

impl FromStr for Minimum {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, number) = text.split_once('=').map_or((None, text), |(name, number)| (Some(name.trim()), number));
        let criterion = name.map(|name| {
            let known = Criterion::ALL.into_iter().find(|criterion| criterion.name().eq_ignore_ascii_case(name));
            known.ok_or("expected `statement`, `branch`, `mcdc`, `state` or `transition` before the `=`")
        });
        let percent = number.trim().trim_end_matches('%').parse().ok();
        let percent: f64 =
            percent.filter(|percent| (0.0..=100.0).contains(percent)).ok_or("expected a percentage from 0 to 100")?;
        Ok(Self { criterion: criterion.transpose()?, hundredths_of_percent: (percent * 100.0).round() as u16 })
    }
}

impl FromStr for Minimums {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split(',').map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

impl TryFrom<toml::Value> for Minimums {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}
