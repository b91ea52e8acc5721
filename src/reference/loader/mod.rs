//! Class loaders: the public handle, its builder, and the state behind them.

mod builder;
mod handle;
mod state;

pub use builder::ClassLoaderBuilder;
pub use handle::{ClassLoader, WeakClassLoader};
pub use state::{Order, Settings};
