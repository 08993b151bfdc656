//! Makes one output of those of a numbered test's programs.

/// The digits of a date and time, and microseconds.
type Stamp = (u64, u64);

const DATE: &[u8] = b"0000-00-00";
const TIME: &[u8] = b"00:00:00";
const FRACTION: &[u8] = b".000000";

/// Prefixes the lines of the *k*th output with `k - `, and removes their stamps. With `by_stamps`, these order them.
pub fn merge(outputs: &[Vec<u8>], by_stamps: bool) -> Vec<u8> {
    let prefixes: Vec<_> = (1..=outputs.len()).map(|number| format!("{number} - ")).collect();
    let lines = || {
        outputs
            .iter()
            .zip(&prefixes)
            .flat_map(|(output, prefix)| stamped(output).map(move |(stamp, line)| (stamp, prefix, line)))
    };
    let mut merged = Vec::with_capacity(outputs.iter().map(Vec::len).sum());
    let mut write = |(_, prefix, line): (Stamp, &String, &[u8])| {
        merged.extend_from_slice(prefix.as_bytes());
        merged.extend_from_slice(line);
        merged.push(b'\n');
    };
    if by_stamps && !lines().is_sorted() {
        let mut sorted: Vec<_> = lines().collect();
        sorted.sort();
        sorted.into_iter().for_each(write);
    } else {
        lines().for_each(&mut write);
    }
    merged
}

/// A line without a stamp counts as a microsecond later than the one before it.
fn stamped(output: &[u8]) -> impl Iterator<Item = (Stamp, &[u8])> {
    text_lines(output).scan((0, 0), |last: &mut Stamp, line| {
        *last = stamp(line).unwrap_or((last.0, last.1 + 1));
        Some((*last, without_stamp(line).unwrap_or(line)))
    })
}

/// Lines as Tcl reads them: each ends with LF, CR LF or CR.
pub fn text_lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        let is_line = !text.is_empty();
        text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        is_line.then_some(line)
    })
}

/// Any line that starts with a date and has a time is ordered by them, even where they are not removed.
fn stamp(line: &[u8]) -> Option<Stamp> {
    let rest = after(line, DATE)?;
    let time = (0..rest.len()).map(|at| &rest[at..]).find(|time| after(time, TIME).is_some())?;
    let fraction = time[TIME.len()..].strip_prefix(b".").unwrap_or_default();
    let digits = fraction.iter().take(6).take_while(|byte| byte.is_ascii_digit());
    Some((number(line[..DATE.len()].iter().chain(&time[..TIME.len()])), number(digits)))
}

fn without_stamp(line: &[u8]) -> Option<&[u8]> {
    let time = after_spaces(after(line, DATE)?);
    Some(after_spaces(after(after(time, TIME)?, FRACTION)?))
}

/// What follows a start of this shape, in which `0` stands for any digit.
fn after<'t>(text: &'t [u8], shape: &[u8]) -> Option<&'t [u8]> {
    let (start, rest) = text.split_at_checked(shape.len())?;
    let fits = |(byte, wanted): (&u8, &u8)| if *wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
    start.iter().zip(shape).all(fits).then_some(rest)
}

fn after_spaces(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&byte| byte == b' ').count()..]
}

fn number<'t>(text: impl Iterator<Item = &'t u8>) -> u64 {
    text.filter(|byte| byte.is_ascii_digit()).fold(0, |number, digit| number * 10 + u64::from(digit - b'0'))
}

#[cfg(test)]
mod tests {
    fn merge(outputs: &[&str], by_stamps: bool) -> String {
        let outputs: Vec<_> = outputs.iter().map(|output| output.as_bytes().to_vec()).collect();
        String::from_utf8(super::merge(&outputs, by_stamps)).unwrap()
    }

    #[test]
    fn every_line_gets_a_prefix_and_an_end() {
        assert_eq!(merge(&[" a\r\n\nb\rc"], true), "1 -  a\n1 - \n1 - b\n1 - c\n");
        assert_eq!(merge(&["", "a\n"], true), "2 - a\n");
    }

    #[test]
    fn stamps_order_lines_and_those_that_follow_them() {
        let outputs = ["2024-01-05 10:11:12.500000  late\nlater\n", "2024-01-05 10:11:12.100000 early\nnext\n"];
        assert_eq!(merge(&outputs, true), "2 - early\n2 - next\n1 - late\n1 - later\n");
        assert_eq!(merge(&outputs, false), "1 - late\n1 - later\n2 - early\n2 - next\n");
    }

    #[test]
    fn lines_without_stamps_take_turns() {
        assert_eq!(merge(&["a\nb\n", "c\nd\n"], true), "1 - a\n2 - c\n1 - b\n2 - d\n");
    }

    #[test]
    fn other_stamps_order_but_stay() {
        let output = "2024-01-05T10:11:13.123 b\n2024-01-05 10:11:12 a\n2024-01-05 is a date\n";
        let expected = "1 - 2024-01-05 10:11:12 a\n1 - 2024-01-05 is a date\n1 - 2024-01-05T10:11:13.123 b\n";
        assert_eq!(merge(&[output], true), expected);
    }
}
