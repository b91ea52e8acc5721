//! `init`: writes a first profile, or the factory that a loader needs before it can have one.

use std::path::Path;

use super::output::print;
use crate::error::{Error, Result};
use crate::files::write_atomically;
use crate::report::printable;
use crate::repro::java::comment;
use crate::run::Check;
use crate::subject::Subject;

const FACTORY_FILE: &str = "LoaderFactory.java";
const FACTORY: &str = include_str!("LoaderFactory.java.in");
const HEADER: &str = "\
# Written by `loadercheck init` from how the loader behaves. Check it against what you intend.
# It declares only the order, the packages that are always delegated, and what is wholly absent.
";

pub fn init(java_class: Option<&str>, subject: Subject, path: &Path, force: bool) -> Result<u8> {
    let write = |path: &Path, text: &str| {
        if path.exists() && !force {
            return Err(Error::Usage(format!("{} exists; pass --force to replace it", path.display())));
        }
        write_atomically(path, text.as_bytes())
    };
    let message = match (Check::new(subject.clone()).infer(), java_class) {
        (Ok(profile), _) => {
            write(path, &format!("{HEADER}{}", profile.to_toml()))?;
            format!("Found: {profile}.\nWrote {0}. Pass it to check with --profile {0}\n", path.display())
        }
        (Err(Error::Start(cause)), Some(class))
            if cause.contains("has no usable constructor") && is_source_name(class) =>
        {
            let factory = path.with_file_name(FACTORY_FILE);
            let mut makers = subject.jvm.iter().flat_map(|jvm| jvm.makers()).collect::<Vec<_>>();
            makers.extend(makers.is_empty().then(|| format!("new {}(...)", class.replace('$', "."))));
            let lines: Vec<_> = makers.iter().map(|maker| comment(&format!("  {maker}"))).collect();
            write(&factory, &FACTORY.replace("// $MAKERS", &lines.join("\n        ")))?;
            format!(
                "{class} has no (URL[], ClassLoader) constructor.\nWrote {0}. Fill it in, then run init again with --java-loader {0}\n",
                factory.display()
            )
        }
        (Err(error), _) => return Err(error),
    };
    Ok(print(&printable(&message)))
}

/// Whether `name` can stand in Java source as nothing but a name.
fn is_source_name(name: &str) -> bool {
    !name.ends_with(".java") && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | '_' | '$'))
}
