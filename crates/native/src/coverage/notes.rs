//! Reads the `.gcno` file in which gcc or clang describes each function's blocks and arcs. See gcc's `gcov-io.h`.

use crate::child::wire::number;
use rustc_hash::FxHashMap;

const FUNCTION: u32 = 0x0100_0000;
const BLOCKS: u32 = 0x0141_0000;
const ARCS: u32 = 0x0143_0000;
const LINES: u32 = 0x0145_0000;
const ON_TREE: u32 = 1;
const FAKE: u32 = 2;
const FALLS_THROUGH: u32 = 4;
pub const ENTRY: usize = 0;
pub const EXIT: usize = 1;

#[derive(Default)]
pub struct Function {
    pub ident: u32,
    pub symbol: String,
    /// The compiler wrote it.
    pub is_artificial: bool,
    /// The files and lines of each block.
    pub blocks: Vec<Vec<(String, u32)>>,
    /// Those that are counted are in the order of their counters.
    pub arcs: Vec<Arc>,
}

#[derive(Clone, Copy)]
pub struct Arc {
    pub from: usize,
    pub to: usize,
    pub is_counted: bool,
    /// It stands for a call that does not return.
    pub is_fake: bool,
    pub is_throw: bool,
}

struct Reader<'a> {
    rest: &'a [u8],
    /// That of gcc, or of the gcc whose format clang writes.
    version: u32,
}

impl<'a> Reader<'a> {
    fn take(&mut self, size: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..size)
    }

    fn word(&mut self) -> Option<u32> {
        self.take(4).map(|bytes| number(bytes) as u32)
    }

    /// Lengths were in words before gcc 12.
    fn sized(&mut self) -> Option<&'a [u8]> {
        let length = self.word()? as usize;
        self.take(if self.version >= 12 { length } else { 4 * length })
    }

    fn text(&mut self) -> Option<String> {
        Some(source::decode(self.sized()?.split(|&byte| byte == 0).next()?))
    }

    fn arcs(&mut self, function: &mut Function) -> Option<()> {
        let (from, mut arcs) = (self.word()? as usize, Vec::new());
        while !self.rest.is_empty() {
            arcs.push((self.word()? as usize, self.word()?));
        }
        let calls = from != ENTRY && arcs.iter().any(|(_, flags)| flags & FAKE != 0);
        for (to, flags) in arcs {
            function.blocks.get(from.max(to))?;
            let is_throw = calls && flags & (FAKE | FALLS_THROUGH) == 0;
            function.arcs.push(Arc {
                from,
                to,
                is_counted: flags & ON_TREE == 0,
                is_fake: flags & FAKE != 0,
                is_throw,
            });
        }
        Some(())
    }

    fn lines(&mut self, function: &mut Function) -> Option<()> {
        let (block, mut file) = (function.blocks.get_mut(self.word()? as usize)?, String::new());
        while !self.rest.is_empty() {
            match self.word()? {
                0 => file = self.text()?,
                line => block.push((file.clone(), line)),
            }
        }
        Some(())
    }
}

/// `None` if the format is not known.
pub fn read(bytes: &[u8]) -> Option<Vec<Function>> {
    let mut file = Reader { rest: bytes.strip_prefix(b"oncg")?, version: 0 };
    let [tens, units, ..] = file.word()?.to_be_bytes().map(u32::from);
    let version = tens.checked_sub(b'A'.into()).map_or(4, |tens| 10 * tens + units % 16);
    file.version = version;
    file.take(if version >= 12 { 8 } else { 4 })?;
    (version >= 9).then(|| file.text());
    (version >= 8).then(|| file.word());
    let mut functions = Vec::<Function>::new();
    while let Some(tag) = file.word().filter(|&tag| tag != 0) {
        let mut record = Reader { rest: file.sized()?, version };
        match tag {
            FUNCTION => {
                let (ident, _checksums, symbol) = (record.word()?, record.take(8)?, record.text()?);
                let is_artificial = version >= 8 && record.word()? != 0;
                functions.push(Function { ident, symbol, is_artificial, ..Function::default() });
            }
            BLOCKS => {
                let count = if version >= 8 { record.word()? as usize } else { record.rest.len() / 4 };
                functions.last_mut()?.blocks = vec![Vec::new(); count.clamp(2, bytes.len())];
            }
            ARCS => record.arcs(functions.last_mut()?)?,
            LINES => record.lines(functions.last_mut()?)?,
            _ => {}
        }
    }
    Some(functions)
}

/// Marks the arcs into landing pads, from clang's IR of the same functions, whose blocks are in the same order.
pub fn mark_throws(functions: &mut [Function], listing: &str) {
    let mut pads = FxHashMap::<&str, Vec<bool>>::default();
    for definition in listing.split("\ndefine ").skip(1) {
        let symbol = definition.split_once('@').and_then(|(_, rest)| rest.split('(').next()).unwrap_or_default();
        let mut blocks = vec![false; EXIT + 1];
        let body = definition.split_once("{\n").and_then(|(_, body)| body.split("\n}").next()).unwrap_or_default();
        blocks.extend(body.split("\n\n").map(|block| block.contains(" = landingpad ")));
        pads.insert(symbol.trim_matches('"'), blocks);
    }
    for function in functions {
        if let Some(pads) = pads.get(function.symbol.as_str()).filter(|pads| pads.len() == function.blocks.len()) {
            function.arcs.iter_mut().for_each(|arc| arc.is_throw |= pads[arc.to]);
        }
    }
}
