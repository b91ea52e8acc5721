//! The reference loader as a library. The conformance suite covers it as a subject.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};
use std::thread;

use loadercheck::reference::{ClassLoader, Entry, Jdk, LoadError, Order, Runtime, fuzz};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rstest::rstest;
use tempfile::TempDir;

const OBJECT: &str = "java.lang.Object";
const MANIFEST: &str = "META-INF/MANIFEST.MF";

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

fn utf8_constant(text: &str) -> Vec<u8> {
    let encode = |unit: u16| match unit {
        0x01..0x80 => vec![unit as u8],
        ..0x800 => vec![0xC0 | (unit >> 6) as u8, 0x80 | (unit & 0x3F) as u8],
        _ => vec![0xE0 | (unit >> 12) as u8, 0x80 | (unit >> 6 & 0x3F) as u8, 0x80 | (unit & 0x3F) as u8],
    };
    let text: Vec<u8> = text.encode_utf16().flat_map(encode).collect();
    [vec![1], words(&[text.len() as u16]), text].concat()
}

/// A public class with one public method, of type `()V`, and a `SourceFile` of `Mark.java`.
fn class_with_method(name: &str, superclass: &str, method: &str) -> Vec<u8> {
    let (name, superclass) = (name.replace('.', "/"), superclass.replace('.', "/"));
    let texts = [&name, &superclass, method, "()V", "Code", "SourceFile", "Mark.java"];
    let classes_and_a_method_ref = vec![7, 0, 1, 7, 0, 2, 12, 0, 3, 0, 4, 10, 0, 8, 0, 10];
    [
        words(&[0xCAFE, 0xBABE, 0, 52, 12]),
        texts.into_iter().flat_map(utf8_constant).collect(),
        classes_and_a_method_ref,
        words(&[0x21, 8, 9, 0, 0]),     // flags, this, super, interfaces, fields
        words(&[1, 0x01, 3, 4, 1]),     // one method with one attribute
        words(&[5, 0, 14, 0, 1, 0, 2]), // Code, with one local and two bytes
        words(&[0x00B1, 0, 0]),         // nop, return
        words(&[1, 6, 0, 2, 7]),        // SourceFile
    ]
    .concat()
}

fn class(name: &str, superclass: &str) -> Vec<u8> {
    class_with_method(name, superclass, "run")
}

/// A folder of classes, given as name and superclass.
fn folder(classes: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, superclass) in classes {
        let file = folder.path().join(name.replace('.', "/") + ".class");
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, class(name, superclass)).unwrap();
    }
    folder
}

fn jar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    let mut deflater = libdeflater::Compressor::new(libdeflater::CompressionLvl::fastest());
    for (name, content) in files {
        let mut deflated = vec![0; deflater.deflate_compress_bound(content.len())];
        let length = deflater.deflate_compress(content, &mut deflated).unwrap();
        let file = archive.new_file(*name).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        entry.write_all(&deflated[..length]).unwrap();
        let mut checksum = config.wrap(std::io::sink());
        checksum.write_all(content).unwrap();
        entry.finish(checksum.finish().unwrap().1).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

fn loader_over(path: &Path) -> ClassLoader {
    ClassLoader::builder().path([path]).build()
}

#[test]
fn the_chain_is_custom_application_platform_bootstrap() {
    let runtime = Runtime::default();
    let custom = runtime.builder().build();
    let ancestors: Vec<_> = std::iter::successors(custom.parent(), ClassLoader::parent).collect();
    let expected = [runtime.application().clone(), runtime.platform().clone(), ClassLoader::bootstrap()];
    assert_eq!(ancestors, expected);
}

#[rstest]
#[case(Order::ParentFirst)]
#[case(Order::ChildFirst)]
fn the_order_decides_who_defines_a_class_on_the_application_path(#[case] order: Order) {
    let classes = folder(&[("p.A", OBJECT)]);
    let runtime = Runtime::new([classes.path()]);
    let custom = runtime.builder().path([classes.path()]).order(order).build();
    let definer = if order == Order::ParentFirst { runtime.application() } else { &custom };
    assert_eq!(custom.load_class("p.A").unwrap().loader().as_ref(), Some(definer));
}

#[test]
fn a_function_can_stand_for_the_jdk() {
    let object = ClassLoader::bootstrap().load_class(OBJECT).unwrap();
    let jdk = Jdk::from_fn(move |name| match name {
        OBJECT => Some(object.bytes().to_vec()),
        "java.lang.Base" => Some(class(name, OBJECT)),
        _ => None,
    });
    let classes = folder(&[("p.A", "java.lang.Base")]);
    let runtime = Runtime::with_jdk(jdk, [classes.path()]);
    let loaded = runtime.application().load_class("p.A").unwrap();
    assert_eq!(loaded.superclass().unwrap().loader().as_ref(), Some(runtime.bootstrap()));
    assert!(matches!(runtime.application().load_class("java.lang.String"), Err(LoadError::ClassNotFound(_))));
}

#[test]
fn two_loaders_give_two_classes_and_one_loader_gives_one() {
    let classes = folder(&[("p.A", OBJECT)]);
    let (first, second) = (loader_over(classes.path()), loader_over(classes.path()));
    let class = first.load_class("p.A").unwrap();
    assert_eq!(first.load_class("p.A").unwrap(), class);
    assert_ne!(second.load_class("p.A").unwrap(), class);
}

#[test]
fn only_the_vm_records_an_initiating_loader() {
    let loader = ClassLoader::builder().build();
    let string = loader.load_class("java.lang.String").unwrap();
    assert_eq!(loader.find_loaded_class("java.lang.String"), None);
    let array = loader.for_name("[Ljava.lang.String;").unwrap();
    assert_eq!(array.component(), Some(&string));
    assert_eq!(loader.find_loaded_class("java.lang.String"), Some(string));
}

#[rstest]
fn the_hook_is_asked_for_what_the_path_lacks(#[values("p.B", "p.\u{1D400}é", "p.<B> #")] name: &str) {
    let classes = folder(&[("p.A", OBJECT)]);
    let loader = ClassLoader::builder().path([classes.path()]).find_class(|name| Some(class(name, "p.A"))).build();
    let made = loader.load_class(name).unwrap();
    assert_eq!((made.name(), made.source_file(), made.code_source()), (name, Some("Mark.java"), None));
    assert_eq!(made.superclass().unwrap().code_source(), Some(&Entry::from(classes.path())));
}

#[rstest]
#[case::wrong_name(class("p.B", OBJECT), "NoClassDefFoundError")]
#[case::missing_superclass(class("p.A", "p.Missing"), "NoClassDefFoundError")]
#[case::own_superclass(class("p.A", "p.A"), "ClassCircularityError")]
#[case::final_superclass(class("p.A", "java.lang.Integer"), "IncompatibleClassChangeError")]
#[case::final_method(class_with_method("p.A", "java.lang.Thread", "notify"), "IncompatibleClassChangeError")]
#[case::extra_byte([class("p.A", OBJECT), vec![0]].concat(), "ClassFormatError")]
fn a_failed_definition_leaves_the_name_free(#[case] bytes: Vec<u8>, #[case] error: &str) {
    let loader = ClassLoader::builder().build();
    assert_eq!(loader.define_class("p.A", bytes).unwrap_err().java_name(), format!("java.lang.{error}"));
    let define = || loader.define_class("p.A", class("p.A", OBJECT));
    assert_eq!(define().unwrap().name(), "p.A");
    assert_eq!(define(), Err(LoadError::Linkage("p.A".into())));
}

#[rstest]
fn one_illegal_byte_in_a_text_is_noticed(#[values(0x00, 0x80, 0xFF)] byte: u8) {
    let mut bytes = class("p.A", OBJECT);
    let text = bytes.windows(4).position(|window| window == b"Mark").unwrap();
    bytes[text + 1] = byte;
    let error = ClassLoader::builder().build().define_class("p.A", bytes).unwrap_err();
    assert!(error.to_string().contains("illegal modified UTF-8"), "{error}");
}

#[test]
fn a_cycle_entered_from_two_threads_fails_in_both() {
    let classes = folder(&[("A", "B"), ("B", "A")]);
    let (both_hold_a_name, arrivals) = (Barrier::new(2), AtomicUsize::new(0));
    let meet = move |_: &str| {
        if arrivals.fetch_add(1, Ordering::SeqCst) < 2 {
            both_hold_a_name.wait();
        }
    };
    let loader = &ClassLoader::builder().path([classes.path()]).before_define(meet).build();
    thread::scope(|scope| {
        for thread in ["A", "B"].map(|name| scope.spawn(move || loader.load_class(name))) {
            assert!(matches!(thread.join().unwrap(), Err(LoadError::ClassCircularity(_))));
        }
    });
}

/// A loader of the classes `C1`, `C2` and so on, each of which extends the one before.
fn endless_hierarchy(before_define: impl Fn(&str) + Send + Sync + 'static) -> ClassLoader {
    let make = |name: &str| match name.strip_prefix('C')?.parse::<u32>().ok()? {
        1 => Some(class(name, OBJECT)),
        number => Some(class(name, &format!("C{}", number - 1))),
    };
    ClassLoader::builder().find_class(make).before_define(before_define).build()
}

#[test]
fn a_hierarchy_is_refused_beyond_256_levels() {
    let loader = endless_hierarchy(|_| {});
    assert!(matches!(loader.load_class("C1000000"), Err(LoadError::TooDeep(_))));
    assert_eq!(loader.load_class("C256").unwrap().name(), "C256");
    assert!(matches!(loader.load_class("C257"), Err(LoadError::TooDeep(_))));
}

#[test]
fn a_bulk_load_keeps_the_order_and_defines_each_class_once() {
    let definitions = Arc::new(AtomicUsize::new(0));
    let counter = definitions.clone();
    let loader = endless_hierarchy(move |_| _ = counter.fetch_add(1, Ordering::SeqCst));
    let names: Vec<_> = (1..=200).map(|number| format!("C{number}")).collect();
    let loaded: Vec<_> = loader.load_all(&names).into_iter().map(|class| class.unwrap().name().to_owned()).collect();
    assert_eq!((loaded, definitions.load(Ordering::SeqCst)), (names, 200));
}

#[test]
fn a_manifest_extends_the_path_and_describes_packages() {
    let root = folder(&[]);
    let manifest = b"CLASS-PATH: b%20\r\n b.jar a.jar\r\nMulti-Release: true\r\nSealed: true\r\n\
        Implementation-Title: main\r\n\r\nName: p/\r\nImplementation-Title: own\r\n";
    let first = jar(&[
        (MANIFEST, manifest),
        ("p/A.class", &class("p.A", OBJECT)),
        ("META-INF/versions/18/r", b"18"),
        ("META-INF/versions/11/r", b"11"),
        ("r", b"base"),
    ]);
    let second = jar(&[("p/B.class", &class("p.B", OBJECT)), ("r", b"listed")]);
    fs::write(root.path().join("a.jar"), first).unwrap();
    fs::write(root.path().join("b b.jar"), [b"#!prefix\n", &second[..]].concat()).unwrap();
    let loader = loader_over(&root.path().join("a.jar"));

    let copies: Vec<_> = loader.resources("r").iter().map(|copy| copy.read().unwrap()).collect();
    assert_eq!(copies, [&b"11"[..], b"listed"]);
    let class = loader.load_class("p.A").unwrap();
    assert_eq!(class.package().unwrap().implementation_title.as_deref(), Some("own"));
    assert!(matches!(loader.load_class("p.B"), Err(LoadError::Security(_))));
}

#[test]
fn a_large_jar_reads_the_same_in_any_order() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut file = |number: usize| {
        (format!("{number:0>width$}", width = number * 2), Vec::from_iter((0..1000).map(|_| rng.u8(..))))
    };
    let files: Vec<(String, Vec<u8>)> = (0..200).map(&mut file).collect();
    let root = folder(&[]);
    let path = root.path().join("large.jar");
    fs::write(&path, jar(&files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect::<Vec<_>>())).unwrap();
    let loader = loader_over(&path);

    let reads_back = |(name, bytes): &(String, Vec<u8>)| loader.resource(name).unwrap().read().unwrap() == *bytes;
    // In order, the file is read ahead. The headers of the longest names take a second read.
    assert!(files.iter().chain(files.iter().rev()).chain(files.iter().step_by(7)).all(reads_back));
}

#[test]
fn a_path_that_ends_in_a_separator_is_no_jar() {
    let root = folder(&[("B", OBJECT)]);
    let path = root.path().join("a.jar");
    fs::write(&path, jar(&[("A.class", &class("A", OBJECT))])).unwrap();
    assert!(loader_over(&path).load_class("A").is_ok() && loader_over(&path.join("")).load_class("A").is_err());
    assert!(loader_over(&root.path().join("")).load_class("B").is_ok());
}

#[test]
fn a_zip_bomb_is_refused_by_its_declared_size() {
    let root = folder(&[]);
    let mut bomb = jar(&[("A.class", &class("A", OBJECT))]);
    let record = bomb.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[record + 24..record + 28].copy_from_slice(&(3u32 << 30).to_le_bytes());
    fs::write(root.path().join("bomb.jar"), bomb).unwrap();
    let loader = loader_over(&root.path().join("bomb.jar"));

    assert!(loader.load_class("A").unwrap_err().to_string().contains("limit of 64 MiB"));
    let error = loader.resource("A.class").unwrap().read().unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::FileTooLarge);
}

#[test]
fn nothing_that_a_loader_hands_out_keeps_it_alive() {
    let classes = folder(&[("p.A", OBJECT)]);
    let loader = loader_over(classes.path());
    let (array, resource) = (loader.for_name("[Lp.A;").unwrap(), loader.resource("p/A.class").unwrap());
    let weak = loader.downgrade();
    drop(loader);
    assert_eq!((weak.upgrade(), array.loader()), (None, None));
    assert!(resource.read().is_err());
}

#[test]
fn no_one_byte_change_to_a_class_file_panics() {
    let original = class("p.A", OBJECT);
    for at in 0..original.len() {
        let accepted = (0..=u8::MAX).filter(|&byte| {
            let mut changed = original.clone();
            changed[at] = byte;
            fuzz::class_file(&changed)
        });
        let (accepted, in_magic) = (accepted.count(), at < 4);
        assert!(accepted >= 1 && (accepted == 1 || !in_magic), "{accepted} values accepted at {at}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_jar_opens_unless_its_directory_or_manifest_is_damaged(at: prop::sample::Index, byte: u8) {
        let mut bytes = jar(&[("A.class", &class("A", OBJECT)), (MANIFEST, b"Class-Path: b.jar\n")]);
        let manifest = bytes.windows(4).rposition(|bytes| bytes == b"PK\x03\x04").unwrap();
        let at = at.index(bytes.len());
        bytes[at] = byte;
        prop_assert!(fuzz::jar(&bytes) || at >= manifest);
    }
}

#[test]
fn the_url_of_a_resource_is_escaped_and_names_the_member_that_was_found() {
    let root = TempDir::new().unwrap();
    let manifest = b"Manifest-Version: 1.0\r\nMulti-Release: true\r\n";
    let archive = jar(&[(MANIFEST, manifest), ("a b", b"base"), ("META-INF/versions/11/a b", b"newer")]);
    fs::write(root.path().join("a b"), b"loose").unwrap();
    fs::write(root.path().join("x#.jar"), archive).unwrap();

    let loader = ClassLoader::builder().path([root.path(), &root.path().join("x#.jar")]).build();
    let urls: Vec<_> = loader.resources("a b").iter().map(|copy| copy.url()).collect();
    let folder = urls[0].strip_suffix("/a%20b").unwrap();
    assert!(folder.starts_with("file:/") && folder.ends_with(root.path().file_name().unwrap().to_str().unwrap()));
    assert_eq!(urls[1..], [format!("jar:{folder}/x%23.jar!/META-INF/versions/11/a%20b")]);
}
