//! One region as layers of items, with links in the channels between them. Channel n lies under layer n.

use crate::drawing::Rect;

/// Between two lines side by side.
pub const PITCH: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Top,
    Bottom,
}

/// Where links may meet one side of an item, from its centre.
#[derive(Clone, Debug)]
pub enum Ports {
    /// Anywhere up to `reach` either way, except within `taken`.
    Sliding { reach: i32, taken: Option<(i32, i32)> },
    /// One for each link, from the left.
    Fixed(Vec<i32>),
}

pub struct Item {
    pub layer: usize,
    /// The room it needs round its centre.
    pub extent: Rect,
    /// By side. An item without is a place that one line passes.
    pub ports: Option<[Ports; 2]>,
}

#[derive(Clone, Copy)]
pub struct Pin {
    pub item: usize,
    pub side: Side,
    /// `None` leaves the choice among the item's ports.
    pub offset: Option<i32>,
}

/// Both pins face the same channel. If they are in the same layer, the link turns back.
pub type Link = [Pin; 2];

#[derive(Default)]
pub struct Grid {
    pub items: Vec<Item>,
    pub links: Vec<Link>,
    /// The items of each, from the left.
    pub layers: Vec<Vec<usize>>,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Top, Self::Bottom];

    pub fn opposite(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// Which way is out.
    pub fn sign(self) -> i32 {
        2 * self as i32 - 1
    }

    pub fn of(self, rect: Rect) -> i32 {
        [rect.top, rect.bottom][self as usize]
    }
}

impl Grid {
    pub fn add(&mut self, item: Item) -> usize {
        self.layers[item.layer].push(self.items.len());
        self.items.push(item);
        self.items.len() - 1
    }

    pub fn channel(&self, pin: Pin) -> usize {
        self.items[pin.item].layer + pin.side as usize - 1
    }

    /// Each item's place in its layer.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![0; self.items.len()];
        self.layers.iter().flat_map(|layer| layer.iter().enumerate()).for_each(|(at, &item)| places[item] = at);
        places
    }

    /// Links two pins by way of a new item in each layer between them, and returns those items.
    pub fn connect(&mut self, from: Pin, to: Pin) -> Vec<usize> {
        let (start, end) = (self.channel(from), self.channel(to));
        let beyond = start + from.side as usize;
        // Each layer, and the side by which the line comes in.
        let passes: Vec<_> = match start.cmp(&end) {
            std::cmp::Ordering::Less => (start + 1..=end).map(|layer| (layer, Side::Top)).collect(),
            std::cmp::Ordering::Greater => (end + 1..=start).rev().map(|layer| (layer, Side::Bottom)).collect(),
            std::cmp::Ordering::Equal => vec![(beyond, from.side.opposite()), (beyond, from.side)],
        };
        let (mut last, mut items) = (from, Vec::new());
        for (layer, side) in passes {
            let item = self.add(Item { layer, extent: Rect::default(), ports: None });
            self.links.push([last, Pin { item, side, offset: Some(0) }]);
            last = Pin { item, side: side.opposite(), offset: Some(0) };
            items.push(item);
        }
        self.links.push([last, to]);
        items
    }
}
