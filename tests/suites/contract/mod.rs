//! What `draw` may not do: some of it fails to compile, and the audit catches the rest.

mod audit;

#[test]
fn changing_a_field_in_draw_or_holding_a_cell_or_rc_fails_to_compile() {
    trybuild::TestCases::new().compile_fail("must-not-compile/*.rs");
}
