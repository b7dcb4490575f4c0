//! Counts the primes below a limit. Its functions are kept out of line so that there is something
//! to order.
use std::{env, process};

#[inline(never)]
fn print_count(limit: u32, count: usize) {
    println!("{count} primes below {limit}");
}

#[inline(never)]
fn usage() -> ! {
    eprintln!("usage: primes LIMIT");
    process::exit(2)
}

#[inline(never)]
fn is_prime(number: u32) -> bool {
    (2..number)
        .take_while(|d| *d <= number / d)
        .all(|d| number % d != 0)
}

#[inline(never)]
fn count_primes(limit: u32) -> usize {
    (2..limit).filter(|number| is_prime(*number)).count()
}

#[inline(never)]
fn read_limit() -> Option<u32> {
    env::args().nth(1)?.parse().ok()
}

fn main() {
    let limit = read_limit().unwrap_or_else(|| usage());
    print_count(limit, count_primes(limit));
}

#[test]
fn there_are_four_primes_below_ten() {
    assert_eq!(count_primes(10), 4);
}
