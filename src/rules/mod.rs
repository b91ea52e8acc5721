//! The rules, and the one registry that checks, reports and the catalogue all read.

mod call;
mod case;
mod expected;
mod law;
mod oracle;
mod places;
mod property;
mod rule;
#[cfg(test)]
mod tests;
mod trace;

use enumset::EnumSet;
use wildmatch::WildMatch;

pub use call::{Call, CallId, Method};
pub use case::{Aspect, Case, Deviation, Fact, Symptom};
pub use expected::{Copy, Earlier, Expected, ExpectedClass};
pub use law::{Due, Law, Verdict, expect, expect_same, only_if};
pub use property::{property, validate_ids, with_properties};
pub use rule::{Ground, Level, Rule};
pub use trace::Trace;

use rule::Scope;

use crate::profile::{Capability, Target};
use crate::scenario::Route;

/// What a rule's file needs.
mod prelude {
    pub use enumset::enum_set as set;

    pub use super::oracle::{by_law, each_of};
    pub use super::places::expect_listed;
    pub use super::rule::{Ground, Level, Rule, Scope};
    pub use super::{Aspect, Call, Due, Fact, Method, Symptom, Verdict, expect, expect_same, only_if};
    pub use crate::history::{Answer, Content, Definer, ErrorKind, Used};
    pub use crate::profile::Capability;
    pub use crate::scenario::{EntryKind, Route, Way};
}

/// Declares each family's folder and its rules' files, and lists the rules in that order.
macro_rules! families {
    ($($family:ident: $($rule:ident),+;)+) => {
        $(mod $family { $(pub mod $rule;)+ })+

        /// Every rule, family by family.
        pub static RULES: &[&Rule] = &[$($(&$family::$rule::RULE),+),+];

        /// The families, in the order of the catalogue.
        #[cfg(feature = "cli")]
        pub static FAMILIES: &[&str] = &[$(stringify!($family)),+];
    };
}

families! {
    delegation: finds_own_classes, parent_consulted, declared_order, child_invisible, sibling_invisible,
        null_parent_is_bootstrap, application_path_shared, java_from_jdk, prefix_boundaries,
        hidden_stays_hidden, one_owner, imports_wired, supertypes_through_definer, miss_is_not_found, odd_names_miss, parent_error_propagates, resolve_flag_agrees,
        through_child_agrees, for_name_agrees, resolution_agrees, context_irrelevant;
    identity: name_as_asked, siblings_distinct, one_definer, own_statics, casts_follow_identity,
        array_follows_element, primitive_arrays_bootstrap, core_classes_shared;
    caching: repeat_same_class, defined_once, initiator_recorded, names_independent, outlives_its_file,
        miss_not_remembered;
    definition: truncated, bad_magic, extra_bytes, unsupported_version, illegal_flags, bad_constant_pool, well_formed,
        wrong_name, no_fallback, fails_every_time, usable_after_failure, duplicate_refused,
        java_package_refused, large_files_whole, every_version, any_legal_name, any_vm_name, default_package;
    linkage: missing_supertype, broken_supertype, circular_supertype, final_superclass, sealed_supertype,
        wrong_kind_supertype, supertype_access, package_access, loader_constraints, failed_resolution_sticks,
        loading_never_initialises, initialised_once, failed_initialisation_sticks, cause_kept;
    classpath: reads_folders, reads_jars, first_entry_wins, split_packages, stored_jars, zip64_jars, prefixed_jars,
        no_directory_entries, missing_entry_skipped, corrupt_entry_skipped, awkward_paths, any_extension, manifest_class_path,
        multi_release, manifest_forms, package_attributes, sealed_packages, code_source, added_entry, http, limits_declared,
        package_lookup, signers, signed_jars, damaged_files, duplicate_files, jar_comments,
        malformed_manifest, symbolic_links;
    resources: served, declared_order, stream_agrees, list_in_order, lists_every_copy, lists_each_once, url_opens,
        miss_is_empty, no_escape, empty_files, class_file_agrees, any_name, module_finds_own, module_reads_own, odd_names_harmless,
        jdk_files, folders_listed, roots_listed, manifests_listed, url_survives_text, url_is_uri,
        url_resolves, jar_connection, length_known, stream_contract, lists_agree, held_across_steps,
        streams_follow_files, dot_segments, files_are_no_folders, date_known, folders_open;
    modules: defined_in_module, readability, exports, encapsulation;
    lifecycle: redeploy_sees_new_bytes, close_does_not_throw, close_releases_files, close_harms_no_other,
        closed_keeps_classes, collectable, context_loader_kept, never_hangs, never_crashes;
    concurrency: one_name_one_class, races_are_serialisable, no_deadlock, own_monitor_not_needed, interrupt_harmless,
        interrupt_flag_kept, guards_hold_in_races, reentrant, caller_may_lock, path_may_grow;
}

/// The rule that a refused shape of path, or a missing feature, is charged to.
pub static LIMITS_DECLARED: &Rule = &classpath::limits_declared::RULE;

/// The rule with this id, or a message that names the nearest.
pub fn find(id: &str) -> Result<&'static Rule, String> {
    find_among(RULES, id)
}

pub fn find_among(rules: &[&'static Rule], id: &str) -> Result<&'static Rule, String> {
    rules.iter().copied().find(|rule| rule.id.eq_ignore_ascii_case(id)).ok_or_else(|| unknown(rules, id))
}

/// The rules that any of `patterns` names, by id with wildcards or by family; with no pattern, all.
pub fn select(rules: &[&'static Rule], patterns: &[String]) -> Result<Vec<&'static Rule>, String> {
    let mut chosen = vec![patterns.is_empty(); rules.len()];
    for pattern in patterns.iter().map(|pattern| pattern.trim()) {
        let (wildcard, mut matched) = (WildMatch::new_case_insensitive(pattern), false);
        for (rule, chosen) in rules.iter().zip(&mut chosen) {
            if wildcard.matches(rule.id) || pattern.eq_ignore_ascii_case(rule.family()) {
                (*chosen, matched) = (true, true);
            }
        }
        if !matched {
            return Err(unknown(rules, pattern));
        }
    }
    Ok(rules.iter().zip(chosen).filter_map(|(rule, chosen)| chosen.then_some(*rule)).collect())
}

fn unknown(rules: &[&Rule], id: &str) -> String {
    let likeness = |rule: &Rule| strsim::sorensen_dice(rule.id, id);
    let nearest =
        rules.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other))).map_or("", |rule| rule.id);
    format!("there is no rule {id:?}; did you mean {nearest}? `loadercheck rules` lists them all")
}

/// The capabilities that `rule` needs and `target` lacks.
pub fn missing(rule: &Rule, target: &Target) -> EnumSet<Capability> {
    rule.needs.iter().copied().filter(|&needed| !target.has(needed)).collect()
}

/// The rules that speak of `case` and object to it, by their law or by the model's prediction.
pub fn objectors(case: &Case) -> Vec<&'static Rule> {
    let mut rules = case.deviation.as_ref().map_or_else(Vec::new, |deviation| deviation.laws.clone());
    for &rule in RULES {
        if rule.check.rejects(case) && !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    rules
}

/// The rules that `case` breaks, in the order of blame. A `should` comes before a `must`: if a
/// failure needs something that is only customary, it is no breach. The rules that speak of no
/// particular circumstance come last.
pub fn broken_by(case: &Case) -> impl Iterator<Item = &'static Rule> {
    // Shrinking keeps such a route only if a plain call does not fail, which says more than the files do.
    let detour = match case.deviation.as_ref().and_then(|deviation| Some(deviation.ask.as_ref()?.route)) {
        Some(Route::Child) => Fact::AsParent.into(),
        Some(Route::Resolve) => Fact::ResolveFlag.into(),
        _ => EnumSet::new(),
    };
    let scope = |rule: &Rule| if rule.check.is_about(detour) { Scope::Detour } else { rule.scope };
    let mut broken = objectors(case);
    // No test has found such a case. Should a subject find one, it must still fail.
    if broken.is_empty() && case.deviation.is_some() {
        broken.extend(RULES.iter().find(|rule| rule.check.aspects.contains(case.aspect)));
    }
    broken.sort_by_key(|rule| (rule.scope >= Scope::Container, rule.level, scope(rule)));
    broken.into_iter()
}
