//! The comparison under the system's allocator. Takes jars.

fn main() -> loadercheck_compare::Result {
    loadercheck_compare::against_floor()
}
