//! Compiles a subject that is given as a `.java` file.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::tools::JavaTools;
use crate::error::{Doing, Error, Result};
use crate::files::listing;
use crate::input::read_text;

/// Compiles `source`, and the sources beside it that it uses, into `scratch/subject`. Gives the class's name.
pub fn compile_subject(jdk: &JavaTools, source: &Path, classpath: &OsString, scratch: &Path) -> Result<String> {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let text = read_text(source)?;
    // javac refuses a byte order mark.
    let (copy, text) = (scratch.join(format!("{stem}.java")), text.trim_start_matches('\u{feff}'));
    fs::write(&copy, text).doing("write", &copy)?;
    let (out, release) = (scratch.join("subject"), jdk.release_options());
    let compile = |sources: &Path| {
        let paths = ["-cp".into(), classpath.clone(), "-sourcepath".into(), sources.into()];
        jdk.compile(std::slice::from_ref(&copy), &[&release[..], &paths].concat(), &out)
    };
    let folder = std::path::absolute(source).doing("resolve", source)?.with_file_name("");
    // Its package comes second, so that a class on the classpath is never passed over for a newer source.
    let compiled = match (compile(&folder), package_of(text)) {
        (Err(_), Some(package)) => compile(&source_root(&folder, &package, scratch)?),
        (compiled, _) => compiled,
    };
    compiled.map_err(|error| {
        let message = error.to_string().replace(&*copy.to_string_lossy(), &source.to_string_lossy());
        Error::Start(format!("{message}\nif it uses other libraries, name them with --classpath"))
    })?;
    class_named(&out, &stem).ok_or_else(|| Error::Start(format!("{} has no class called {stem}", source.display())))
}

/// The package that a source file declares, as a relative path.
fn package_of(mut text: &str) -> Option<PathBuf> {
    loop {
        text = text.trim_start();
        text = match text.split_at_checked(2)? {
            ("//", rest) => rest.split_once('\n')?.1,
            ("/*", rest) => rest.split_once("*/")?.1,
            _ => break,
        };
    }
    let parts = text.strip_prefix("package")?.split_once(';')?.0.split('.').map(str::trim);
    let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_$".contains(c));
    parts.map(|part| is_name(part).then_some(part)).collect()
}

/// A folder under which javac finds the sources of `folder` as those of `package`.
fn source_root(folder: &Path, package: &Path, scratch: &Path) -> Result<PathBuf> {
    if let Some(root) = folder.ancestors().find(|root| root.join(package) == folder) {
        return Ok(root.to_owned());
    }
    let root = scratch.join("sources");
    let copies = root.join(package);
    fs::create_dir_all(&copies).doing("create", &copies)?;
    for file in listing(folder)? {
        if let Some(name) = file.file_name().filter(|_| file.is_file() && file.extension() == Some("java".as_ref())) {
            fs::copy(&file, copies.join(name)).doing("copy", &file)?;
        }
    }
    Ok(root)
}

fn class_named(folder: &Path, simple_name: &str) -> Option<String> {
    if folder.join(format!("{simple_name}.class")).is_file() {
        return Some(simple_name.to_owned());
    }
    let mut packages = fs::read_dir(folder).ok()?.flatten();
    packages.find_map(|package| {
        Some(format!("{}.{}", package.file_name().to_str()?, class_named(&package.path(), simple_name)?))
    })
}

#[cfg(test)]
mod tests {
    #[rstest::rstest]
    #[case("package a.b;\nclass C {}", Some("a/b"))]
    #[case("/* package x; */\n// package y;\n  package a . b ;", Some("a/b"))]
    #[case("import a.B; // package c;", None)]
    #[case("package /a;", None)]
    #[case("", None)]
    fn the_package_is_read_past_comments(#[case] text: &str, #[case] package: Option<&str>) {
        assert_eq!(super::package_of(text), package.map(Into::into));
    }
}
