#![no_main]

loadercheck::fuzz_target!(loadercheck::Reference(loadercheck::reference::Order::ParentFirst), |check| check
    .strict(true));
