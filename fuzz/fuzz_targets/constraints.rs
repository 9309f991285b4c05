//! Version constraints in both grammars.
#![no_main]

use tflab::terraform::constraint::Constraint;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(constraint) = Constraint::for_provider(text) {
        assert_eq!(Constraint::for_provider(&constraint.to_string()).as_ref(), Ok(&constraint));
    }
    for constraint in [Constraint::for_provider(text), Constraint::loose(text)].into_iter().flatten() {
        let admits_one = constraint.terms().iter().any(|term| constraint.admits(&term.version));
        assert!(constraint.is_satisfiable() || !admits_one);
    }
});
