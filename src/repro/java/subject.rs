//! The calls that build, link, extend and close the subject's loaders: plain ones if Java source can reach them.

use super::text::literal;
use crate::subject::protocol::Construction;

pub struct Subject<'a> {
    pub class: &'a str,
    pub construction: &'a Construction,
    pub is_direct: bool,
}

impl Subject<'_> {
    /// Its name in source. An identifier may have any letter, so it is escaped like a string.
    fn source_name(&self) -> String {
        literal(&self.construction.source_name).trim_matches('"').to_owned()
    }

    /// The statement that makes the variable `factory`.
    pub fn factory(&self) -> Option<String> {
        self.construction.factory_method.as_ref().map(|_| match self.is_direct {
            true => format!("{0} factory = new {0}();", self.source_name()),
            false => format!("Object factory = construct({});", literal(self.class)),
        })
    }

    /// A call on the factory. Each argument comes with its type.
    fn call(&self, method: &str, arguments: &[(&str, &str)]) -> String {
        let values = arguments.iter().map(|(_, value)| *value).collect::<Vec<_>>().join(", ");
        let types: String = arguments.iter().map(|(name, _)| format!(", {name}.class")).collect();
        match (self.is_direct, method, arguments.len()) {
            (true, ..) => format!("factory.{method}({values})"),
            (false, "apply", 2) => format!("((BiFunction<URL[], ClassLoader, ?>) factory).apply({values})"),
            (false, "accept", 1) => format!("((Consumer<ClassLoader>) factory).accept({values})"),
            (false, "accept", _) => format!("((BiConsumer<ClassLoader, URL>) factory).accept({values})"),
            (false, ..) => format!("method(factory.getClass(), \"{method}\"{types}).invoke(factory, {values})"),
        }
    }

    /// Declares the loader `variable`.
    pub fn build(&self, variable: &str, path: &str, parent: &str, siblings: &[String]) -> Vec<String> {
        let all_siblings = format!("new ClassLoader[] {{{}}}", siblings.join(", "));
        let at_once = self.construction.takes_siblings && !siblings.is_empty();
        let arguments = [("URL[]", path), ("ClassLoader", parent), ("ClassLoader[]", &all_siblings)];
        let made = match &self.construction.factory_method {
            Some(method) => self.call(method, &arguments[..if at_once { 3 } else { 2 }]),
            None if self.is_direct => format!("new {}({path}, {parent})", self.source_name()),
            None => format!("construct({}, {path}, {parent})", literal(self.class)),
        };
        let cast = if self.is_direct { "" } else { "(ClassLoader) " };
        let links = siblings.iter().filter(|_| !at_once);
        let links =
            links.map(|sibling| self.call("link", &[("ClassLoader", variable), ("ClassLoader", sibling)]) + ";");
        std::iter::once(format!("ClassLoader {variable} = {cast}{made};")).chain(links).collect()
    }

    /// A call that adds an entry.
    pub fn add(&self, loader: &str, entry: &str) -> String {
        match self.construction.adds {
            true => self.call("accept", &[("ClassLoader", loader), ("URL", entry)]),
            false => format!("addURL({loader}, {entry})"),
        }
    }

    /// An expression that closes a loader, and gives what that threw.
    pub fn close(&self, loader: &str) -> String {
        match self.construction.closes {
            true => format!("attempt(() -> {{ {}; return null; }})", self.call("accept", &[("ClassLoader", loader)])),
            false => format!("close({loader})"),
        }
    }
}
