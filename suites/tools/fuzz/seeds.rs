//! Writes first inputs for the fuzz targets into the folder that is given.

fn main() -> std::io::Result<()> {
    let corpus = std::path::PathBuf::from(std::env::args().nth(1).expect("usage: fuzz-seeds FOLDER"));
    for (position, (target, bytes)) in loadercheck::fuzz::seeds().into_iter().enumerate() {
        std::fs::create_dir_all(corpus.join(target))?;
        std::fs::write(corpus.join(target).join(format!("seed-{position}")), bytes)?;
    }
    Ok(())
}
