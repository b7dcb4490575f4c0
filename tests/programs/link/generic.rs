//! Six instances of one generic, of which three run.
use std::fmt::Debug;

#[inline(never)]
fn show<T: Debug + Default, const N: usize>(count: usize) {
    let items: Vec<T> = (0..count * N).map(|_| T::default()).collect();
    println!("{items:?}");
}

#[inline(never)]
fn pause(count: usize) {
    println!("{count}");
}

fn main() {
    let count = std::env::args().count();
    show::<u8, 1>(count);
    pause(count);
    show::<String, 2>(count);
    show::<(u64, bool), 3>(count);
    if count > 5 {
        show::<f32, 4>(count);
        show::<Option<u16>, 5>(count);
        show::<Vec<char>, 6>(count);
    }
}
