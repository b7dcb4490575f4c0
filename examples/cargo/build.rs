//! Orders release builds by primes.order. ORDERFILE_ENABLE=0 builds without it.
use std::env;

fn main() {
    println!("cargo:rerun-if-changed=primes.order");
    println!("cargo:rerun-if-env-changed=ORDERFILE_ENABLE");
    let enabled = env::var("ORDERFILE_ENABLE").as_deref() != Ok("0");
    if enabled && env::var("PROFILE").as_deref() == Ok("release") {
        let package = env!("CARGO_MANIFEST_DIR");
        println!("cargo:rustc-env=ORDERFILE_ORDER={package}/primes.order");
    }
}
