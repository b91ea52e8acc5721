//! What the subject's runtime has to do with the jars: which of their names are the JDK's, and who it takes for their
//! signers. Both differ from JDK to JDK, so a loader of the suite's is asked.

use foldhash::{HashMap, HashSet};

use super::Jars;
use crate::error::{Error, Result};
use crate::history::{Definer, Observation};
use crate::profile::{Capability, Target};
use crate::scenario::{Loader, Name, Parent, Scenario, Step};
use crate::session::Session;
use crate::subject::protocol::Mode;

/// Where the JDK has packages.
const JDK_ROOTS: [&str; 11] = [
    "java.",
    "javax.",
    "jdk.",
    "sun.",
    "com.sun.",
    "com.oracle.",
    "netscape.",
    "org.w3c.",
    "org.xml.",
    "org.ietf.",
    "org.omg.",
];
/// Some classes of a signed jar may lack a supertype.
const SIGNED_SAMPLES: usize = 20;

#[derive(Default)]
pub struct Runtime {
    /// The definer of each, and whether the jars take it for an interface.
    jdk_classes: HashMap<Name, (Definer, bool)>,
    signers: HashMap<Name, Vec<String>>,
}

impl Jars {
    pub fn ask_runtime(&self, session: &mut Session, target: &Target, root: Parent) -> Result<()> {
        let classes = || self.all.iter().flat_map(|jar| &jar.classes).map(|(class, _)| class);
        let interfaces: HashSet<_> = classes().flat_map(|class| &class.implements).collect();
        let mentioned = classes().flat_map(|class| class.supertypes().chain([&class.name]));
        let names: HashSet<_> = mentioned.filter(|name| JDK_ROOTS.iter().any(|root| name.starts_with(root))).collect();
        let loader =
            |path: &[usize]| Loader { suite: target.has(Capability::Jvm), ..Loader::new(root, path.iter().copied()) };
        let mut run = |loaders, steps: Vec<Step>| -> Result<Vec<Observation>> {
            let history = session.run_one(&Scenario::new(loaders, self.entries(&[]), steps), Mode::Shared)?.history;
            match history.loss {
                Some(_) => Err(Error::Start("the subject was lost while it was asked for the JDK's classes".into())),
                None => Ok(history.observations),
            }
        };

        let mut runtime = Runtime::default();
        let seen = run(vec![loader(&[])], names.iter().map(|&name| Step::load(0, name.clone())).collect())?;
        for (&name, seen) in names.iter().zip(&seen) {
            let class = seen.loads.first().and_then(|answer| answer.class());
            runtime.jdk_classes.extend(class.map(|class| (name.clone(), (class.definer, interfaces.contains(name)))));
        }
        let signed = self.all.iter().enumerate().filter(|(_, jar)| jar.is_signed && target.has(Capability::Jvm));
        for (position, jar) in signed {
            let plain = jar.classes.iter().map(|(class, _)| class).filter(|class| class.supertypes().next().is_none());
            let own = plain.filter(|class| class.release.is_none() && !runtime.jdk_classes.contains_key(&class.name));
            let steps = own.take(SIGNED_SAMPLES).map(|class| Step::Inspect { loader: 0, name: class.name.clone() });
            let signers = run(vec![loader(&[position])], steps.collect())?.into_iter().find_map(|seen| seen.signers);
            runtime.signers.extend(signers.map(|signers| (jar.name.clone(), signers[0].clone())));
        }
        self.runtime.get_or_init(|| runtime);
        Ok(())
    }

    /// Its definer, and whether it is an interface.
    pub fn jdk_class(&self, name: &str) -> Option<(Definer, bool)> {
        self.runtime.get()?.jdk_classes.get(name).copied()
    }

    /// Of the classes of a jar, where that is known.
    pub fn signers(&self, jar: &super::Jar) -> Option<&[String]> {
        if jar.is_signed { self.runtime.get()?.signers.get(&jar.name).map(|names| &names[..]) } else { Some(&[]) }
    }
}
