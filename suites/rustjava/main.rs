//! Plugs in RustJava's `URLClassLoader`: `cargo test` checks it, and `--serve` serves it for `--exec`.

mod host;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::process::ExitCode;
use std::rc::{Rc, Weak};

use jvm::runtime::{JavaLangClass, JavaLangString};
use jvm::{ClassInstance, JavaError, Jvm};
use loadercheck::{Adapter, Check, Failure, Location, Outcome};
use tokio::runtime::{Builder, Runtime};

/// A Java object, with the VM that it lives in.
struct Object {
    vm: Rc<Jvm>,
    instance: Box<dyn ClassInstance>,
}

struct RustJava {
    executor: Runtime,
    host: host::Host,
    /// A VM has one table of classes by name. It ends with its objects, so each scenario gets its own.
    vm: RefCell<Weak<Jvm>>,
}

impl RustJava {
    fn new() -> Self {
        let executor = Builder::new_current_thread().build().expect("a runtime");
        Self { executor, host: host::Host::default(), vm: RefCell::default() }
    }

    fn vm(&self) -> Outcome<Rc<Jvm>> {
        if let Some(vm) = self.vm.borrow().upgrade() {
            return Ok(vm);
        }
        self.host.reset();
        let bootstrap = rustjava_runtime::get_bootstrap_class_loader(Box::new(self.host.clone()));
        let vm = Rc::new(self.call(Jvm::new(bootstrap, || 0, BTreeMap::new(), None))?);
        self.vm.replace(Rc::downgrade(&vm));
        Ok(vm)
    }

    fn call<T>(&self, call: impl Future<Output = jvm::Result<T>>) -> Outcome<T> {
        self.executor.block_on(call).map_err(|JavaError::JavaException(thrown)| {
            Failure::threw(thrown.class_definition().name().replace('/', "."), "")
        })
    }
}

impl Adapter for RustJava {
    type Loader = Object;
    type Class = Object;

    fn new_loader(&self, parent: Option<&Object>, path: &[Location]) -> Outcome<Object> {
        let vm = self.vm()?;
        let instance = self.call(async {
            let mut urls = vm.instantiate_array("Ljava/net/URL;", path.len()).await?;
            for (index, entry) in path.iter().enumerate() {
                let text = JavaLangString::from_rust_string(&vm, &entry.url).await?;
                let url = vm.new_class("java/net/URL", "(Ljava/lang/String;)V", (text,)).await?;
                vm.store_array(&mut urls, index, [url]).await?;
            }
            let arguments = (urls, parent.map(|parent| parent.instance.clone()));
            vm.new_class("java/net/URLClassLoader", "([Ljava/net/URL;Ljava/lang/ClassLoader;)V", arguments).await
        })?;
        Ok(Object { vm, instance })
    }

    fn load(&self, loader: &Object, name: &str) -> Outcome<Object> {
        let Object { vm, instance } = loader;
        let class: Option<Box<dyn ClassInstance>> = self.call(async {
            let name = JavaLangString::from_rust_string(vm, name).await?;
            let descriptor = "(Ljava/lang/String;)Ljava/lang/Class;";
            vm.invoke_virtual(instance, "java/lang/ClassLoader", "loadClass", descriptor, (name,)).await
        })?;
        // Null is how RustJava's loaders report a miss to its VM.
        Ok(Object { vm: Rc::clone(vm), instance: class.ok_or(loadercheck::ErrorKind::NotFound)? })
    }

    fn name(&self, class: &Object) -> String {
        self.call(JavaLangClass::name(&class.vm, &class.instance)).unwrap_or_default().replace('/', ".")
    }

    fn same_class(&self, a: &Object, b: &Object) -> bool {
        a.instance.identity() == b.instance.identity()
    }

    fn defined_by(&self, class: &Object, loader: &Object) -> bool {
        let definer = self.call(JavaLangClass::class_loader(&class.vm, &class.instance));
        definer.is_ok_and(|definer| definer.is_some_and(|definer| definer.identity() == loader.instance.identity()))
    }
}

fn main() -> ExitCode {
    let subject = loadercheck::subject!(RustJava::new());
    if std::env::args().any(|argument| argument == "--serve") {
        return subject.serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    // It overflows its stack on some inputs, which would end a test that shared its process.
    Check::new(subject).isolated().test()
}
