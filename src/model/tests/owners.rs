//! Packages that have one owner: imports, and named modules.

use rstest::rstest;

use super::assert_notes;

#[rstest]
#[case::no_fallback("profile = self parent -package-fallback | e1 = p.B | L1 = <L0 e1 | L1 load p.A -> NotFound")]
#[case::another_package("profile = self parent -package-fallback | e1 = q.B | L1 = <L0 e1 | L1 load p.A -> L0/e0")]
#[case::late_package("profile = self parent -package-fallback | e1 = p.B(late) | L1 = <L0 e1 | L1 load p.A -> L0/e0")]
#[case::import(
    "profile = imports self | e1 = p.A p.B q.A | L1 = +L0 e1 | L1 load p.A -> L0/e0 | L1 load p.B -> NotFound | L1 load q.A -> L1/e1"
)]
#[case::default_package("profile = imports self | e0 = A | L1 = +L0 | L1 load A -> NotFound")]
#[case::resources(
    "profile = imports self | e0 = p.A @p/r @r | e1 = @p/r @p/s @r | L1 = +L0 e1
     L1 resource p/r -> e0 | L1 resource p/s -> none | L1 resource r -> e1"
)]
#[case::transformed("profile = -class-files | e0 = p.A(extends=p.B) | L0 load p.A -> NPE => ?NotDeclared")]
fn a_package_has_one_owner(#[case] text: &str) {
    assert_notes(text);
}

#[rstest]
#[case::read(
    "e0 = module exports=p p.A | e1 = module requires=e0 q.A(extends=p.A) | L1 = +L0 e1 | L1 load q.A -> L1/e1<p.A=L0/e0"
)]
#[case::unread("e0 = module exports=p p.A | e1 = module q.A | L1 = +L0 e1 | L1 load p.A -> NotFound")]
#[case::only_open("e0 = module opens=p p.A | e1 = module requires=e0 q.A | L1 = +L0 e1 | L1 load p.A -> NotFound")]
#[case::unread_on_one_path(
    "e0 = module exports=p p.A | e1 = module q.A(extends=p.A) | L0 = e0 e1 | L0 load q.A -> Access"
)]
#[case::unexported("e0 = module p.A | e1 = module requires=e0 q.A(extends=p.A) | L0 = e0 e1 | L0 load q.A -> Access")]
#[case::open("e0 = module opens=p p.A | e1 = module requires=e0 q.A(extends=p.A) | L0 = e0 e1 | L0 load q.A -> L0/e1")]
#[case::through_the_parent(
    "e0 = module exports=p p.A | e1 = module requires=e0 q.A(extends=p.A) | L1 = <L0 e1 | L1 load q.A -> Access"
)]
#[case::unnamed("L0 = suite e0 | e1 = module q.A(extends=p.A) | L1 = <L0 e1 | L1 load q.A -> Access => ?ReadsUnnamed")]
#[case::encapsulated(
    "e0 = module p.A @p/r @q/r | L0 resource p/r -> none | L0 resource q/r -> e0 | L0 resource p/A.class -> e0"
)]
#[case::two_copies("e0 = module @r | e1 = module @r | L0 = e0 e1 | L0 resource r -> e1 e0 => ?ModuleOrder")]
fn named_modules_read_export_and_open(#[case] text: &str) {
    assert_notes(&format!("profile = self imports parent +named-modules | {text}"));
}
