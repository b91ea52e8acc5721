//! The reference loader, plugged in as any implementer would.

loadercheck::conformance!(loadercheck::Reference(loadercheck::reference::Order::ParentFirst), |check| check
    .strict(true));
