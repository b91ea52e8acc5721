//! What a rule of your own is written in. The suite's laws are written in the same terms.
//!
//! A law is a function from one [`Call`] to a [`Verdict`], or to `None` if it does not speak of that call.
//! [`Check::property`](crate::Check::property) adds it to a run.
//!
//! ```
//! use loadercheck::property::{Call, Verdict, expect_same, only_if};
//!
//! /// Asking again gives the same class.
//! fn law(call: Call) -> Option<Verdict> {
//!     let earlier = call.previous()?;
//!     only_if(call.is_search() && earlier.class().is_some() && call.is_unchanged_since(&earlier))?;
//!     expect_same(call, earlier)
//! }
//! ```

pub use crate::rules::{Call, CallId, Due, Method, Verdict, expect, expect_same, only_if};
