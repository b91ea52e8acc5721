//! Class loaders: the public handle, its builder, and the state behind them.

mod arrays;
mod builder;
mod handle;
mod settings;
mod state;

pub use builder::ClassLoaderBuilder;
pub use handle::{ClassLoader, WeakClassLoader};
pub use settings::{Order, Settings};
