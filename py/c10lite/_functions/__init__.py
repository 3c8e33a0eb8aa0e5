"""The functions of `c10lite` whose arguments no schema can spell, by family."""
