use std::collections::BTreeMap;
use std::path::PathBuf;

use rstest::rstest;

use super::*;
use crate::scenario::{Damage, Loader, Parent};

/// Every file under `root`, by its relative path.
fn tree(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut pending) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            files.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap());
        }
    }
    files
}

fn changing(steps: Vec<Step>) -> Scenario {
    let holding = |kind| Entry::new(kind, [Class::new("p.A"), Class { late: true, ..Class::new("q.B") }]);
    let missing = Entry { damage: Some(Damage::Missing), ..holding(EntryKind::Jar) };
    let entries = vec![holding(EntryKind::Folder), holding(EntryKind::Jar), missing];
    Scenario::new(vec![Loader::new(Parent::Null, 0..3)], entries, steps)
}

fn rewrites(times: usize) -> Vec<Step> {
    (0..3 * times).map(|step| Step::Rewrite { entry: step % 3 }).collect()
}

fn make_moves(staged: &Staged, count: usize) {
    staged.moves.iter().take(count).for_each(|(_, [from, to])| rename_if_present(from, to).unwrap());
}

#[test]
fn files_that_are_passed_on_are_as_new_wherever_the_last_scenario_stopped() {
    let deletes = (0..6).map(|step| Step::Delete { entry: step % 3 });
    let first = changing(rewrites(1).into_iter().chain(deletes).chain(rewrites(1)).collect());
    let second = changing(rewrites(3));
    let due = tree(&Stage::new().unwrap().stage(&second).unwrap().root);
    for made in 0..=18 {
        let mut stage = Stage::new().unwrap();
        let earlier = stage.stage(&first).unwrap();
        make_moves(&earlier, made);
        fs::write(earlier.root.join("passed on"), b"").unwrap();
        let old_root = earlier.root.clone();
        drop(earlier);

        let staged = stage.stage(&second).unwrap();
        fs::remove_file(staged.root.join("passed on")).unwrap();
        assert_eq!(tree(&staged.root), due, "after {made} moves");
        assert!(!old_root.exists());
    }
}

#[test]
fn files_are_as_new_whichever_moves_the_system_refused() {
    let first = changing(vec![Step::Rewrite { entry: 1 }, Step::Delete { entry: 1 }, Step::Rewrite { entry: 1 }]);
    let second = changing(rewrites(2));
    let due = tree(&Stage::new().unwrap().stage(&second).unwrap().root);
    for refused in 0..1 << 5 {
        let mut stage = Stage::new().unwrap();
        let earlier = stage.stage(&first).unwrap();
        let made = earlier.moves.iter().enumerate().filter(|(position, _)| refused >> position & 1 == 0);
        made.for_each(|(_, (_, [from, to]))| rename_if_present(from, to).unwrap());
        drop(earlier);
        assert_eq!(tree(&stage.stage(&second).unwrap().root), due, "with {refused:05b} refused");
    }
}

#[rstest]
#[case::still_in_use(true, None)]
#[case::descriptors_are_counted(false, Some(Step::Release))]
fn files_are_not_passed_on(#[case] in_use: bool, #[case] last: Option<Step>) {
    let mut stage = Stage::new().unwrap();
    let earlier = stage.stage(&changing(rewrites(1))).unwrap();
    let sign = earlier.root.join("passed on");
    fs::write(&sign, b"").unwrap();
    let _kept = in_use.then_some(earlier);

    let staged = stage.stage(&changing(rewrites(1).into_iter().chain(last).collect())).unwrap();
    assert!(sign.exists() && !staged.root.join("passed on").exists());
}
