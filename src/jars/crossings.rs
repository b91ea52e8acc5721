//! Finds the types that both loaders define, and that pass from one to the other.

use std::collections::BTreeMap;

use cafebabe::constant_pool::ConstantPoolItem as Constant;
use cafebabe::{FieldAccessFlags, MethodAccessFlags};
use foldhash::{HashMap, HashSet};

use super::conflicts::{Side, Sides};
use super::jar::{self, Jar};
use crate::error::Result;
use crate::reference::inspect;
use crate::report::{CrossingType, Crossings};
use crate::scenario::names::package;

/// A field or method: its name, then its descriptor.
type Member = String;

/// What one class file has to do with the types that are defined twice.
#[derive(Default)]
struct Mentions {
    /// The members that it declares for others to use or override.
    declared: Vec<Member>,
    /// Those that it refers to, each with its class.
    used: Vec<(String, Member)>,
    /// Those that it names as classes, as a cast does.
    named: Vec<String>,
}

/// The classes in a descriptor.
fn types(member: &str) -> impl Iterator<Item = String> {
    let descriptor = member.split_once(' ').unwrap_or_default().1;
    descriptor.split(';').filter_map(|part| Some(part.split_once('L')?.1.replace('/', ".")))
}

fn mentions<'a>(file: &'a cafebabe::ClassFile<'a>, twice: &HashSet<&str>) -> Mentions {
    let matters = |member: &Member| types(member).any(|name| twice.contains(&*name));
    let fields = file.fields.iter().filter(|field| !field.access_flags.contains(FieldAccessFlags::PRIVATE));
    let methods = file.methods.iter().filter(|method| !method.access_flags.contains(MethodAccessFlags::PRIVATE));
    let declared = fields
        .map(|field| format!("{} {}", field.name, field.descriptor))
        .chain(methods.map(|method| format!("{} {}", method.name, method.descriptor)));
    let mut mentions = Mentions { declared: declared.filter(matters).collect(), ..Mentions::default() };
    for constant in file.constantpool_iter() {
        match constant {
            Constant::FieldRef(used) | Constant::MethodRef(used) | Constant::InterfaceMethodRef(used) => {
                let member = format!("{} {}", used.name_and_type.name, used.name_and_type.descriptor);
                mentions.used.extend(matters(&member).then(|| (used.class_name.replace('/', "."), member)));
            }
            Constant::ClassInfo(name) => {
                mentions.named.extend(Some(name.replace('/', ".")).filter(|name| twice.contains(&**name)))
            }
            _ => {}
        }
    }
    mentions
}

/// Both sides, once some packages are taken from the parent first.
struct Sharing<'a> {
    sides: &'a Sides<'a>,
    twice: &'a HashSet<&'a str>,
    shared: HashSet<String>,
}

impl Sharing<'_> {
    fn is_twice(&self, name: &str) -> bool {
        self.twice.contains(name) && !self.shared.contains(package(name))
    }

    fn side(&self, name: &str) -> Option<Side> {
        let is_shared = self.twice.contains(name) && !self.is_twice(name);
        if is_shared { Some(Side::Parent) } else { Some(self.sides.winner(name)?.0) }
    }

    /// `name` and its supertypes as the subject gets them, each with the side that defines it.
    fn lineage(&self, name: &str) -> Vec<(Side, String)> {
        let mut found = Vec::from_iter(self.side(name).map(|side| (side, name.to_owned())));
        let mut next = 0;
        while let Some((side, name)) = found.get(next).cloned() {
            for supertype in
                self.sides.first(side, &name).iter().flat_map(|&place| self.sides.jars.class(place).0.supertypes())
            {
                let definer = if side == Side::Parent { Some(side) } else { self.side(supertype) };
                found.extend(definer.map(|side| (side, supertype.to_string())).filter(|each| !found.contains(each)));
            }
            next += 1;
        }
        found
    }

    /// Each type that crosses, with one place where it does.
    fn crossing(&self, [own, parent]: &[BTreeMap<String, Mentions>; 2]) -> BTreeMap<String, String> {
        let mut found = BTreeMap::new();
        let mut casts = HashMap::default();
        for (name, mentions) in parent.iter().filter(|(name, _)| !self.is_twice(name)) {
            mentions.named.iter().for_each(|named| _ = casts.entry(named).or_insert(name));
        }
        for (name, mentions) in own.iter().filter(|(name, _)| self.side(name) == Some(Side::Own)) {
            let overriding = mentions.declared.iter().filter(|member| member.contains('(') && !member.starts_with('<'));
            let uses = mentions.used.iter().map(|(class, member)| ("uses", class, member));
            for (verb, class, member) in uses.chain(overriding.map(|member| ("overrides", name, member))) {
                let declares = |(side, class): &(Side, String)| {
                    *side == Side::Parent && parent.get(class).is_some_and(|class| class.declared.contains(member))
                };
                if let Some((_, owner)) = self.lineage(class).into_iter().find(declares) {
                    let place = || format!("{name} {verb} {owner}.{}", member.split(' ').next().unwrap_or_default());
                    for crossing in types(member).filter(|each| self.is_twice(each)) {
                        found.entry(crossing).or_insert_with(|| format!("{}: LinkageError", place()));
                    }
                }
            }
            for (side, supertype) in self.lineage(name).into_iter().filter(|_| !self.twice.contains(&**name)) {
                if let Some(user) = casts.get(&supertype).filter(|_| side == Side::Own && self.is_twice(&supertype)) {
                    found
                        .entry(supertype)
                        .or_insert_with(|| format!("{name} is one, which {user} cannot take: ClassCastException"));
                }
            }
        }
        found
    }
}

impl Sides<'_> {
    /// Sharing a package can make the types in its own signatures cross, so this goes on until none is left.
    pub fn crossings(&self) -> Result<Vec<Crossings>> {
        let is_twice = |name: &&str| {
            self.first(Side::Parent, name).is_some() && self.winner(name).is_some_and(|(side, _)| side == Side::Own)
        };
        let twice: HashSet<_> = self.jars.classes.keys().map(|name| &**name).filter(is_twice).collect();
        if twice.is_empty() {
            return Ok(Vec::new());
        }
        let mentions = [self.mentions(Side::Own, &twice)?, self.mentions(Side::Parent, &twice)?];
        let (mut sharing, mut grouped) =
            (Sharing { sides: self, twice: &twice, shared: HashSet::default() }, BTreeMap::<_, Vec<_>>::new());
        loop {
            let (found, once_shared) = (sharing.crossing(&mentions), !sharing.shared.is_empty());
            if found.is_empty() {
                break;
            }
            for (name, place) in found {
                let jars = [self.winner(&name).map(|(_, file)| file), self.first(Side::Parent, &name)];
                let [own, parent] = jars.map(|file| file.map(|file| self.jar_name(file)).unwrap_or_default());
                sharing.shared.insert(package(&name).to_owned());
                grouped.entry((own, parent, package(&name).to_owned())).or_default().push(CrossingType {
                    name,
                    place,
                    once_shared,
                });
            }
        }
        Ok(grouped
            .into_iter()
            .map(|((own, parent, package), types)| Crossings { package, own, parent, types })
            .collect())
    }

    /// Of the classes that `side` would define.
    fn mentions(&self, side: Side, twice: &HashSet<&str>) -> Result<BTreeMap<String, Mentions>> {
        let mut all = BTreeMap::new();
        for position in self.jars.searched(if side == Side::Own { &self.jars.path } else { &self.jars.parent_path }) {
            let jar = &self.jars.all[position];
            let firsts =
                jar.classes.iter().enumerate().filter(|(file, (class, _))| {
                    self.first(side, &class.name) == Some((position as u32, *file as u32))
                });
            let wanted: HashMap<_, _> = firsts.map(|(_, (class, _))| (Jar::path_of(class), &class.name)).collect();
            let read = jar::visit(&jar.path, &mut |path, bytes| {
                if let Some(name) = wanted.get(path) {
                    let found = bytes()?.and_then(|bytes| inspect(&bytes, |file| mentions(file, twice)));
                    all.insert(name.to_string(), found.unwrap_or_default());
                }
                Ok(())
            });
            read.map_err(|error| jar::unreadable(&jar.path, &error))?;
        }
        Ok(all)
    }
}
