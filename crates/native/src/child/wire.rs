//! What passes between tickrig and the runtime, which is compiled with these same constants.

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: $ty = $value;)*

        pub fn definitions() -> String {
            [$(format!("#define {} {}u\n", stringify!($name), $name),)*].concat()
        }
    };
}

constants! {
    SEEN_AT: usize = 1 << 16;
    SLOTS_PER_CLASS: usize = 1 << 17;
    SLOTS: usize = 4 * SLOTS_PER_CLASS;
    REQUEST_AT: usize = SEEN_AT + SLOTS;
    REQUEST_SIZE: usize = 64 << 20;
    REPLY_AT: usize = REQUEST_AT + REQUEST_SIZE;
    REPLY_SIZE: usize = 64 << 20;
    SHARED_SIZE: usize = REPLY_AT + REPLY_SIZE;
    FAULT_ROOM: usize = 1 << 16;
    MOST_FRAMES: usize = 48;

    WORD_LENGTH: usize = 0;
    WORD_WRITTEN: usize = 1;
    /// In basic blocks.
    WORD_FUEL: usize = 2;
    /// Counts the calls begun.
    WORD_PROGRESS: usize = 3;
    WORD_STEP: usize = 4;
    WORD_WORKER: usize = 5;
    WORD_STATUS: usize = 6;
    WORD_CLOCK_READ: usize = 7;
    WORD_VARIABLES: usize = 8;
    WORD_ANSWERS: usize = 9;
    WORD_RANGES: usize = 10;
    WORD_FIRST_RANGE: usize = 11;

    BELL_ACT: u8 = 1;
    BELL_BATCH: u8 = 2;
    BELL_QUIT: u8 = 3;
    BELL_DONE: u8 = 4;
    BELL_ENDED: u8 = 5;

    /// The actions before this one have no replies.
    ACTION_LISTEN: u8 = 1;
    ACTION_CLOCK: u8 = 2;
    ACTION_ANSWER: u8 = 3;
    ACTION_SET: u8 = 4;
    ACTION_CREATE: u8 = 5;
    ACTION_DESTROY: u8 = 6;
    /// How often, how far the clock moves each time, and the arguments.
    ACTION_CALL: u8 = 7;
    NO_OPERATION: u32 = u32::MAX;

    RUN_SEARCH: u32 = 0;
    RUN_TRACE: u32 = 1;
    RUN_MEASURE: u32 = 2;
    /// As `RUN_SEARCH`, but its features stay new.
    RUN_TRY: u32 = 3;

    /// A comparison in a step: its site, the size of its first operand, and then both.
    ITEM_INTEGERS: u8 = 0;
    ITEM_NEVER_EQUAL: u8 = 1;
    ITEM_REALS: u8 = 2;
    ITEM_BYTES: u8 = 3;
    ITEM_EQUAL: u8 = 4;
    /// The answer is in the place of the site.
    ITEM_ASKED: u8 = 5;
    ITEM_RECORDED: u8 = 6;
    ITEM_RETURNED: u8 = 7;
    ITEM_THREW: u8 = 8;
    ITEM_VARIABLE: u8 = 9;
    ITEM_COUNTERS: u8 = 10;
    ITEM_END: u8 = 11;
    ITEM_FAULT: u8 = 12;
    ITEM_FUNCTION: u8 = 13;
    /// Its number is the step that had the last of them.
    ITEM_FEATURES: u8 = 14;
    ITEM_SEQUENCE: u8 = 15;

    /// The level of nearness at which a comparison's sides are equal.
    EQUAL: u8 = 255;
    CLASS_EDGE: usize = 0;
    CLASS_PASSES: usize = 1;
    CLASS_NEARNESS: usize = 2;
    CLASS_VALUE: usize = 3;

    FAULT_SIGNAL: u32 = 0;
    FAULT_ASSERTION: u32 = 1;
    FAULT_ADDRESS: u32 = 2;
    FAULT_UNDEFINED: u32 = 3;
    FAULT_FUEL: u32 = 4;
    /// A sequence has used up its fuel, but no one call has.
    FAULT_LONG: u32 = 5;
    /// By the host, which knows why.
    FAULT_STOPPED: u32 = 6;
    FAULT_FLOOD: u32 = 7;
    /// It has damaged nothing, so a batch goes on.
    FAULT_HARMLESS: u32 = 8;
}

const HEAD: usize = 9;

/// An action of a request, or an item of a reply.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub tag: u8,
    pub number: u32,
    pub bytes: &'a [u8],
}

impl Item<'_> {
    pub fn size(&self) -> usize {
        HEAD + self.bytes.len()
    }
}

pub fn put(to: &mut Vec<u8>, tag: u8, number: u32, parts: &[&[u8]]) {
    put_with(to, tag, number, |to| parts.iter().for_each(|part| to.extend_from_slice(part)));
}

pub fn put_with(to: &mut Vec<u8>, tag: u8, number: u32, content: impl FnOnce(&mut Vec<u8>)) {
    to.push(tag);
    to.extend(number.to_le_bytes());
    with_length(to, content);
}

/// Writes something after the number of its bytes.
pub fn with_length(to: &mut Vec<u8>, content: impl FnOnce(&mut Vec<u8>)) {
    to.extend([0; 4]);
    let start = to.len();
    content(to);
    let length = (to.len() - start) as u32;
    to[start - 4..start].copy_from_slice(&length.to_le_bytes());
}

/// The number in up to eight bytes.
pub fn number(bytes: &[u8]) -> u64 {
    bytes.iter().take(8).rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// They end early if the testee has damaged them.
pub fn items(mut rest: &[u8]) -> impl Iterator<Item = Item<'_>> {
    std::iter::from_fn(move || {
        let (head, after) = rest.split_at_checked(HEAD)?;
        let bytes;
        (bytes, rest) = after.split_at_checked(number(&head[5..]) as usize)?;
        Some(Item { tag: head[0], number: number(&head[1..5]) as u32, bytes })
    })
}
