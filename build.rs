//! Lets this repository's own tests show as ignored on a machine with no JDK. The library is the
//! same either way, and for a dependent crate this does nothing.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(no_jdk)");
    println!("cargo::rerun-if-changed=build.rs");
    if option_env!("CARGO_PRIMARY_PACKAGE").is_none() || env::var("PROFILE").as_deref() != Ok("debug") {
        return;
    }
    ["CI", "JAVA_HOME", "PATH"].iter().for_each(|name| println!("cargo::rerun-if-env-changed={name}"));
    let folders: Vec<PathBuf> = match env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        Some(home) => vec![PathBuf::from(home).join("bin")],
        None => env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect(),
    };
    let has_jdk = folders.iter().any(|folder| folder.join(format!("javac{}", env::consts::EXE_SUFFIX)).is_file());
    // In CI the tests run all the same, and fail.
    if !has_jdk && env::var_os("CI").is_none() {
        println!("cargo::rustc-cfg=no_jdk");
    }
}
