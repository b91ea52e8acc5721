//! What RustJava asks of the program that embeds it: files to read, and a parser for classes.

use std::io::{Cursor, Read};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use jvm::{ClassDefinition, Jvm};
use jvm_bytecode::{ArrayClassDefinitionImpl, ClassDefinitionError, ClassDefinitionImpl};
use rustjava_runtime::{
    File, FileDescriptorId, FileOpenOptions, FileSize, FileStat, FileType, IOError, IOResult, RT_RUSTJAR, Runtime,
    SpawnCallback, get_runtime_class_proto,
};

/// A file, read whole when it is opened. Its clones share one position.
#[derive(Clone)]
struct Opened(Arc<Mutex<Cursor<Vec<u8>>>>);

#[async_trait]
impl File for Opened {
    async fn read(&mut self, buffer: &mut [u8]) -> IOResult<usize> {
        self.0.lock().unwrap().read(buffer).map_err(|_| IOError::Io)
    }

    async fn write(&mut self, _: &[u8]) -> IOResult<usize> {
        Err(IOError::Unsupported)
    }

    async fn seek(&mut self, position: FileSize) -> IOResult<()> {
        self.0.lock().unwrap().set_position(position);
        Ok(())
    }

    async fn tell(&self) -> IOResult<FileSize> {
        Ok(self.0.lock().unwrap().position())
    }

    async fn set_len(&mut self, _: FileSize) -> IOResult<()> {
        Err(IOError::Unsupported)
    }

    async fn metadata(&self) -> IOResult<FileStat> {
        Ok(FileStat { size: self.0.lock().unwrap().get_ref().len() as FileSize, r#type: FileType::File })
    }
}

/// A host with one thread, no clock and no console. A descriptor is a place in the list.
#[derive(Clone, Default)]
pub struct Host(Arc<Mutex<Vec<Option<Opened>>>>);

#[async_trait]
impl Runtime for Host {
    async fn sleep(&self, _: Duration) {}

    async fn r#yield(&self) {}

    fn spawn(&self, _: &Jvm, _: Box<dyn SpawnCallback>) {
        unreachable!("loading starts no thread")
    }

    fn exit(&self, status: i32) {
        std::process::exit(status)
    }

    fn now(&self) -> u64 {
        0
    }

    fn current_task_id(&self) -> u64 {
        0
    }

    fn stdin(&self) -> IOResult<FileDescriptorId> {
        Err(IOError::Unsupported)
    }

    fn stdout(&self) -> IOResult<FileDescriptorId> {
        Ok(FileDescriptorId::new(u32::MAX))
    }

    fn stderr(&self) -> IOResult<FileDescriptorId> {
        self.stdout()
    }

    async fn open(&self, path: &str, _: FileOpenOptions) -> IOResult<FileDescriptorId> {
        let bytes = std::fs::read(path).map_err(|_| IOError::NotFound)?;
        let mut files = self.0.lock().unwrap();
        files.push(Some(Opened(Arc::new(Mutex::new(Cursor::new(bytes))))));
        Ok(FileDescriptorId::new(files.len() as u32 - 1))
    }

    fn get_file(&self, descriptor: FileDescriptorId) -> IOResult<Box<dyn File>> {
        let file = self.0.lock().unwrap().get(descriptor.id() as usize).cloned().flatten();
        Ok(Box::new(file.ok_or(IOError::NotFound)?))
    }

    fn close_file(&self, descriptor: FileDescriptorId) {
        self.0.lock().unwrap().get_mut(descriptor.id() as usize).map(Option::take);
    }

    async fn unlink(&self, _: &str) -> IOResult<()> {
        Err(IOError::Unsupported)
    }

    async fn metadata(&self, path: &str) -> IOResult<FileStat> {
        let found = std::fs::metadata(path).map_err(|_| IOError::NotFound)?;
        Ok(FileStat { size: found.len(), r#type: if found.is_dir() { FileType::Directory } else { FileType::File } })
    }

    async fn find_rustjar_class(
        &self,
        _: &Jvm,
        classpath: &str,
        class: &str,
    ) -> jvm::Result<Option<Box<dyn ClassDefinition>>> {
        let proto = (classpath == RT_RUSTJAR).then(|| get_runtime_class_proto(class)).flatten();
        let context: Box<dyn Runtime> = Box::new(self.clone());
        Ok(proto.map(|proto| Box::new(ClassDefinitionImpl::from_class_proto(proto, context)) as _))
    }

    async fn define_class(&self, jvm: &Jvm, bytes: &[u8]) -> jvm::Result<Box<dyn ClassDefinition>> {
        let thrown = match ClassDefinitionImpl::from_classfile(bytes) {
            Ok(class) => return Ok(Box::new(class)),
            Err(ClassDefinitionError::InvalidClassFile) => "java/lang/ClassFormatError",
            Err(ClassDefinitionError::UnsupportedClassVersion(_)) => "java/lang/UnsupportedClassVersionError",
            Err(ClassDefinitionError::Verification) => "java/lang/VerifyError",
            Err(ClassDefinitionError::UnsupportedFeature(_)) => "java/lang/UnsupportedOperationException",
        };
        Err(jvm.exception(thrown, "").await)
    }

    async fn define_array_class(&self, _: &Jvm, element: &str) -> jvm::Result<Box<dyn ClassDefinition>> {
        Ok(Box::new(ArrayClassDefinitionImpl::new(element)))
    }
}
