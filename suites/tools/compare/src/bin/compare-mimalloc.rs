//! The comparison under mimalloc, which the `loadercheck` command uses. Takes jars.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> loadercheck_compare::Result {
    loadercheck_compare::against_all()?;
    loadercheck_compare::growth()
}
