//! Prints the most heap, in bytes, that the reference loader needs to load every class of some jars.

use loadercheck::bench::Classpath;
use loadercheck::reference::ClassLoader;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn main() -> loadercheck_compare::Result {
    let jars: Vec<_> = std::env::args().skip(1).collect();
    let names = Classpath::of_jars(&jars)?.names();
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let loader = ClassLoader::builder().path(&jars).build();
    names.iter().try_for_each(|name| loader.load_class(name).map(drop))?;
    println!("{}", HEAP.peak_usage() - before);
    Ok(())
}
