"""A flag of `use_deterministic_algorithms`. Its value is kept, and `empty` is never filled."""

fill_uninitialized_memory = True
