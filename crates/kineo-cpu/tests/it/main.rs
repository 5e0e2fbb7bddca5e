//! The CPU renderer, held to the reference and to the rules of drawing.

mod extremes;
mod random;

mod rules {
    kineo_testing::rule_tests!(kineo_cpu::CpuRenderer::new());
}

mod reference_rules {
    kineo_testing::rule_tests!(kineo_core::ReferenceRenderer);
}
