//! Array classes, which a loader makes without a class file.

use std::sync::Arc;

use super::state::{Loader, Lookup};
use crate::reference::class::{Class, ClassData, Shape};
use crate::reference::names::{self, ArrayName};

impl Loader {
    /// Creates an array class in the loader that defined its element type (JVMS 5.3.3).
    pub fn resolve_array(self: &Arc<Self>, name: &str) -> Lookup {
        let Some(ArrayName { dimensions, element }) = ArrayName::parse(name) else {
            return Ok(None);
        };
        let mut component = None;
        if let Some(element) = element {
            component = self.resolve(element, 0)?;
            if component.is_none() {
                return Ok(None);
            }
        }
        let bootstrap = std::iter::successors(Some(self), |loader| loader.parent.as_ref()).last().unwrap_or(self);
        let definer = component.as_ref().and_then(Self::defining).unwrap_or_else(|| bootstrap.clone());
        let superclass = bootstrap.load(names::OBJECT)?;
        let interfaces = [bootstrap.load("java.lang.Cloneable")?, bootstrap.load("java.io.Serializable")?];

        let mut arrays = definer.arrays.lock().unwrap();
        for start in (0..dimensions).rev() {
            let array = arrays.entry(name[start..].into()).or_insert_with_key(|name| {
                Class(Arc::new(ClassData {
                    name: name.clone(),
                    definer: Arc::<Self>::downgrade(&definer),
                    superclass: superclass.clone(),
                    interfaces: interfaces.iter().flatten().cloned().collect(),
                    depth: 1,
                    shape: Shape::Array { component: component.take() },
                }))
            });
            component = Some(array.clone());
        }
        Ok(component)
    }
}
