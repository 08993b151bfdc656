//! Gives each vertex of a region its row.

use super::simplex::Problem;
use std::collections::VecDeque;

/// Decides which arrows of a cycle point upwards.
#[derive(Clone, Copy, Debug)]
pub enum Flow {
    /// Those that return to a state on the way from the start.
    Deep,
    /// Those that lead nearer to the start.
    Broad,
}

const EFFORT: usize = 5_000_000;

/// `starts` has every vertex, with those first that should be on top. The ends of an arrow get different rows.
pub fn rows(starts: &[usize], arrows: &[[usize; 2]], flow: Flow) -> Vec<usize> {
    let count = starts.len();
    let (mut next, mut is_linked) = (vec![Vec::new(); count], vec![false; count]);
    for &[from, to] in arrows {
        next[from].push(to);
        (is_linked[from], is_linked[to]) = (true, true);
    }
    let place = match flow {
        Flow::Deep => depth_first(starts, &next),
        Flow::Broad => breadth_first(starts, &next),
    };
    let mut problem = Problem::default();
    let top = (0..=count).map(|_| problem.variable()).last().unwrap_or(0);
    (0..count).for_each(|vertex| problem.gap(top, vertex, 0, 1));
    for &[from, to] in arrows {
        let (upper, lower) = if place[from] < place[to] { (from, to) } else { (to, from) };
        problem.gap(upper, lower, 1, 16);
    }
    let values = problem.solve(EFFORT, i32::MAX);
    let mut used = values[..count].to_vec();
    used.sort_unstable();
    used.dedup();
    let mut rows: Vec<_> = values[..count].iter().map(|value| used.partition_point(|own| own < value)).collect();

    // Vertices without arrows fill a grid.
    let loose: Vec<_> = (0..count).filter(|&vertex| !is_linked[vertex]).collect();
    let height = used.len().max(loose.len().isqrt());
    let first = usize::from(used.len() > 1);
    for (at, &vertex) in loose.iter().enumerate() {
        rows[vertex] = first + at / loose.len().div_ceil(height - first);
    }
    rows
}

/// Each vertex's place in reverse postorder.
fn depth_first(starts: &[usize], next: &[Vec<usize>]) -> Vec<usize> {
    let (mut place, mut is_seen, mut left) = (vec![0; next.len()], vec![false; next.len()], next.len());
    let mut stack = vec![(None, starts.iter())];
    while let Some((vertex, rest)) = stack.last_mut() {
        if let Some(&to) = rest.find(|&&to| !is_seen[to]) {
            is_seen[to] = true;
            stack.push((Some(to), next[to].iter()));
        } else {
            if let Some(vertex) = *vertex {
                left -= 1;
                place[vertex] = left;
            }
            stack.pop();
        }
    }
    place
}

fn breadth_first(starts: &[usize], next: &[Vec<usize>]) -> Vec<usize> {
    let (mut place, mut placed) = (vec![usize::MAX; next.len()], 0);
    for &start in starts {
        let mut queue = VecDeque::from([start]);
        while let Some(vertex) = queue.pop_front() {
            if place[vertex] == usize::MAX {
                (place[vertex], placed) = (placed, placed + 1);
                queue.extend(&next[vertex]);
            }
        }
    }
    place
}
