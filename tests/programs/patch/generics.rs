//! Many instances of the same generics, of which a run without arguments uses about half.
//! `--cfg small` leaves out those that take long to compile.
#![cfg_attr(small, allow(unused))]
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;

trait Sample: Ord + Hash + Clone + Debug {
    fn from_seed(seed: u32) -> Self;
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Sample for $type {
            fn from_seed(seed: u32) -> Self {
                (seed.wrapping_mul(2654435761) >> 7) as $type
            }
        }
    )*};
}
numbers!(u8, u16, u32, i32, u64, i128);

impl Sample for String {
    fn from_seed(seed: u32) -> Self {
        format!("word{}", seed.wrapping_mul(40503) % 97)
    }
}

impl<T: Sample> Sample for Vec<T> {
    fn from_seed(seed: u32) -> Self {
        (0..seed % 3).map(|i| T::from_seed(seed + i)).collect()
    }
}

impl<T: Sample> Sample for Option<T> {
    fn from_seed(seed: u32) -> Self {
        (seed % 4 != 0).then(|| T::from_seed(seed))
    }
}

impl<A: Sample, B: Sample> Sample for (A, B) {
    fn from_seed(seed: u32) -> Self {
        (A::from_seed(seed), B::from_seed(seed + 1))
    }
}

#[inline(never)]
fn rank<T: Sample>(items: &[T]) -> usize {
    let mut sorted = items.to_vec();
    sorted.sort();
    sorted.dedup();
    let tree: BTreeMap<_, _> = sorted.into_iter().zip(0usize..).collect();
    items.iter().map(|item| tree[item]).sum()
}

#[inline(never)]
fn tally<T: Sample>(items: &[T]) -> usize {
    let mut counts = HashMap::new();
    for item in items {
        *counts.entry(item.clone()).or_insert(0usize) += 1;
    }
    counts.len()
}

#[inline(never)]
fn rotate<T: Sample>(items: &[T]) -> usize {
    let mut queue: VecDeque<_> = items.iter().cloned().collect();
    queue.rotate_left(3);
    format!("{:?}", queue.front()).len()
}

#[inline(never)]
fn exercise<T: Sample>() -> usize {
    let items: Vec<T> = (0..unknown_to_the_compiler(60)).map(T::from_seed).collect();
    let mut total = rotate(&items);
    #[cfg(not(small))]
    {
        total += rank(&items) + tally(&items);
    }
    total
}

fn main() {
    let mut total = exercise::<u32>()
        + exercise::<u8>()
        + exercise::<String>()
        + exercise::<(u64, String)>()
        + exercise::<Vec<u16>>();
    if std::env::args().len() > 1 {
        total += exercise::<i32>()
            + exercise::<i128>()
            + exercise::<Option<String>>()
            + exercise::<(String, u8)>()
            + exercise::<Vec<u64>>();
    }
    println!("{total}");
}

// std::hint::black_box is newer than Debian 12's Rust.
fn unknown_to_the_compiler<T: Copy>(value: T) -> T {
    unsafe { std::ptr::read_volatile(&value) }
}
