//! What defining a class from a file gives: format, package, supertypes and constraints (JVMS 5.3.5).

use enumset::EnumSet;

use super::builtin::builtin;
use super::state::{Def, DefId, Model, NOT_FOUND, Outcome};
use super::unjudged::Unjudged;
use crate::history::{Definer, ErrorKind};
use crate::profile::Capability;
use crate::rules::Fact;
use crate::scenario::names::{is_unusual, package};
use crate::scenario::{Class, Defect, FileDamage, ManifestForm};
use crate::stage::FileId;

type Errors = EnumSet<ErrorKind>;

/// What the VM makes of a loader's "not found" when it resolves a reference.
pub fn as_resolution_error(errors: Errors) -> Errors {
    if errors.contains(ErrorKind::NotFound) { (errors - ErrorKind::NotFound) | ErrorKind::NoClassDef } else { errors }
}

/// What is wrong with a file that has `defect`, and the error for it. `UnsupportedClassVersionError` is a kind of
/// `ClassFormatError`, but not the other way round.
fn refusal(defect: Defect) -> (Fact, Errors) {
    use Defect as D;
    let fact = match defect {
        D::FutureVersion | D::AncientVersion | D::PreviewVersion | D::MinorVersion => {
            return (Fact::BadVersion, ErrorKind::Version.into());
        }
        D::WrongName => return (Fact::Misnamed, ErrorKind::NoClassDef.into()),
        D::ModuleFlag => return (Fact::Malformed, ErrorKind::NoClassDef.into()),
        D::OverridesFinal => return (Fact::FinalSupertype, ErrorKind::Incompatible | ErrorKind::Verify),
        D::Truncated | D::Empty => Fact::Truncated,
        D::BadMagic => Fact::BadMagic,
        D::ExtraBytes => Fact::ExtraBytes,
        D::IllegalFlags | D::ConcreteInterface | D::FinalInterface | D::AnnotationClass => Fact::IllegalFlags,
        D::IllegalFieldFlags | D::IllegalMethodFlags => Fact::IllegalFlags,
        D::BadConstantPool | D::ConstantOutOfRange | D::ConstantOfWrongKind | D::BadUtf8 => Fact::BadConstantPool,
        D::IllegalClassName | D::BadMethodHandle | D::NoBootstrapMethods => Fact::BadConstantPool,
        _ => Fact::Malformed,
    };
    (fact, ErrorKind::Format.into())
}

impl<'a> Model<'a> {
    /// Where a class has several faults, any of their errors is allowed.
    pub fn define(&mut self, node: usize, file: FileId) -> Outcome {
        let class = self.layout.class(file.entry, file.file);
        let name = &*class.name;
        if self.walk.defining.contains(&(node, name)) {
            self.note(Fact::Circular);
            return Err(ErrorKind::Circularity.into());
        }
        let (first_touched, first_package) = (self.walk.touched.len(), self.walk.new_packages.len());
        let mut errors = self.format_errors(class) | self.package_errors(node, package(name), file.entry);
        let is_malformed = self.layout.entries[file.entry].manifest.form == Some(ManifestForm::Malformed);
        self.unsure_if(is_malformed, Unjudged::MalformedManifest);
        // A loader that says "not found" for such a file goes on to the next copy.
        let may_pass_over = is_malformed || class.damage.is_some();
        self.unsure_if(may_pass_over && self.has_another_copy(name, file), Unjudged::DamagedFile);
        match class.damage {
            Some(FileDamage::Uninflatable) => {
                self.note(Fact::Uninflatable);
                // A reader that goes by the size has no cause to inflate an empty file.
                let is_empty = class.defect == Some(Defect::Empty);
                self.unsure_if(is_empty || self.layout.guards_packages(), Unjudged::DamagedFile);
                self.doubt_since(first_touched, first_package);
                return NOT_FOUND;
            }
            Some(FileDamage::Tampered) => {
                self.note(Fact::Tampered);
                errors |= ErrorKind::Security | ErrorKind::NotFound;
            }
            None => {}
        }
        self.walk.defining.push((node, name));
        let mut supers = Vec::new();
        for (position, supertype) in class.supertypes().enumerate() {
            let as_superclass = position == 0 && class.extends.is_some();
            match self.supertype(node, class, supertype, as_superclass) {
                Ok(def) => supers.push(def),
                Err(more) => errors |= more,
            }
        }
        self.walk.defining.pop();
        if let Some(&[a, b]) = self.constraints.get(name).filter(|loaders| loaders.contains(&node)) {
            self.note(Fact::Constraint);
            if self.defined(if a == node { b } else { a }, name).is_some() {
                errors |= ErrorKind::Linkage;
            }
        }
        // A loader that reads a file's contents may mend it, or trip over it in a way of its own.
        let is_unusual = !errors.is_empty() || class.version.is_some();
        let may_transform = self.is_subject(node) && !self.target.has(Capability::ClassFiles);
        self.unsure_if(is_unusual && may_transform, Unjudged::NotDeclared);
        if !errors.is_empty() {
            self.doubt_since(first_touched, first_package);
            return Err(errors);
        }
        let def =
            self.add(Def { file: Some(file), class: Some(class), supers, ..Def::new(name, Definer::Loader(node)) });
        self.binding_mut(node, name).recorded = Some(def);
        Ok(def)
    }

    fn has_another_copy(&self, name: &str, file: FileId) -> bool {
        let mut copies =
            (0..self.nodes.len()).flat_map(|node| self.copies(node, self.layout.class_candidates(name), name));
        builtin(name).is_some() || copies.any(|(slot, _)| slot.entry != file.entry)
    }

    /// A JVM may give up on a class before or after it loads the supertypes.
    fn doubt_since(&mut self, first_touched: usize, first_package: usize) {
        for &(node, name) in &self.walk.touched[first_touched..] {
            if self.binding(node, name).answered.is_some_and(|outcome| outcome.is_ok()) {
                self.doubtful.insert(name);
            }
        }
        for &key in &self.walk.new_packages[first_package..] {
            self.packages.insert(key, None);
        }
    }

    fn format_errors(&mut self, class: &Class) -> Errors {
        let major = class.major_version();
        self.note_if(class.version.is_some(), Fact::OtherVersion);
        self.note_if(!class.permits.is_empty(), Fact::SealedSupertype);
        // HotSpot holds files older than Java 5 to the naming rules of the language.
        let plain = |name: &str| {
            !is_unusual(name) && !name.contains('-') && !name.split('.').any(|part| part.starts_with(char::is_numeric))
        };
        self.unsure_if(
            major < 49 && !class.supertypes().chain([&class.name]).all(|name| plain(name)),
            Unjudged::OldFileOddName,
        );
        let knows_object = self.target.has(Capability::JdkClasses) && self.target.has(Capability::Supertypes);
        self.unsure_if(class.defect == Some(Defect::OverridesFinal) && !knows_object, Unjudged::NotDeclared);
        let too_new = (major > self.target.release + 44).then_some(Defect::FutureVersion);
        let mut errors = Errors::new();
        for defect in class.defect.into_iter().chain(too_new) {
            let (fact, error) = refusal(defect);
            self.note(fact);
            errors |= error;
        }
        errors
    }

    /// The first class of a package decides its manifest and signers. A seal keeps other entries out, and a signer
    /// those of other signers.
    fn package_errors(&mut self, node: usize, package: &'a str, entry: usize) -> Errors {
        if package.is_empty() {
            self.unsure_if(
                self.layout.facts.contains(Fact::Signed) && self.layout.guards(package),
                Unjudged::SealOfUnknownPackage,
            );
            return Errors::new();
        }
        let key = (node, package);
        let any_seal = self.layout.guards(package);
        if !self.packages.contains_key(&key) {
            // Java 8, and `getPackage` since, show a loader its parent's packages.
            let inherited = self.scenario.chain(node).any(|each| self.packages.contains_key(&(each, package)));
            let known = !inherited && self.tainted.is_empty() && package != "app" && !package.starts_with("javax.net");
            self.packages.insert(key, known.then_some(entry));
            self.walk.new_packages.push(key);
        }
        let Some(first) = self.packages[&key] else {
            self.unsure_if(any_seal, Unjudged::SealOfUnknownPackage);
            return Errors::new();
        };
        // Within one step, loaders differ on which class comes first.
        if first != entry && self.walk.new_packages.contains(&key) {
            self.packages.insert(key, None);
            self.unsure_if(any_seal, Unjudged::SealOfUnknownPackage);
        }
        let sealed = [first, entry].iter().any(|&each| self.seals(each, package));
        self.note_if(sealed, Fact::Sealed);
        let mixed = self.layout.entries[first].signer != self.layout.entries[entry].signer;
        self.note_if(mixed, Fact::Signed);
        let is_signed = |entry| self.real_jar(entry).is_some_and(|jar| jar.is_signed);
        self.unsure_if(first != entry && (is_signed(first) || is_signed(entry)), Unjudged::RealSigners);
        if sealed && first != entry || mixed { ErrorKind::Security.into() } else { Errors::new() }
    }

    fn supertype(&mut self, node: usize, class: &'a Class, name: &'a str, as_superclass: bool) -> Outcome {
        self.note(Fact::Inherits);
        let def = self.vm_request(node, name).map_err(|errors| {
            if errors.contains(ErrorKind::NotFound) {
                self.note(Fact::MissingSupertype);
                let is_below = |&(asker, _): &(usize, &str)| asker != node && self.holds_class(asker, name);
                self.note_if(self.walk.touched.first().is_some_and(is_below), Fact::SupertypeBelow);
            } else if self.walk.facts.is_disjoint(Fact::MissingSupertype | Fact::Circular) {
                self.note(Fact::BrokenSupertype);
            }
            as_resolution_error(errors)
        })?;
        let Def { class: parent, builtin, definer, .. } = self.defs[def];
        let (interface, is_final) = match (parent, builtin) {
            (Some(parent), _) => (parent.interface, parent.is_final),
            (None, Some(builtin)) => (builtin.interface, builtin.is_final),
            (None, None) => (false, false),
        };
        let mut errors = self.module_errors(node, &class.name, def);
        if interface == as_superclass {
            self.note(Fact::WrongKindSupertype);
            errors |= ErrorKind::Incompatible;
        }
        if is_final {
            self.note(Fact::FinalSupertype);
            errors |= ErrorKind::Incompatible | ErrorKind::Verify;
        }
        if let Some(sealed) = parent.filter(|parent| !parent.permits.is_empty()) {
            self.note(Fact::SealedSupertype);
            let visible = !class.package_private || package(name) == package(&class.name);
            let module = |name| self.module_of(node, package(name));
            if !(definer == Definer::Loader(node)
                && module(name) == module(&class.name)
                && visible
                && sealed.permits.contains(&class.name))
            {
                errors |= ErrorKind::Incompatible;
            }
        }
        if parent.is_some_and(|parent| parent.package_private) {
            self.note(Fact::PrivateSupertype);
            if !self.shares_package(def, node, &class.name) {
                errors |= ErrorKind::Access;
            }
        }
        if errors.is_empty() { Ok(def) } else { Err(errors) }
    }

    /// Whether `def` is in the run-time package of the class `name` of `node` (JVMS 5.4.4).
    pub fn shares_package(&self, def: DefId, node: usize, name: &str) -> bool {
        self.defs[def].definer == Definer::Loader(node) && package(self.defs[def].name) == package(name)
    }
}
