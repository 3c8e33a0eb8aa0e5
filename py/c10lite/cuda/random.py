"""The functions of `cuda` for random numbers, where PyTorch has them too."""

from .._devices.accelerator import module_of_type

_cuda = module_of_type("cuda")

get_rng_state, get_rng_state_all = _cuda.get_rng_state, _cuda.get_rng_state_all
set_rng_state, set_rng_state_all = _cuda.set_rng_state, _cuda.set_rng_state_all
manual_seed, manual_seed_all = _cuda.manual_seed, _cuda.manual_seed_all
initial_seed, seed, seed_all = _cuda.initial_seed, _cuda.seed, _cuda.seed_all
