# Sourced by the nightly scripts. LOADERCHECK names a built command; by default one is built.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
if [ -z "${LOADERCHECK:-}" ]; then
    cargo build --quiet --release --manifest-path "$root/Cargo.toml"
    LOADERCHECK=$root/target/release/loadercheck
fi
