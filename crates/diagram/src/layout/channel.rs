//! Gives the links of one channel their level tracks, so that none runs along another and few cross.

use super::grid::Side;
use std::collections::BTreeSet;

/// Uprights nearer than this look like one line.
const NEAR: i32 = 5;
const CLEARANCE: i32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Track {
    Straight,
    /// Counted from the top.
    Level(i32),
    /// It changes places with another link, so one of them would run along the other on any level.
    Slanted,
}

/// Each link has the x of its two pins, and the side of its item that each is on.
pub fn tracks(links: &[[(i32, Side); 2]]) -> Vec<Track> {
    let mut bent: Vec<_> = (0..links.len()).filter(|&at| links[at][0].0 != links[at][1].0).collect();
    bent.sort_by_key(|&at| match links[at] {
        [(a, Side::Bottom), (b, Side::Bottom)] => (0, (a - b).abs(), 0),
        [(a, Side::Top), (b, Side::Top)] => (3, -(a - b).abs(), 0),
        [(upper, Side::Bottom), (lower, _)] | [(lower, _), (upper, _)] => match upper < lower {
            true => (1, -upper, -lower),
            false => (2, upper, lower),
        },
    });

    // A link that comes down where another goes on must turn off above it.
    let pins = |side: Side| {
        let all = bent.iter().enumerate().flat_map(|(at, &link)| links[link].map(|pin| (pin, at)));
        all.filter(move |(pin, _)| pin.1 == side).map(|(pin, at)| (pin.0, at))
    };
    let going_on: BTreeSet<_> = pins(Side::Top).collect();
    let (mut below, mut waiting) = (vec![Vec::new(); bent.len()], vec![0; bent.len()]);
    for (x, upper) in pins(Side::Bottom) {
        for &(_, lower) in going_on.range((x - NEAR, 0)..(x + NEAR + 1, 0)).filter(|other| other.1 != upper) {
            below[upper].push(lower);
            waiting[lower] += 1;
        }
    }

    let (mut tracks, mut laid) = (vec![Track::Straight; links.len()], Vec::<(i32, i32, i32)>::new());
    let mut left: BTreeSet<_> = (0..bent.len()).map(|at| (waiting[at] > 0, at)).collect();
    while let Some((is_blocked, at)) = left.pop_first() {
        let [(a, first), (b, second)] = links[bent[at]];
        tracks[bent[at]] = if is_blocked && first != second {
            Track::Slanted
        } else {
            let (low, high) = (a.min(b), a.max(b));
            let met = laid.iter().filter(|other| other.0 < high + CLEARANCE && low < other.1 + CLEARANCE);
            let level = met.map(|other| other.2 + 1).max().unwrap_or(0);
            laid.push((low, high, level));
            Track::Level(level)
        };
        for &lower in &below[at] {
            waiting[lower] -= 1;
            if waiting[lower] == 0 && left.remove(&(true, lower)) {
                left.insert((false, lower));
            }
        }
    }
    tracks
}
